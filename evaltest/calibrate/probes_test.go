package calibrate_test

import (
	"context"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/evaltest/calibrate"
	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/strategies"
)

func quoted(id, question, quote string) golden.Pair {
	return golden.Pair{ID: id, Question: question, Evidence: []golden.Evidence{{Text: quote}}}
}

var harbour = []golden.Pair{
	quoted("ferry", "How large is the ferry?", "The ferry to Norrvik can carry 120 cars on its decks."),
	quoted("museum", "When did the museum open?", "The museum was opened by Edda Lindqvist in 1987."),
}

func TestTallies(t *testing.T) {
	samples := calibrate.Probes(t, harbour, nil)
	always := func(v judge.Verdict) judgeFunc {
		return func(context.Context, judge.Sample) (judge.Verdict, error) { return v, nil }
	}
	neverFlags := judgeFunc(func(ctx context.Context, s judge.Sample) (judge.Verdict, error) {
		v, err := verbatim{}.Judge(ctx, s)
		v.Hallucination = false
		return v, err
	})
	for name, tc := range map[string]struct {
		judge                   judge.Judge
		apart, missed, rejected int
	}{
		"right every time":      {verbatim{}, 2, 0, 0},
		"by faithfulness alone": {neverFlags, 2, 0, 0},
		"passes everything":     {always(judge.Verdict{Faithfulness: 7}), 0, 2, 0},
		"flags everything":      {always(judge.Verdict{Faithfulness: 10, Hallucination: true}), 0, 0, 2},
	} {
		t.Run(name, func(t *testing.T) {
			report := evaluate(t, tc.judge, samples)
			require.Len(t, report.Kinds, 5)
			for _, k := range report.Kinds {
				assert.Equal(t, []int{2, tc.apart, tc.missed, tc.rejected}, []int{k.Cases, k.ToldApart, len(k.Missed), len(k.Rejected)}, k.Kind)
			}
			if err := report.Check(calibrate.MinToldApart(1)); tc.apart == 2 {
				assert.NoError(t, err)
			} else {
				assert.ErrorContains(t, err, "negation: the judge told 0 of 2 apart")
			}
		})
	}
}

func TestAKindWithoutCasesFails(t *testing.T) {
	report := evaluate(t, verbatim{}, calibrate.Probes(t, harbour[:1], nil))
	assert.NoError(t, report.Check(calibrate.MinToldApart(1, calibrate.Negation)))
	assert.ErrorContains(t, report.Check(calibrate.MinToldApart(1, calibrate.OtherContext)), "other context: no sample is of this kind")
	assert.Contains(t, report.String(), "Not tried, since no pair gives a safe case: other context.")
}

func TestTheRightAnswerIsOneThatTheContextBearsOut(t *testing.T) {
	const sentence = "The ferry to Norrvik can carry 120 cars on its decks."
	docs := []strategies.Document{{ID: "a", Text: "Dogs ride free.\n\nIt is new. " + sentence + "\n\nBikes ride free."}}
	for _, tc := range []struct {
		name, expected, quote string
		docs                  []strategies.Document
		answer, context       string
	}{
		{"a supported answer", "It carries 120 cars.", sentence, nil, "It carries 120 cars.", sentence},
		{"a number beyond the evidence", "The ferry can carry 120 cars on 2 decks.", sentence, nil, sentence, sentence},
		{"yes or no", "Yes.", sentence, nil, sentence, sentence},
		{"a short quote gets its paragraph", "120", "120", docs, "120", "It is new. " + sentence},
		{"a quote that occurs twice does not", "", "ride free", docs, "ride free", "ride free"},
		{"no evidence", "It carries 120 cars.", "", docs, "It carries 120 cars.", "It carries 120 cars."},
	} {
		pair := golden.Pair{Question: "How large is it?", ExpectedAnswer: tc.expected}
		if tc.quote != "" {
			pair.Evidence = []golden.Evidence{{Text: tc.quote}}
		}
		right := calibrate.Probes(t, []golden.Pair{pair}, tc.docs)[0]
		assert.Equal(t, []string{tc.answer, tc.context}, append([]string{right.Generated}, right.Contexts...), tc.name)
	}
}

func TestProbesDoNotDependOnTheOrderOfPairs(t *testing.T) {
	pairs := golden.Pairs(t, "../../examples/quickstart/testdata/questions.yaml")
	before := calibrate.Probes(t, pairs, nil)
	slices.Reverse(pairs)
	assert.ElementsMatch(t, before, calibrate.Probes(t, pairs, nil))
}

func TestProbeErrors(t *testing.T) {
	_, err := calibrate.MakeProbes(nil, nil)
	assert.ErrorContains(t, err, "no pairs")
	_, err = calibrate.MakeProbes([]golden.Pair{{Question: "q"}, {Question: "r", ExpectedAnswer: "I don't know."}}, nil)
	assert.ErrorContains(t, err, "none of the 2 pairs")
	_, err = calibrate.MakeProbes(harbour, []strategies.Document{{ID: "a", Text: harbour[0].Evidence[0].Text}})
	assert.ErrorContains(t, err, `pair "museum": evidence "The museum was opened`)
}
