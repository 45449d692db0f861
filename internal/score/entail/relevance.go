package entail

import (
	"context"
	"slices"

	"github.com/ragtest/ragtest/internal/score/linear"
	"github.com/ragtest/ragtest/internal/score/offline"
)

// Relevance is the evidence on whether the contexts answer the question.
type Relevance struct {
	Features []float64 // of the best few sentences; nil if a word rule decides

	words   offline.Relevance
	best    string  // those sentences
	held    float64 // how surely the contexts entail the expected answer, from 0 to 1
	missing string  // the part of it that they entail least

	backsExpected bool // so an answer that contradicts the expected one contradicts the contexts
}

// examineQuestion finds what is the same for every right answer.
func (j Judge) examineQuestion(ctx context.Context, meaning offline.Meaning, s *source, words offline.Relevance) (Relevance, error) {
	var r Relevance
	question := asQuestion(meaning.Question)
	if words.DecidedByRule || question == "" || len(s.sentences) == 0 {
		return r, nil
	}
	windows := s.windows()
	ranks, err := j.rank(ctx, meaning, windows)
	if err != nil {
		return r, err
	}
	r.best = windows[slices.Index(ranks, slices.Max(ranks))]

	// A passage that answers a question also entails what the question takes for granted,
	// or settles its yes or no.
	var b batch
	var presupposed Inference
	asked := lastSentence(question)
	b.ask(r.best, asked, &presupposed)
	if err := b.run(ctx, j.Models); err != nil {
		return r, err
	}
	settled := presupposed.entails()
	if yesOrNo.MatchString(asked) {
		settled = max(settled, presupposed.contradicts())
	}
	r.Features = []float64{slices.Max(ranks), settled}
	if !j.Multilingual { // else the question may share no word with its answer
		r.Features = append(r.Features, 4*words.ClauseShare()) // so that it spans some units too, as the ridge assumes
	}
	return r, nil
}

// withExpected completes the result of [Judge.examineQuestion] for one right answer.
func (j Judge) withExpected(ctx context.Context, r Relevance, question string, expected []string, s *source, words offline.Relevance) (Relevance, error) {
	if r.words = words; r.Features == nil {
		return r, nil
	}
	var b batch
	byWords, hasWords := words.Held()
	replies := inReplies(question, expected)
	closest, err := s.closest(ctx, j.Models, replies)
	if err != nil {
		return r, err
	}
	asReply, alone := make([]Inference, len(expected)), make([]Inference, len(expected))
	for i, part := range expected {
		premise := s.premise(closest[i].sentences)
		b.ask(premise, replies[i], &asReply[i])
		if alone[i].Neutral = sure; hasWords && byWords < 1 {
			b.ask(premise, part, &alone[i])
		}
	}
	if err := b.run(ctx, j.Models); err != nil {
		return r, err
	}

	least, contradicted := 1.0, false
	for i, part := range expected {
		held := linear.Curve{{-sure, 0}, {sure, 1}}.At(max(asReply[i].entails(), alone[i].entails()))
		contradicted = contradicted || held < 0.5 && asReply[i].contradicts() > sure
		if r.held += held / float64(len(expected)); held < least {
			least, r.missing = held, part
		}
	}
	r.backsExpected = len(expected) > 0 && !contradicted && (!hasWords || max(byWords, r.held) >= 0.5)
	return r, nil
}

// surelyHeld is how surely the contexts have the expected answer, by words or by meaning.
func (r Relevance) surelyHeld() float64 {
	byWords, _ := r.words.Held()
	return max(byWords, r.held)
}

func (r Relevance) grade(weights []float64) (score float64, reason string) {
	if r.Features == nil {
		return r.words.Grade(wordWeights.Relevance[:])
	}
	score = linear.Curve{{-5, 1}, {-2, 3}, {0, 6}, {1, 8.5}, {3, 10}}.At(linear.Logit(weights, r.Features))
	_, hasWords := r.words.Held()
	held := r.surelyHeld()
	withExpected := offline.RelevanceWithExpected(score, held)
	switch {
	case !hasWords && held > 0:
		// A bare yes or no often takes more inference than the model has, so it only counts in favour.
		score = max(score, withExpected)
	case hasWords && held < 0.75 && r.missing != "":
		return withExpected, "The context does not give the expected " + quote(r.missing) + "."
	case hasWords:
		score = withExpected
	}
	if score < 6 {
		reason = "No passage answers the question; the closest is " + quote(r.best) + "."
	}
	return score, reason
}

// RankByCosine is a [Models.Rank] for languages that have no reranker. Its scores
// have about a reranker's range.
func RankByCosine(ctx context.Context, models Models, question string, texts []string) ([]float64, error) {
	vectors, err := models.Embed(ctx, append([]string{question}, texts...))
	if err != nil {
		return nil, err
	}
	ranks := make([]float64, len(texts))
	for i := range ranks {
		ranks[i] = 10 * dot(vectors[0], vectors[i+1])
	}
	return ranks, nil
}
