package claims

import (
	"slices"

	"github.com/ragtest/ragtest/internal/score/offline/words"
)

// maxOccurrences is how often a word may occur and still point to a sentence.
const maxOccurrences = 200

// sharedWord is a word of the claim that the source has too.
type sharedWord struct {
	at       int     // its place in the text
	places   []int32 // its first few in the source
	repeated bool    // the claim has it before
}

// findSharedWords looks the claim's words up once, for all of its clauses.
func (c *checker) findSharedWords() {
	for i := c.claim.From; i < c.claim.To; i++ {
		if !c.statesFact(i) {
			continue
		}
		key := c.text.Words[i].Key
		if places := c.source.Places(key, maxOccurrences); len(places) > 0 {
			c.sharedWords = append(c.sharedWords, sharedWord{i, places, c.text.Find(words.Range{From: c.claim.From, To: i}, key) >= 0})
		}
	}
}

// findBasis returns the source's sentence that shares most with the claim, the
// words of one clause counting double.
func (c *checker) findBasis(clause words.Range) words.Range {
	if len(c.sharedWords) == 0 {
		c.findSharedWords()
	}
	for _, s := range c.scored {
		c.sentenceScores[s] = 0
	}
	c.scored = c.scored[:0]
	best, most := -1, 0
	for _, word := range c.sharedWords {
		weight := c.text.Words[word.at].Weight()
		if clause.Holds(word.at) {
			weight *= 2
		} else if word.repeated {
			continue
		}
		last := -1
		for _, at := range word.places {
			if s := int(c.source.Words[at].Sentence); s != last {
				if c.sentenceScores[s] == 0 {
					c.scored = append(c.scored, s)
				}
				c.sentenceScores[s] += weight
				if last = s; c.sentenceScores[s] > most {
					best, most = s, c.sentenceScores[s]
				}
			}
		}
	}
	if best < 0 {
		return words.Range{}
	}
	return c.source.Sentences[best]
}

// bestSentences returns, in order, the source's sentences that [checker.findBasis]
// last scored within a margin of the best.
func (c *checker) bestSentences(margin int) []int {
	top := 0
	for _, s := range c.scored {
		top = max(top, c.sentenceScores[s])
	}
	var best []int
	for _, s := range c.scored {
		if c.sentenceScores[s]+margin >= top {
			best = append(best, s)
		}
	}
	slices.Sort(best)
	return best
}
