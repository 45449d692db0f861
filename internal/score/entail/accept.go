package entail

import (
	"cmp"
	"context"
	"slices"

	"github.com/ragtest/ragtest/internal/score/offline"
	"github.com/ragtest/ragtest/internal/score/sample"
)

// maxRead is the most right answers that the entailment model reads. It bounds the time,
// and the chances that a wrong answer has to match one by a mistake of the model.
const maxRead = 5

// The least that an accepted answer needs to displace the first.
const (
	givenScore = 6    // of similarity, with entailment, unless the word rules find it given
	heldShare  = 0.75 // see [Relevance.surelyHeld]
)

// compare holds the answer and the contexts against the right answers. Of Support,
// it fills what depends on those.
func (j Judge) compare(ctx context.Context, meaning offline.Meaning, s sample.Sample, source *source, claims []Claim, words offline.Evidence) (Evidence, error) {
	question, right := asQuestion(meaning.Question), append([]string{s.Expected}, s.Accept...)
	read, err := j.shortlist(ctx, right, s.Generated, source, words)
	if err != nil {
		return Evidence{}, err
	}
	asked, err := j.examineQuestion(ctx, meaning, source, words.Relevance)
	if err != nil {
		return Evidence{}, err
	}
	all := make([]Evidence, len(read))
	given, held, best := 0, 0, 0.0
	for n, i := range read {
		e, wanted := &all[n], expectedParts(right[i])
		words.Similarity, words.Relevance = words.Right[i].Similarity, words.Right[i].Relevance
		if e.Similarity, err = j.examineSimilarity(ctx, question, wanted, claims, words.Similarity); err != nil {
			return Evidence{}, err
		}
		if e.Relevance, err = j.withExpected(ctx, asked, question, wanted, source, words.Relevance); err != nil {
			return Evidence{}, err
		}
		e.Support = Support{BacksExpected: e.Relevance.backsExpected, conflict: e.Similarity.conflict, words: words}

		score, _ := e.Similarity.grade(j.Weights.Similarity)
		if n == 0 || score > best && (words.Right[i].Given || score >= givenScore && e.Similarity.entailed) {
			given, best = n, score
		}
		if sure := e.Relevance.surelyHeld(); (sure >= heldShare || i == words.Held) && sure > all[held].Relevance.surelyHeld() {
			held = n
		}
	}
	// An answer that gives none of them is in conflict with the one that the contexts give.
	backing := given
	if best < givenScore {
		backing = held
	}
	return Evidence{Support: all[backing].Support, Similarity: all[given].Similarity, Relevance: all[held].Relevance}, nil
}

// shortlist returns the indexes of the right answers to read, from 0: those that the word
// rules picked, and then the closest in meaning to the answer or to a sentence of the contexts.
func (j Judge) shortlist(ctx context.Context, right []string, generated string, s *source, words offline.Evidence) ([]int, error) {
	var telling []int
	texts := []string{plain(generated)}
	for i := 1; i < len(right); i++ {
		if words.Right[i].Telling {
			telling, texts = append(telling, i), append(texts, plain(right[i]))
		}
	}
	picks := []int{0, words.Given, words.Held}
	if len(telling) >= maxRead {
		vectors, err := j.Models.Embed(ctx, texts)
		if err != nil {
			return nil, err
		}
		toAnswer := map[int]float64{}
		for n, i := range telling {
			toAnswer[i] = dot(vectors[0], vectors[n+1])
		}
		if len(s.sentences) > 0 {
			matches, err := s.closest(ctx, j.Models, texts[1:])
			if err != nil {
				return nil, err
			}
			picks = append(picks, telling[leastBy(len(matches), func(n int) float64 { return -matches[n].cosine })])
		}
		slices.SortStableFunc(telling, func(a, b int) int { return cmp.Compare(toAnswer[b], toAnswer[a]) })
	}
	var read []int
	for _, i := range append(picks, telling...) {
		if len(read) < maxRead && !slices.Contains(read, i) {
			read = append(read, i)
		}
	}
	return read, nil
}
