// Package entail scores an answer with small models that read meaning: one that tells
// whether a passage entails a claim, an embedder that finds the passage, and a reranker.
//
// The models miss changed numbers and doubt much that is right in a long answer, so small
// logistic models blend them with the offline judge's word rules. ./fit computes the weights.
// Nothing here calls exp or log, whose last bit differs between processors.
package entail

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/ragtest/ragtest/internal/base/metric"
	"github.com/ragtest/ragtest/internal/score/answer"
	"github.com/ragtest/ragtest/internal/score/linear"
	"github.com/ragtest/ragtest/internal/score/offline"
	"github.com/ragtest/ragtest/internal/score/sample"
)

// The most bytes that a sample may have. Time grows with them, by minutes at the limits.
const (
	MaxContextBytes = 1 << 20 // of all contexts
	MaxTextBytes    = 1 << 16 // of the question, the answer, the expected one, and all accepted ones
)

// ErrTooLong is for a sample past a limit.
var ErrTooLong = errors.New("the sample is too long for the neural judge")

// A Pair asks whether Premise entails Hypothesis.
type Pair struct{ Premise, Hypothesis string }

// An Inference is the logits that answer a [Pair].
type Inference struct{ Entailment, Neutral, Contradiction float64 }

// entails is the lead of entailment over the other labels. It is negative if one of them leads.
func (i Inference) entails() float64 { return i.Entailment - max(i.Neutral, i.Contradiction) }

func (i Inference) contradicts() float64 { return i.Contradiction - max(i.Neutral, i.Entailment) }

// Models is what the judge asks of its models. Each method gives one result for each input.
type Models interface {
	Infer(context.Context, []Pair) ([]Inference, error)
	// Embed gives vectors of unit length.
	Embed(context.Context, []string) ([][]float32, error)
	// Rank scores how well each text answers a question.
	Rank(ctx context.Context, question string, texts []string) ([]float64, error)
	// Features gives the vectors in which [Weights.Talk] tells small talk from claims.
	Features(context.Context, []string) ([][]float32, error)
}

// A Judge is models, and the weights that were fitted for them.
type Judge struct {
	Models       Models
	Weights      Weights
	Multilingual bool
}

// Evidence is what was found in a sample, before any weights but those for small talk are applied.
type Evidence struct {
	Support    Support
	Similarity Similarity
	Relevance  Relevance
}

// Examine runs the models on one sample, which should have passed [sample.Tidy] and [CheckSize].
func (j Judge) Examine(ctx context.Context, s sample.Sample) (Evidence, error) {
	if !j.Multilingual {
		s = s.Map(withDatesInWords)
	}
	meaning := offline.Mean(s)
	asked, source, given := asQuestion(meaning.Question), newSource(answer.Contexts(s.Contexts)), answer.Read(s.Generated)
	claims, talk, err := j.checkClaims(ctx, asked, source, newClaims(s, given, j.Multilingual), given.Refuses)
	if err != nil {
		return Evidence{}, err
	}
	for _, sentence := range talk {
		s.Generated = strings.Replace(s.Generated, sentence, "", 1)
	}
	words := offline.Examine(s)
	e, err := j.compare(ctx, meaning, s, source, claims, words)
	e.Support.Claims, e.Support.Unread = claims, !j.Multilingual && !answer.IsEnglish(given.Text)
	e.Support.refuses, e.Support.hasContext, e.Support.multilingual = given.Refuses, len(source.sentences) > 0, j.Multilingual
	return e, err
}

// CheckSize refuses a sample that is past a limit.
func CheckSize(s sample.Sample) error {
	for _, part := range []struct {
		name        string
		size, limit int
	}{
		{"contexts have", totalLen(s.Contexts), MaxContextBytes},
		{"question has", len(s.Question), MaxTextBytes},
		{"expected answer has", len(s.Expected), MaxTextBytes},
		{"accepted answers have", totalLen(s.Accept), MaxTextBytes},
		{"answer has", len(s.Generated), MaxTextBytes},
	} {
		if part.size > part.limit {
			return fmt.Errorf("%w: its %s %d bytes, and the limit is %d", ErrTooLong, part.name, part.size, part.limit)
		}
	}
	return nil
}

func totalLen(texts []string) int {
	total := 0
	for _, text := range texts {
		total += len(text)
	}
	return total
}

// Grade turns evidence into the judged metrics, and gives the reason for them.
// A score of 0 is not measured.
func (w Weights) Grade(e Evidence) (metric.Scores, string) {
	faithfulness, hallucination, supportReason := e.Support.grade(w)
	similarity, similarityReason := e.Similarity.grade(w.Similarity)
	relevance, relevanceReason := e.Relevance.grade(w.Relevance)
	return metric.Scores{
		metric.ContextRelevance:  linear.Round(relevance),
		metric.AnswerSimilarity:  linear.Round(similarity),
		metric.Faithfulness:      linear.Round(faithfulness),
		metric.HallucinationRate: linear.Indicator(hallucination),
	}, offline.JoinSentences(supportReason, similarityReason, relevanceReason)
}
