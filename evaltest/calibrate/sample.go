package calibrate

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/internal/base/metric"
	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/eval/run"
	"github.com/ragtest/ragtest/internal/score/sample"
)

// The metrics of every verdict. Any other name means a key of [judge.Verdict.Extra].
const (
	ContextRelevance = "context_relevance"
	AnswerSimilarity = "answer_similarity"
	Faithfulness     = "faithfulness"
	Hallucination    = "hallucination"
)

// Sample is an answer to judge, with what a right verdict would say.
type Sample struct {
	ID string // empty means its position, from "#1"
	judge.Sample

	// Scores are labels from 1 to 10, by metric. From 5.5 they count as good.
	Scores map[string]float64
	// Hallucination is the label for the flag. Nil means that there is none.
	Hallucination *bool

	// Kind and Original mark a wrong answer that was made from a right one: they
	// say how, and give the right one's ID. [Probes] sets them, and so may you.
	Kind     Kind
	Original string
}

// goodFrom is the middle of the scale.
const goodFrom = (metric.MinScore + metric.MaxScore) / 2

// problem says what is wrong with the labels, if anything.
func (s Sample) problem() error {
	if len(s.Scores) == 0 && s.Hallucination == nil {
		return errors.New("has no labels")
	}
	for _, name := range slices.Sorted(maps.Keys(s.Scores)) {
		switch score := s.Scores[name]; {
		case name == Hallucination:
			return errors.New("has a score for hallucination, which is true or false")
		case !metric.IsScore(score):
			return fmt.Errorf("has %v for %s; scores run from 1 to 10", score, quote(name))
		case name == AnswerSimilarity && len(sample.Sample(s.Sample).RightAnswers()) == 0:
			return errors.New("is labelled for answer_similarity but has no expected answer")
		}
	}
	return nil
}

// label returns the label for a metric. The flag is put on the scale, as [score] does.
func (s Sample) label(metric string) (float64, bool) {
	if metric != Hallucination {
		label, ok := s.Scores[metric]
		return label, ok
	}
	if s.Hallucination == nil {
		return 0, false
	}
	return flagScore(*s.Hallucination), true
}

// score returns a verdict's score for a metric, or 0 if it was not measured.
func score(v judge.Verdict, metric string) float64 {
	switch metric {
	case ContextRelevance:
		return v.ContextRelevance
	case AnswerSimilarity:
		return v.AnswerSimilarity
	case Faithfulness:
		return v.Faithfulness
	case Hallucination:
		if v.HallucinationUnmeasured && !v.Hallucination {
			return 0
		}
		return flagScore(v.Hallucination)
	}
	return v.Extra[metric]
}

func flagScore(hallucination bool) float64 {
	if hallucination {
		return metric.MinScore
	}
	return metric.MaxScore
}

// metricsOf lists the metrics that samples are labelled for, the built-in ones first.
func metricsOf(samples []Sample) []string {
	labelled := map[string]bool{}
	for _, s := range samples {
		for metric := range s.Scores {
			labelled[metric] = true
		}
		if s.Hallucination != nil {
			labelled[Hallucination] = true
		}
	}
	var metrics []string
	for _, metric := range []string{ContextRelevance, AnswerSimilarity, Faithfulness, Hallucination} {
		if labelled[metric] {
			metrics = append(metrics, metric)
			delete(labelled, metric)
		}
	}
	return append(metrics, slices.Sorted(maps.Keys(labelled))...)
}

func quote(s string) string { return `"` + safetext.Clip(s, 60) + `"` }

// joinSome joins problems, but only counts those beyond a screenful.
func joinSome(problems []error) error { return run.JoinProblems(problems, 20) }
