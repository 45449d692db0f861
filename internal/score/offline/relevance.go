package offline

import (
	"strings"

	"github.com/ragtest/ragtest/internal/score/offline/claims"
	"github.com/ragtest/ragtest/internal/score/offline/words"
)

const relevanceFeatures = 5

// Relevance is the evidence on whether the contexts answer the question.
type Relevance struct {
	Features [relevanceFeatures]float64 // of the passage that covers the question best
	Settled  bool                       // a rule decides, whatever the weights

	score             float64 // if settled
	covered           float64 // the share of the question in that passage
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

// match finds the passage that covers most of the question, and describes it.
func (r *Relevance) match(question, source *words.Text) {
	c := newCoverage(question, source)
	var passage words.Range
	r.covered = -1
	for _, p := range source.Passages {
		if n := c.share(c.in(p)); n > r.covered && p.To > p.From {
			passage, r.covered = p, n
		}
	}
	present := c.in(passage)
	missing := make([]bool, len(question.Words))
	for bit, i := range c.terms {
		missing[i] = present>>bit&1 == 0
	}
	r.lacksAsked = list(question, question.All(), missing)
	body, offered := withoutHeading(source, passage), 0.0
	for from := body.From; from < body.To; from = source.SentenceOf(from).To {
		if s := source.SentenceOf(from); c.share(c.in(s)) > offered && !lacksKind(question, source, s) {
			offered = c.share(c.in(s))
		}
	}
	r.Features = [...]float64{c.share(c.in(body)), offered, c.pairs(passage), c.window(body, 12), r.covered}
}

// withoutHeading drops a passage's title, which shows its topic but answers nothing.
func withoutHeading(source *words.Text, passage words.Range) words.Range {
	first := source.SentenceOf(passage.From)
	if first.To == passage.To || first.To-first.From > 15 {
		return passage
	}
	between := source.Raw[source.Words[first.To-1].End:source.Words[first.To].Start]
	if strings.Contains(between, "\n") && !strings.ContainsAny(between, ".。|") {
		passage.From = first.To
	}
	return passage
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
	// The fitting sets are all on topic; a passage that is not scores lower still.
	score = 1 + float64((score-1)*interpolate(r.covered, knot{0, 0}, knot{0.4, 1}))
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
