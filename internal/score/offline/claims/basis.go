package claims

import "github.com/ragtest/ragtest/internal/score/offline/words"

// mostOccurrences is how often a word may occur and still point to a sentence.
const mostOccurrences = 200

// clue is a word of the claim that the source has too.
type clue struct {
	at, first int  // its place in the text, and its first in the source
	repeated  bool // the claim has it before
}

// findClues looks the claim's words up once, for all of its clauses.
func (c *checker) findClues() {
	for i := c.claim.From; i < c.claim.To; i++ {
		if !c.states(i) {
			continue
		}
		key := c.text.Words[i].Key
		if first := c.source.First(key); first >= 0 {
			c.clues = append(c.clues, clue{i, first, c.text.Find(words.Range{From: c.claim.From, To: i}, key) >= 0})
		}
	}
}

// basis returns the source's sentence that shares most with the claim, the
// words of one clause counting double.
func (c *checker) basis(clause words.Range) words.Range {
	if len(c.clues) == 0 {
		c.findClues()
	}
	clear(c.scores)
	best, most := -1, 0
	for _, clue := range c.clues {
		weight := c.text.Words[clue.at].Weight()
		if clause.Holds(clue.at) {
			weight *= 2
		} else if clue.repeated {
			continue
		}
		last := -1
		for at, n := clue.first, 0; at >= 0 && n < mostOccurrences; at, n = c.source.Next(at), n+1 {
			if s := int(c.source.Words[at].Sentence); s != last {
				c.scores[s] += weight
				if last = s; c.scores[s] > most {
					best, most = s, c.scores[s]
				}
			}
		}
	}
	if best < 0 {
		return words.Range{}
	}
	return c.source.Sentences[best]
}
