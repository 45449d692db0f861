// Package offline scores an answer without a model. Rules find definite faults;
// the rest is three small linear models, whose weights ./fit computes. Piecewise
// linear curves then carry each result into the rubric's bands from 1 to 10.
package offline

import (
	"math"
	"slices"
	"strings"

	"github.com/ragtest/ragtest/internal/base/metric"
	"github.com/ragtest/ragtest/internal/score/answer"
	"github.com/ragtest/ragtest/internal/score/linear"
	"github.com/ragtest/ragtest/internal/score/offline/claims"
	"github.com/ragtest/ragtest/internal/score/offline/words"
	"github.com/ragtest/ragtest/internal/score/sample"
)

// Evidence is what was found in a sample, before any weights are applied.
type Evidence struct {
	Support    Support
	Similarity Similarity // to the right answer that the answer gives, or else to the first
	Relevance  Relevance  // by the right answer that the contexts hold, or else by the first

	Right []Comparison // for the expected answer, even a blank one, and then each accepted one
	// Indexes into Right: those behind Similarity and Relevance, and the one that scores best, even by chance.
	Given, Held, Closest int
}

// Examine compares the texts of one sample, which should have been through [sample.Tidy].
func Examine(s sample.Sample) Evidence {
	question, contexts, generated := s.Question, s.Contexts, s.Generated
	passages, given := answer.Contexts(contexts), readAnswer(generated, contexts)
	language := languageOf(s)
	meaning, earlier := meanIn(language, s), readEarlier(language, s.History)
	q, source, got := words.Read(language, question), words.Read(language, passages...), words.Read(language, statements(given))
	right, texts := readRightAnswers(s, got, source)
	got = words.PartLists(got, append(texts, source)...)
	texts = append(texts, got, source)
	defer release(append(texts, q)...)
	whole, meant := q, q
	if meaning.Question != question || meaning.Topic != "" {
		whole, meant = words.Read(language, meaning.Question), words.Read(language, meaning.Question, meaning.Topic)
	}
	words.ReadAsAsked(whole, texts...)

	report := claims.Check(got, source, q, earlier)
	refuses := given.Refuses && len(report.Claims) == 0 && !isBareYesNo(got)
	e := Evidence{Support: examineSupport(got, source, whole, report, refuses)}
	asked := examineQuestion(q, meaning, source)
	for _, r := range right {
		// "The cause is unknown" is a fact that matches the expected "Unknown".
		wantsRefusal := r.declines && (refuses || !strings.Contains(strings.ToLower(given.Text), strings.ToLower(bare(r.written))))
		c := Comparison{
			Similarity: examineSimilarity(r.text, got, whole, meant, report, wantsRefusal, refuses),
			Relevance:  asked.withExpected(meant, r.text, source, r.declines),
		}
		if bare(r.written) != "" && strings.EqualFold(strings.TrimSpace(r.written), strings.TrimSpace(generated)) {
			c.Similarity = Similarity{DecidedByRule: true, score: 10}
		}
		e.Right = append(e.Right, c)
	}
	e.choose(right, meant, got)

	rewritten := got.Raw != generated || !slices.Equal(passages, contexts)
	if e.Support.finding != "" && rewritten && isQuotation(language, generated, contexts) {
		e.Support = Support{DecidedByRule: true, supportedShare: 1, faultlessShare: 1}
	}
	if e.Support.state == checked && e.Support.finding != "" {
		if l, ok := isTranslated(generated, got, source, q, contexts, report); ok {
			e.Support = examineTranslation(l, append(GivenEarlier(s.History), question), passages, statements(given))
		}
	}
	return e
}

func languageOf(s sample.Sample) words.Language {
	texts := append([]string{s.Question, s.Expected, s.Generated}, s.Contexts[:min(len(s.Contexts), 2)]...)
	if language := words.Detect(texts...); language != words.Unknown || len(s.History) == 0 {
		return language
	}
	return words.Detect(s.History[len(s.History)-1].Content)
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
