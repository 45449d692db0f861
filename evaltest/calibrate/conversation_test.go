package calibrate_test

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/evaltest/calibrate"
	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/golden"
)

var earlier = []judge.Turn{{Role: "user", Content: "Is there a ferry?"}, {Role: "assistant", Content: "Yes."}}

func TestLoadReadsAcceptAndHistory(t *testing.T) {
	const rest = `, "generated_answer": "g", "labels": {"answer_similarity": 9}}` + "\n"
	samples, err := load(t,
		`{"accept": ["a", " ", 1.10, null], "history": [{"role": "system", "content": "Be kind."}, {"role": "User", "content": "Is there a ferry?"}, {"role": "assistant", "content": "Yes."}]`+rest+
			`{"accept": "a", "history": [{"speaker": "user", "text": "Is there a ferry?"}, {"speaker": "agent", "text": "Yes."}]`+rest)
	require.NoError(t, err)
	assert.Equal(t, judge.Sample{Generated: "g", Accept: []string{"a", "1.10"}, History: earlier}, samples[0].Sample)
	assert.Equal(t, judge.Sample{Generated: "g", Accept: []string{"a"}, History: earlier}, samples[1].Sample)

	_, err = load(t, `{"accept": [" "]`+rest)
	assert.Error(t, err, "similarity to nothing")
}

func TestAFieldOfAnotherShapeIsNotedAndLeftOut(t *testing.T) {
	path := filepath.Join(t.TempDir(), "set.jsonl")
	for field, noted := range map[string]bool{
		`"accept": true`: true, `"accept": [["a"]]`: true, `"history": "edited twice"`: true, `"history": [{"role": "user"}]`: true,
		`"history": [{"role": "editor", "content": "x"}]`: true, `"history": null`: false, `"history": ""`: false, `"accept": []`: false,
	} {
		require.NoError(t, os.WriteFile(path, []byte(`{`+field+`, "generated_answer": "g", "labels": {"tone": 9}}`), 0o600))
		log := &logRecorder{TB: t}
		assert.Equal(t, judge.Sample{Generated: "g"}, calibrate.Samples(log, path)[0].Sample)
		assert.Equal(t, noted, strings.Contains(log.logs, "set.jsonl:1: "), field)
	}
}

func TestAProbeIsNeverAnAcceptedAnswer(t *testing.T) {
	before := calibrate.Probes(t, harbour, nil)
	pairs := slices.Clone(harbour)
	pairs[0].History = earlier
	for _, s := range before {
		if s.Original == "ferry" && s.Kind != calibrate.OtherContext {
			pairs[0].Accept = append(pairs[0].Accept, strings.ToUpper(s.Generated))
		}
	}
	require.Len(t, pairs[0].Accept, 4)
	pairs[0].Accept = append(pairs[0].Accept, "Edda Lindqvist") // which the other context has

	var kinds []calibrate.Kind
	for _, s := range calibrate.Probes(t, pairs, nil) {
		if s.Original == "ferry" {
			kinds = append(kinds, s.Kind)
			assert.NotContains(t, pairs[0].Accept, strings.ToUpper(s.Generated))
			assert.Equal(t, pairs[0].Accept, s.Accept)
			assert.Equal(t, earlier, s.History)
		}
	}
	assert.Contains(t, kinds, calibrate.AddedClaim)
	assert.NotContains(t, kinds, calibrate.OtherContext)
}

func TestProbesTakeTheRightAnswerThatTheContextBearsOut(t *testing.T) {
	pair := quoted("city", "Which city is it?", "The largest port of the coast is Bombay.")
	pair.ExpectedAnswer, pair.Accept = "Mumbai", []string{"Bombay"}
	assert.Equal(t, "Bombay", calibrate.Probes(t, []golden.Pair{pair}, nil)[0].Generated)
}

func TestUnanswerablePairsMakeNoProbes(t *testing.T) {
	pair := golden.Pair{ID: "wifi", Question: "Is there wifi?", ExpectedAnswer: "Please ask at the desk in Norrvik.", Unanswerable: true}
	assert.Equal(t, calibrate.Probes(t, harbour, nil), calibrate.Probes(t, append([]golden.Pair{pair}, harbour...), nil))
	_, err := calibrate.MakeProbes([]golden.Pair{pair}, nil)
	assert.Error(t, err)
}

func TestACriterionMayHaveTheNameOfANewerMetric(t *testing.T) {
	for _, name := range []string{"mrr", "citation_accuracy", "wrong_refusal_rate", "context_tokens"} {
		says := judgeFunc(func(_ context.Context, s judge.Sample) (judge.Verdict, error) {
			return judge.Verdict{Extra: map[string]float64{name: float64(len(s.Generated))}}, nil
		})
		suite := calibrate.Suite{Judge: judge.Panel{Judges: []judge.Judge{says, says}}, Samples: []calibrate.Sample{
			{Sample: judge.Sample{Generated: "sixsix"}, Scores: map[string]float64{name: 10}},
			{Sample: judge.Sample{Generated: "fiver"}, Scores: map[string]float64{name: 1}},
		}}
		calibrate.Assert(t, suite.Run(t), calibrate.MinBalancedAccuracy(name, 1))
	}
}
