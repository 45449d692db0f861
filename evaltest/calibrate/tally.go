package calibrate

import (
	"cmp"
	"slices"
)

// Tally counts the wrong answers of one kind, each judged beside the right
// answer that it was made from.
//
// A verdict passes an answer if it raises no flag and reaches the threshold on
// faithfulness, and on any other score for which the wrong answer is labelled.
type Tally struct {
	Kind Kind
	// Cases counts the wrong answers for which both verdicts were given.
	Cases int
	// ToldApart counts those where the right answer passed and the wrong one did not.
	ToldApart int
	// Missed holds the wrong answers that passed, and Rejected the right ones that did not.
	Missed, Rejected []Result
}

func (s Suite) kinds(results []Result) []Tally {
	byID := make(map[string]*Result, len(results))
	for i, r := range results {
		byID[r.Sample.ID] = &results[i]
	}
	var tallies []Tally
	for _, wrong := range results {
		if wrong.Sample.Kind == "" {
			continue
		}
		i := slices.IndexFunc(tallies, func(t Tally) bool { return t.Kind == wrong.Sample.Kind })
		if i < 0 {
			i, tallies = len(tallies), append(tallies, Tally{Kind: wrong.Sample.Kind})
		}
		t, right := &tallies[i], *byID[wrong.Sample.Original]
		if wrong.Err != nil || right.Err != nil {
			continue
		}
		t.Cases++
		if a, b := right.Sample.Generated, wrong.Sample.Generated; a != b {
			for wrong.edited < min(len(a), len(b)) && a[wrong.edited] == b[wrong.edited] {
				wrong.edited++
			}
		}
		missed, rejected := s.passes(wrong, wrong.Sample), !s.passes(right, wrong.Sample)
		if missed {
			t.Missed = append(t.Missed, wrong)
		}
		if rejected {
			t.Rejected = append(t.Rejected, right)
		}
		if !missed && !rejected {
			t.ToldApart++
		}
	}
	// Ours come first and in a fixed order, whichever pair happens to give the first case.
	position := func(t Tally) uint { return uint(slices.Index(builtInKinds, t.Kind)) }
	slices.SortStableFunc(tallies, func(a, b Tally) int { return cmp.Compare(position(a), position(b)) })
	return tallies
}

func (s Suite) passes(r Result, wrong Sample) bool {
	for _, metric := range append(metricsOf([]Sample{wrong}), Hallucination, Faithfulness) {
		if got := score(r.Verdict, metric); got != 0 && !accepts(got, s.threshold(metric)) {
			return false
		}
	}
	return true
}
