package evaltest_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/evaltest/judge"
)

func TestAssertAnswer(t *testing.T) {
	t.Setenv("RAGTEST_SHARD", "1/2") // which is for suites
	contexts := []string{"You can ask for a refund within 30 days."}
	refund := func(expected, generated string) judge.Sample {
		return judge.Sample{Question: "When can I ask for a refund?", Contexts: contexts, Expected: expected, Generated: generated}
	}
	down := judgeFunc(func(context.Context, judge.Sample) (judge.Verdict, error) { return judge.Verdict{}, errors.New("down") })
	cited := []evaltest.Gate{evaltest.AtLeast(evaltest.CitationAccuracy, 1)}
	for name, c := range map[string]struct {
		judge  judge.Judge
		sample judge.Sample
		gates  []evaltest.Gate
		want   string
	}{
		"right":                 {judge.Offline{}, refund("Within 30 days.", "Within 30 days."), nil, ""},
		"wrong":                 {judge.Offline{}, refund("Within 30 days.", "Within 60 days."), nil, `"60 days" is not in the context`},
		"nothing expected":      {judge.Offline{}, refund("", "Within 30 days."), nil, ""},
		"no question":           {judge.Offline{}, judge.Sample{Contexts: contexts, Generated: contexts[0]}, nil, ""},
		"no answer":             {always(goodVerdict), refund("", ""), nil, "neither answers nor declines"},
		"a wrong refusal":       {judge.Offline{}, refund("", "I don't know."), nil, "declines a question that has an answer"},
		"a right refusal":       {always(verdictOf(1, 9, 9, false)), refund("I don't know.", "The documents do not say."), nil, ""},
		"an unknown cause":      {always(goodVerdict), refund("Unknown.", "The cause of the fire is unknown."), nil, ""},
		"a missed refusal":      {always(goodVerdict), refund("I don't know.", "Within 30 days."), nil, "should decline"},
		"a gate with no judge":  {nil, refund("", "Within 30 days [1]."), cited, ""},
		"which can fail":        {nil, refund("", "Within 30 days [2]."), cited, `"[2]"`},
		"no judge and no gates": {nil, refund("", "Within 30 days."), nil, "no Judge"},
		"a judge's error":       {down, refund("", "Within 30 days."), nil, "judge: down"},
		"nothing to time":       {nil, refund("", "Within 30 days."), []evaltest.Gate{evaltest.LatencyAtMost(1, time.Hour)}, "latency was not measured"},
	} {
		spy := &spyT{TB: t}
		assert.Equal(t, c.want == "", evaltest.AssertAnswer(spy, c.judge, c.sample, c.gates...), "%s: %s", name, &spy.failures)
		assert.Contains(t, spy.failures.String(), c.want, name)
		assert.Less(t, strings.Count(spy.failures.String(), "\n"), 8, name)
	}
}
