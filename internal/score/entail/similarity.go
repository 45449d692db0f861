package entail

import (
	"context"
	"slices"
	"strings"

	"github.com/ragtest/ragtest/internal/score/answer"
	"github.com/ragtest/ragtest/internal/score/linear"
	"github.com/ragtest/ragtest/internal/score/offline"
)

// Similarity is the evidence on whether the answer is the expected one.
type Similarity struct {
	Features []float64 // nil if a word rule decides

	words        offline.Similarity
	weakest      string // the part of the expected answer that the answer entails least
	contradicted bool
	entailed     bool    // on the whole
	conflict     float64 // the lead of contradiction between the two answers, or 0
}

// expectedParts packs the claims of an expected answer into hypotheses. A refusal has none.
func expectedParts(expected string) []string {
	const maxPart = 200
	var parts []string
	for _, claim := range answer.Read(expected).Claims {
		for _, piece := range pieces(plain(claim)) {
			if n := len(parts) - 1; n >= 0 && size(parts[n])+size(piece) < maxPart {
				parts[n] = ended(parts[n]) + " " + piece
			} else {
				parts = append(parts, piece)
			}
		}
	}
	return parts
}

func (j Judge) examineSimilarity(ctx context.Context, question string, expected []string, claims []Claim, words offline.Similarity) (Similarity, error) {
	l := Similarity{words: words}
	if len(expected) == 0 || len(claims) == 0 {
		return l, nil
	}
	byWords, _ := words.Grade(wordWeights.Similarity[:])
	if words.DecidedByRule {
		const yesForNo = 5 // as sure as the model gets
		l.conflict = yesForNo * linear.Indicator(byWords == 1)
		return l, nil
	}
	said, err := j.saidOn(ctx, question, expected, claims)
	if err != nil {
		return l, err
	}
	var b batch
	forward, backward := make([]Inference, len(expected)), make([]Inference, len(expected))
	for i, part := range expected {
		b.ask(inReply(question, said[i]), inReply(question, part), &forward[i])
		b.ask(inReply(question, part), inReply(question, said[i]), &backward[i])
	}
	if err := b.run(ctx, j.Models); err != nil {
		return l, err
	}
	vectors, err := j.Models.Embed(ctx, append(said, expected...))
	if err != nil {
		return l, err
	}

	var entailed, cosine float64
	weakest, contradicted, contradicting := 0, backward[0].contradicts(), forward[0].contradicts()
	for i := range expected {
		entailed, cosine = entailed+forward[i].entails(), cosine+dot(vectors[i], vectors[len(expected)+i])
		contradicted, contradicting = max(contradicted, backward[i].contradicts()), max(contradicting, forward[i].contradicts())
		if forward[i].entails() < forward[weakest].entails() {
			weakest = i
		}
	}
	n, conflict := float64(len(expected)), (contradicting+contradicted)/2
	l.conflict, l.entailed = max(0, conflict), entailed > 0
	l.Features = []float64{byWords, entailed / n, conflict, cosine / n}
	l.weakest, l.contradicted = expected[weakest], forward[weakest].contradicts() > 0
	return l, nil
}

// saidOn returns, for each part of the expected answer, the whole answer or, if that
// is long, its closest sentences.
func (j Judge) saidOn(ctx context.Context, question string, expected []string, claims []Claim) ([]string, error) {
	texts := make([]string, len(claims))
	for i, c := range claims {
		texts[i] = c.Text
		if i < len(claims)-1 {
			texts[i] = ended(c.Text)
		}
	}
	whole := strings.Join(texts, " ")
	said := slices.Repeat([]string{whole}, len(expected))
	if size(whole) <= maxPremise {
		return said, nil
	}
	s := newSource(texts)
	if len(s.sentences) == 0 {
		return said, nil
	}
	closest, err := s.closest(ctx, j.Models, inReplies(question, expected))
	for i, m := range closest {
		said[i] = s.premise(m.sentences)
	}
	return said, err
}

func (l Similarity) grade(weights []float64) (score float64, reason string) {
	byWords, wordReason := l.words.Grade(wordWeights.Similarity[:])
	if l.Features == nil {
		return byWords, wordReason
	}
	score = linear.Curve{{-5, 1}, {-2, 3}, {0, 6}, {2, 8.5}, {4.5, 10}}.At(linear.Logit(weights, l.Features))
	switch {
	case l.words.OtherAmount: // the model takes one number for another
		return linear.Curve{{1, 1}, {3, 3}, {10, 5}}.At(score), wordReason
	case score > l.words.Ceiling():
		return l.words.Ceiling(), "The answer says much more than was expected."
	case score >= 6:
		return score, ""
	case l.contradicted:
		return score, "The answer contradicts the expected " + quote(l.weakest) + "."
	}
	return score, "The answer does not give the expected " + quote(l.weakest) + "."
}
