package offline

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ragtest/ragtest/internal/score/offline/claims"
	"github.com/ragtest/ragtest/internal/score/offline/words"
	"github.com/ragtest/ragtest/internal/score/sample"
)

// Comparison is the evidence as it would be with one right answer alone.
type Comparison struct {
	Similarity Similarity
	Relevance  Relevance

	// Only an accepted answer has these.
	Telling bool // it says more than the question does, unlike the alias "The"
	Given   bool // the answer has it, and not just a word of it by chance
}

// rightAnswer is the expected answer or an accepted one.
type rightAnswer struct {
	written  string
	text     *words.Text
	declines bool
}

// readRightAnswers also returns their texts, which the caller must release.
func readRightAnswers(s sample.Sample, got, source *words.Text) (right []rightAnswer, texts []*words.Text) {
	for _, written := range append([]string{s.Expected}, s.Accept...) {
		wanted := readAnswer(written, s.Contexts)
		text := words.PartLists(words.Read(got.Language, cmp.Or(statements(wanted), written)), got, source)
		right, texts = append(right, rightAnswer{written, text, wanted.Declines()}), append(texts, text)
	}
	return right, texts
}

// choose settles which right answer each score goes by. Among many, one will share a word
// with any text, so an accepted answer displaces the first only where it is really given.
func (e *Evidence) choose(right []rightAnswer, question, got *words.Text) {
	e.Similarity, e.Relevance = e.Right[0].Similarity, e.Right[0].Relevance
	if len(right) == 1 {
		return
	}
	weights := Fitted()
	best, _ := e.Similarity.Grade(weights.Similarity[:])
	closest := best
	for i := 1; i < len(right); i++ {
		r, c := right[i], &e.Right[i]
		score, _ := c.Similarity.Grade(weights.Similarity[:])
		if score > closest {
			e.Closest, closest = i, score
		}
		c.Telling = r.addsTo(question)
		if c.Given = r.isGiven(*c, got); c.Given && score > best {
			e.Similarity, e.Given, best = c.Similarity, i, score
		}
		if share := c.Relevance.expectedShare; c.Telling && r.isMostlyIn(share) && share > e.Relevance.expectedShare {
			e.Relevance, e.Held = c.Relevance, i
		}
	}
}

// isGiven reports whether the answer gives r, or a part of it and nothing else.
func (r rightAnswer) isGiven(c Comparison, got *words.Text) bool {
	l := c.Similarity
	switch found := l.Features[0]; {
	case l.DecidedByRule:
		return true
	case l.Conflict || found == 0:
		return false
	case c.Telling && !claims.IsShort(got) && !isBareYesNo(r.text) && !r.sharesWordWith(got):
		return false
	case c.Telling:
		// "Bombay" gives "Bombay, India", but "21" does not give "21 June 2019".
		return r.isMostlyIn(found) || l.excess == 0 && (found >= 0.5 || len(sortedNumbers(got)) == 0)
	case r.isAcronym():
		return strings.Contains(got.Raw, bare(r.written))
	default:
		return r.isMostlyIn(found) && l.excess == 0
	}
}

// sharesWordWith reports whether t has a word of r itself. A long text also has something
// that looks like one, as "The Bacteria domain" looks like "TBD".
func (r rightAnswer) sharesWordWith(t *words.Text) bool {
	return slices.ContainsFunc(r.text.Words, func(w words.Word) bool { return w.Weight() > 0 && (t.Has(w.Key) || w.Kind == words.Number) })
}

// isMostlyIn reports whether a text with this share of r has it. Half of a name is another name.
func (r rightAnswer) isMostlyIn(share float64) bool {
	return share >= 0.75 || share > 0.5 && !claims.IsShort(r.text)
}

// addsTo reports whether r has a word of weight that the question lacks, or is its yes or no.
func (r rightAnswer) addsTo(question *words.Text) bool {
	return isBareYesNo(r.text) || slices.ContainsFunc(r.text.Words, func(w words.Word) bool { return w.Weight() > 0 && !question.Has(w.Key) })
}

// isAcronym tells "IT" from "it".
func (r rightAnswer) isAcronym() bool {
	text := bare(r.written)
	return len(text) > 1 && text == strings.ToUpper(text) && r.text.Weight(r.text.All()) == 0
}
