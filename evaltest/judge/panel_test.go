package judge_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/dev/fakeapi"
)

type member struct {
	id      string
	verdict judge.Verdict
	err     error
	crash   func()
}

func (m member) ID() string { return m.id }

func (m member) Judge(context.Context, judge.Sample) (judge.Verdict, error) {
	if m.crash != nil {
		m.crash()
	}
	return m.verdict, m.err
}

func panelOf(verdicts ...judge.Verdict) judge.Panel {
	var p judge.Panel
	for i, v := range verdicts {
		p.Judges = append(p.Judges, member{id: string(rune('a' + i)), verdict: v})
	}
	return p
}

func TestPanelTakesTheMedianOfWhatWasMeasured(t *testing.T) {
	first := map[string]float64{"tone": 4}
	v, err := panelOf(
		judge.Verdict{ContextRelevance: 9, Faithfulness: 2, Hallucination: true, Reasoning: "Invented.", Extra: first},
		judge.Verdict{ContextRelevance: 8, AnswerSimilarity: 7, Faithfulness: 9, Reasoning: "Fine.", Clamped: true},
		judge.Verdict{ContextRelevance: 10, AnswerSimilarity: 8, Faithfulness: 10, Reasoning: "Good.", Extra: map[string]float64{"tone": 8}},
	).Judge(t.Context(), ferry)
	require.NoError(t, err)
	assert.Equal(t, judge.Verdict{
		ContextRelevance: 9, AnswerSimilarity: 7.5, Faithfulness: 9, Clamped: true, Extra: map[string]float64{"tone": 6},
		Reasoning: "The judges disagree on hallucination (yes, no, no), faithfulness (2, 9, 10), tone (4, -, 8).\n" +
			"(1) a: Invented.\n(2) b: Fine.\n(3) c: Good.",
	}, v)
	assert.Equal(t, map[string]float64{"tone": 4}, first, "a member's own map must not change")
}

func TestPanelFlagsWhenHalfDo(t *testing.T) {
	for _, c := range []struct {
		flagged, of int
		want        bool
	}{{0, 1, false}, {1, 1, true}, {0, 2, false}, {1, 2, true}, {1, 3, false}, {2, 3, true}, {1, 4, false}, {2, 4, true}} {
		verdicts := make([]judge.Verdict, c.of)
		for i := range verdicts {
			verdicts[i] = judge.Verdict{Faithfulness: 5, Hallucination: i < c.flagged}
		}
		v, err := panelOf(verdicts...).Judge(t.Context(), ferry)
		require.NoError(t, err)
		assert.Equal(t, c.want, v.Hallucination, "%d of %d", c.flagged, c.of)
		assert.Zero(t, v.AnswerSimilarity, "no judge measured it")
		if c.flagged == 0 {
			assert.NotContains(t, v.Reasoning, "disagree")
		}
	}
}

func TestPanelFailsWithAnyJudge(t *testing.T) {
	for want, bad := range map[string]judge.Judge{
		`judge 2 of the panel \(x\): no luck`:               member{id: "x", err: errors.New("no luck")},
		`panic at panel_test.go:\d+: out of ink`:            member{crash: func() { panic("out of ink") }},
		`judge 2 of the panel \(y\): stopped its goroutine`: member{id: "y", crash: runtime.Goexit},
		"faithfulness is NaN":                               member{verdict: judge.Verdict{Faithfulness: math.NaN()}},
		`tone is 0\.5`:                                      member{verdict: judge.Verdict{Faithfulness: 5, Extra: map[string]float64{"tone": 0.5}}},
		"the verdict is empty":                              member{},
		`Judges\[1\] is nil`:                                nil,
	} {
		server := fakeapi.Saying(goodReply)
		llm := judge.LLM{API: server.API()}
		_, err := judge.Panel{Judges: []judge.Judge{llm, bad, llm}}.Judge(t.Context(), ferry)
		require.Error(t, err, want)
		assert.Regexp(t, want, err.Error())
		assert.Zero(t, server.Kept(), "replies are kept only if the whole call succeeds")
	}

	_, err := judge.Panel{}.Judge(t.Context(), ferry)
	require.ErrorContains(t, err, "no judges")
	for _, sentinel := range []error{modelcall.ErrMiss, modelcall.ErrBudget, modelcall.ErrFatal} {
		p := judge.Panel{Judges: []judge.Judge{member{err: errors.New("other")}, member{err: fmt.Errorf("why: %w", sentinel)}}}
		_, err := p.Judge(t.Context(), ferry)
		require.ErrorIs(t, err, sentinel)
	}
}

func TestPanelAsksARepeatedJudgeAfresh(t *testing.T) {
	server := fakeapi.Saying(goodReply)
	llm := judge.LLM{API: server.API(), Temperature: 1}
	for attempt := range 2 {
		_, err := judge.Panel{Judges: []judge.Judge{llm, llm, llm}}.Judge(modelcall.WithAttempt(t.Context(), attempt), ferry)
		require.NoError(t, err)
	}
	attempts := map[int]bool{}
	for _, r := range server.Calls() {
		attempts[modelcall.Attempt(r.Context())] = true
	}
	assert.Len(t, attempts, 6)
	assert.Equal(t, 6, server.Kept())
}

func TestPanelID(t *testing.T) {
	assert.Equal(t, "panel(a, b)", judge.Panel{Judges: []judge.Judge{member{id: "b"}, member{id: "a"}}}.ID())
}
