package offline

import (
	"cmp"
	"math/bits"

	"github.com/ragtest/ragtest/internal/score/offline/words"
)

// termSet is a set of a question's terms, one bit each.
type termSet uint64

const maxTerms = 64

// coverage knows where the contexts have the question's terms.
type coverage struct {
	question, source *words.Text
	terms, weights   []int     // by bit: the term's place in the question, and what finding it is worth
	total            int       // of finding every term as it was written
	at               []termSet // by word of source

	// Of a follow-up: the terms from earlier turns, the weight of those that shows
	// a passage to be on their topic, and what that is worth in total.
	topic                 termSet
	topicNeed, topicWorth int
}

func newCoverage(question, source *words.Text) coverage {
	c := coverage{question: question, source: source, at: make([]termSet, len(source.Words))}
	wordless := question.Weight(question.All()) == 0
	for i := 0; i < len(question.Words) && len(c.terms) < maxTerms; i++ {
		w := &question.Words[i]
		if w.Weight() == 0 && !wordless || question.First(w.Key) != i {
			continue
		}
		bit, weight := termSet(1)<<len(c.terms), max(w.Rarity(), 1)
		c.total += weight
		if !c.mark(i, bit) {
			weight = weight * 2 / 3 // at best a paraphrase is there
			for at := range source.Words {
				if source.Paraphrases(words.Single(at), w) {
					c.at[at] |= bit
				}
			}
		}
		c.terms, c.weights = append(c.terms, i), append(c.weights, weight)
	}
	return c
}

// The passages of a follow-up's text; see [Meaning].
const (
	ownPart = iota
	topicPart
	namedPart
)

// newFollowUpCoverage weighs the topic as one term, so that a passage needs both it and the
// question's own words. By itself it fits the earlier question just as well.
func newFollowUpCoverage(parts, source *words.Text, fragment bool) coverage {
	const enough = 2 * words.OneWord // the earlier question has words that no longer apply
	c := newCoverage(parts, source)
	own, topic := 0, 0
	for bit, i := range c.terms {
		switch weight := max(parts.Words[i].Rarity(), 1); {
		case parts.Passages[ownPart].Holds(i):
			own += weight
			continue
		case parts.Passages[topicPart].Holds(i):
			topic += weight
		}
		c.topic |= 1 << bit
	}
	if c.topic == 0 {
		return c
	}
	c.topicNeed = min(cmp.Or(topic, words.OneWord), enough)
	c.topicWorth = min(cmp.Or(own, enough), enough)
	if !fragment {
		c.topicWorth = min(c.topicWorth*3/2, enough)
	}
	c.total = own + c.topicWorth
	return c
}

// isNamed reports whether the question's word at i is only a name that the assistant gave.
func (c *coverage) isNamed(i int) bool {
	return c.topic != 0 && c.question.Passages[namedPart].Holds(i)
}

// mark notes the places that state the question's word at i, and reports whether there are any.
func (c *coverage) mark(i int, bit termSet) bool {
	found := false
	note := func(at int) {
		if c.source.Supports(words.Single(at), c.question, i) {
			c.at[at] |= bit
			found = true
		}
	}
	for at := range c.source.Occurrences(c.question.Words[i].Key, maxPlaces) {
		note(at)
	}
	if !found && c.source.Supports(c.source.All(), c.question, i) {
		for at := range min(len(c.at), maxPlaces) {
			note(at)
		}
	}
	return found
}

// maxPlaces bounds the work for one term.
const maxPlaces = 2000

func (c *coverage) in(r words.Range) termSet {
	var set termSet
	for _, s := range c.at[r.From:r.To] {
		set |= s
	}
	return set
}

// share is the part of the question that a set covers.
func (c *coverage) share(set termSet) float64 {
	sum := c.weight(set &^ c.topic)
	if c.topic != 0 {
		onTopic := c.topicWorth * min(c.weight(set&c.topic), c.topicNeed) / c.topicNeed
		if sum == 0 && c.total > c.topicWorth { // it has nothing of what is asked now
			onTopic = onTopic * 3 / 5
		}
		sum += onTopic
	}
	return share(sum, c.total)
}

func (c *coverage) weight(set termSet) int {
	sum := 0
	for ; set != 0; set &= set - 1 {
		sum += c.weights[bits.TrailingZeros64(uint64(set))]
	}
	return sum
}

// bestWindow returns the most that any run of so many words covers.
func (c *coverage) bestWindow(passage words.Range, size int) float64 {
	best := 0.0
	for at := passage.From; at < passage.To; at++ {
		if c.at[at] != 0 {
			best = max(best, c.share(c.in(words.Range{From: at, To: min(passage.To, at+size)})))
		}
	}
	return best
}

// adjacentPairs returns the share of neighbouring terms that stand close together in the passage too.
func (c *coverage) adjacentPairs(passage words.Range) float64 {
	if len(c.terms) == 1 || c.topic != 0 { // a follow-up's terms have no order
		return c.share(c.in(passage))
	}
	var found termSet
	for at := passage.From; at < passage.To; at++ {
		if c.at[at] != 0 {
			found |= c.at[at] & (c.in(words.Range{From: max(passage.From, at-3), To: min(passage.To, at+4)}) >> 1)
		}
	}
	return share(bits.OnesCount64(uint64(found)), len(c.terms)-1)
}
