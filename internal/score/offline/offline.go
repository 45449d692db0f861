// Package offline scores an answer without a model. Rules find definite faults;
// the rest is three small linear models, whose weights ./fit computes. Piecewise
// linear curves then carry each result into the rubric's bands from 1 to 10.
package offline

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/ragtest/ragtest/internal/base/metric"
	"github.com/ragtest/ragtest/internal/score/answer"
	"github.com/ragtest/ragtest/internal/score/linear"
	"github.com/ragtest/ragtest/internal/score/offline/claims"
	"github.com/ragtest/ragtest/internal/score/offline/words"
)

// Evidence is what was found in a sample, before any weights are applied.
type Evidence struct {
	Support    Support
	Similarity Similarity
	Relevance  Relevance
}

// Examine compares the texts of one sample.
func Examine(question string, contexts []string, expected, generated string) Evidence {
	passages, wanted, given := answer.Contexts(contexts), readAnswer(expected, contexts), readAnswer(generated, contexts)
	language := words.Detect(append([]string{question, expected, generated}, contexts[:min(len(contexts), 2)]...)...)
	q, source := words.Read(language, question), words.Read(language, passages...)
	want, got := words.Read(language, cmp.Or(statements(wanted), expected)), words.Read(language, statements(given))
	want = words.PartLists(want, got, source)
	got = words.PartLists(got, want, source)
	defer release(got, want, source, q)
	words.ReadAsAsked(q, want, got, source)

	report := claims.Check(got, source, q)
	refuses := given.Refuses && len(report.Claims) == 0 && !isBareYesNo(got)
	// "The cause is unknown" is a fact that matches the expected "Unknown".
	wantsRefusal := wanted.Declines() && (refuses || !strings.Contains(strings.ToLower(given.Text), strings.ToLower(bare(expected))))
	e := Evidence{
		Support:    examineSupport(got, source, q, report, refuses),
		Similarity: examineSimilarity(want, got, q, report, wantsRefusal, refuses),
		Relevance:  examineRelevance(q, want, source, wanted.Declines()),
	}
	if bare(expected) != "" && strings.EqualFold(strings.TrimSpace(expected), strings.TrimSpace(generated)) {
		e.Similarity = Similarity{DecidedByRule: true, score: 10}
	}
	rewritten := got.Raw != generated || !slices.Equal(passages, contexts)
	if e.Support.finding != "" && rewritten && isQuotation(language, generated, contexts) {
		e.Support = Support{DecidedByRule: true, supportedShare: 1, faultlessShare: 1}
	}
	if e.Support.state == checked && e.Support.finding != "" {
		if l, ok := isTranslated(generated, got, source, q, contexts, report); ok {
			e.Support = examineTranslation(l, question, passages, statements(given))
		}
	}
	return e
}

func release(texts ...*words.Text) {
	for _, t := range texts {
		t.Release()
	}
}

// Grade turns evidence into the judged metrics, and gives the reason for them.
// A score of 0 is not measured.
func (w Weights) Grade(e Evidence) (metric.Scores, string) {
	faithfulness, hallucination, supportReason := e.Support.grade(w.Support[:])
	similarity, similarityReason := e.Similarity.Grade(w.Similarity[:])
	relevance, relevanceReason := e.Relevance.Grade(w.Relevance[:])
	return metric.Scores{
		metric.ContextRelevance:  linear.Round(relevance),
		metric.AnswerSimilarity:  linear.Round(similarity),
		metric.Faithfulness:      linear.Round(faithfulness),
		metric.HallucinationRate: linear.Indicator(hallucination),
	}, JoinSentences(supportReason, similarityReason, relevanceReason)
}

// JoinSentences joins the parts that are not blank.
func JoinSentences(parts ...string) string {
	for i := range parts {
		parts[i] = strings.TrimSpace(parts[i])
	}
	return strings.Join(slices.DeleteFunc(parts, func(p string) bool { return p == "" }), " ")
}

func share(part, whole int) float64 {
	if whole == 0 {
		return 0
	}
	return float64(part) / float64(whole)
}

// sqrtWords is the square root of a weight counted in words.
func sqrtWords(weight int) float64 { return math.Sqrt(share(weight, words.OneWord)) }
