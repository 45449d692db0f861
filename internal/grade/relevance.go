package grade

import (
	"github.com/ragtest/ragtest/internal/claims"
	"github.com/ragtest/ragtest/internal/words"
)

const relevanceFeatures = 9

// Relevance is the evidence on whether the contexts answer the question.
type Relevance struct {
	Features [relevanceFeatures]float64 // of the passage that covers the question best
	Settled  bool                       // a rule decides, whatever the weights

	score             float64 // if settled
	asked, expects    bool
	held              float64 // the share of the expected answer that the contexts hold
	lacks, lacksAsked string
}

func relevance(question, want, source *words.Text) Relevance {
	r := Relevance{asked: len(question.Words) > 0, expects: want.Weight(want.All()) > 0 && !claims.Refuses(want)}
	switch {
	case question.Raw == "" && want.Raw == "":
		return Relevance{Settled: true}
	case len(source.Words) == 0 || !r.asked && len(want.Words) == 0:
		return Relevance{Settled: true, score: 1}
	}
	if r.expects || !r.asked {
		r.expects = true
		var missing []bool
		if r.held, missing = holds(want, question, source); r.held < 1 {
			r.lacks = list(want, want.All(), missing)
		}
	}
	if r.asked {
		r.match(question, source)
	}
	return r
}

// holds returns the share of the expected answer that the contexts have. Words
// outside the best passage count for less, since they may be there by chance.
func holds(want, question, source *words.Text) (float64, []bool) {
	key := keyWords(want, question)
	missing := make([]bool, len(key))
	inPassage := make([]int, len(source.Passages))
	total, anywhere, best := 0, 0, 0
	for i, weight := range key {
		total += weight
		missing[i] = weight > 0
		for p, passage := range source.Passages {
			if weight > 0 && source.Backs(passage, want, i) {
				inPassage[p] += weight
				best = max(best, inPassage[p])
				missing[i] = false
			}
		}
		if !missing[i] {
			anywhere += weight
		}
	}
	return share(best+anywhere, 2*total), missing
}

// rarity stands in for a word's rarity, which one sample cannot show.
func rarity(w *words.Word) int {
	if w.Is(words.Listed) && w.Family == 0 {
		return w.Weight() * 7 / 10
	}
	return w.Weight()
}

// match finds the passage that covers most of the question, and describes it.
func (r *Relevance) match(question, source *words.Text) {
	var terms []int
	total := 0
	wordless := question.Weight(question.All()) == 0
	weight := func(i int) int { return max(rarity(&question.Words[i]), 1) }
	for i := range question.Words[:min(len(question.Words), mostTerms)] {
		if w := &question.Words[i]; (w.Weight() > 0 || wordless) && question.First(w.Key) == i {
			terms = append(terms, i)
			total += weight(i)
		}
	}
	cover := func(in words.Range) int {
		sum := 0
		for _, i := range terms {
			if source.Backs(in, question, i) {
				sum += weight(i)
			}
		}
		return sum
	}
	var passage words.Range
	most := -1
	for _, p := range source.Passages {
		if n := cover(p); n > most && p.To > p.From {
			passage, most = p, n
		}
	}
	var sentence words.Range
	inSentence, spread := -1, 0
	count := 0
	for from := passage.From; from < passage.To; from = source.SentenceOf(from).To {
		s := source.SentenceOf(from)
		n := cover(s)
		if n > inSentence && (s.To-s.From > 5 || s == passage) || inSentence < 0 && s.To == passage.To {
			sentence, inSentence = s, n
		}
		spread += n
		count++
	}
	missing := make([]bool, len(question.Words))
	specifics, lacking, repeated := 0, 0, 0
	for _, i := range terms {
		w := &question.Words[i]
		missing[i] = !source.Backs(passage, question, i)
		if w.Kind == words.Number || w.Name {
			specifics++
			lacking += int(indicator(missing[i]))
		}
		if at := source.Find(passage, w.Key); at >= 0 && source.Next(at) >= 0 && source.Next(at) < passage.To {
			repeated += weight(i)
		}
	}
	r.lacksAsked = list(question, question.All(), missing)
	r.Features = [...]float64{
		share(most, total),
		share(inSentence, total),
		share(cover(words.Range{From: passage.From, To: min(passage.To, passage.From+openingWords)}), total),
		pairs(question, source, passage, terms),
		indicator(lacking > 0),
		indicator(lacksKind(question, source, sentence)),
		share(repeated, total),
		share(spread, count*total),
		root(total - most),
	}
}

const (
	mostTerms    = 200
	openingWords = 25
)

// pairs returns the share of the question's neighbouring terms that stand close
// together in the passage too.
func pairs(question, source *words.Text, passage words.Range, terms []int) float64 {
	found := 0
	for n := 1; n < len(terms); n++ {
		for at := source.First(question.Words[terms[n-1]].Key); at >= 0 && at < passage.To; at = source.Next(at) {
			around := words.Range{From: max(passage.From, at-3), To: min(passage.To, at+4)}
			if at >= passage.From && source.Find(around, question.Words[terms[n]].Key) >= 0 {
				found++
				break
			}
		}
	}
	if len(terms) == 1 {
		return indicator(source.Find(passage, question.Words[terms[0]].Key) >= 0)
	}
	return share(found, len(terms)-1)
}

// lacksKind reports whether the question asks for a date, amount or name, and
// the sentence offers none.
func lacksKind(question, source *words.Text, sentence words.Range) bool {
	var asks words.Role
	for i := 0; i < len(question.Words) && asks == 0; i++ {
		asks = question.Words[i].Role & (words.AskTime | words.AskAmount | words.AskName | words.AskPlace)
	}
	for _, w := range source.In(sentence) {
		if question.Has(w.Key) {
			continue
		}
		if asks&(words.AskTime|words.AskAmount) != 0 && (w.Kind == words.Number || w.Family != 0) ||
			asks&(words.AskName|words.AskPlace) != 0 && (w.Capital && w.Kind == words.Content || w.Is(words.Ideograph)) {
			return false
		}
	}
	return asks != 0
}

func (r Relevance) grade(weights []float64) (score float64, reason string) {
	if r.Settled {
		return r.score, ""
	}
	score = interpolate(logit(weights, r.Features[:]), knot{-3.5, 1}, knot{-1.5, 3}, knot{0, 6}, knot{1, 8.5}, knot{2.5, 10})
	if !r.expects {
		if score < 7 && r.lacksAsked != "" {
			reason = "The best passage lacks the question's " + r.lacksAsked + "."
		}
		return score, reason
	}
	if r.held < 0.75 && r.lacks != "" {
		reason = "The context lacks the expected " + r.lacks + "."
	}
	held := interpolate(r.held, knot{0.2, 0}, knot{0.9, 1})
	if !r.asked {
		return 1 + float64(9*held), reason
	}
	// Contexts that hold the answer answer the question, unless nothing else ties
	// them to it; those that do not are at best on its topic.
	with := interpolate(score, knot{1, 5}, knot{2.5, 8}, knot{6, 9.3}, knot{10, 10})
	without := interpolate(score, knot{1, 1}, knot{10, 5})
	return float64(held*with) + float64((1-held)*without), reason
}
