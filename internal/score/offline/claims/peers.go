package claims

import (
	"slices"

	"github.com/ragtest/ragtest/internal/score/offline/words"
)

// The checks in this file follow a subject through its clauses, and find what
// the claim says of it among what the source says of a peer: another
// thing of its kind, as the Pro plan is of the Basic plan.

// valueOfPeer handles a number, name or choice that the source gives only to a
// peer of the claim's subject, which has one of its own. It returns that, or -1.
func (c *checker) valueOfPeer(i int) int {
	return c.rivalAmongPeers(i, func(own int, theirs, peer words.Range) int {
		thread, predicate := c.source.SaidOf(peer), words.Range{From: theirs.To, To: c.source.ClauseOf(own).To}
		for r := thread.From; r < thread.To; r++ {
			if c.couldStandIn(i, own, r) && (c.arePeers(theirs, peer) || sharedWeight(c.source, predicate, c.source, c.source.ClauseOf(r)) > 2*words.OneWord) {
				return r
			}
		}
		return -1
	})
}

// clauseOfPeer handles a clause with no subject, led by the word at i, all of which
// the source says of a peer of the claim's subject. It returns where, or -1.
func (c *checker) clauseOfPeer(i int) int {
	clause := c.text.ClauseOf(i)
	if clause.From == c.claim.From || !isFirstContent(c.text, i) || c.factWeight(clause) < 2*words.OneWord {
		return -1
	}
	return c.rivalAmongPeers(i, func(own int, theirs, peer words.Range) int {
		if sharedWeight(c.text, clause, c.source, c.source.ClauseOf(own)) < c.factWeight(clause) || !c.arePeers(theirs, peer) {
			return -1
		}
		return own
	})
}

// rivalAmongPeers looks for a rival wherever the source has the word at i. Theirs is
// the subject at that place, and peer is where the claim's subject stands instead.
func (c *checker) rivalAmongPeers(i int, rivalAt func(own int, theirs, peer words.Range) int) int {
	topic := c.text.Topic(i)
	if topic.Empty() || topic.To > i || topic.From < c.claim.From ||
		isPossessive(c.text, topic.To-1) || isSecondSubject(c.text, topic) || c.hasNewSubject(topic, i) {
		return -1
	}
	said := words.Range{From: topic.From, To: c.statementEnd(i)}
	return c.rivalAtEveryOccurrence(i, func(own int) int {
		theirs := c.source.Topic(own)
		if theirs.Empty() || theirs.To > own {
			return -1
		}
		for x := topic.From; x < topic.To; x++ {
			key := c.text.Words[x].Key
			if c.source.Find(words.Range{From: theirs.From, To: c.source.ClauseOf(own).To}, key) >= 0 {
				continue
			}
			for at := range c.source.Occurrences(key, maxRivals) {
				peer := c.source.Subject(c.source.ClauseOf(at))
				if !peer.Holds(at) || isTitle(c.source, peer) || !c.isDistinctSubject(theirs, peer, said) {
					continue
				}
				if rival := rivalAt(own, theirs, peer); rival >= 0 {
					return rival
				}
			}
		}
		return -1
	})
}

// isTitle reports whether nothing is said of a subject.
func isTitle(t *words.Text, subject words.Range) bool {
	return !slices.ContainsFunc(t.In(t.SaidOf(subject)), func(w words.Word) bool { return !w.Capital && w.Kind != words.Number })
}

// isSecondSubject reports whether a subject is the second of two, as in "Ada and Bo met".
func isSecondSubject(t *words.Text, subject words.Range) bool {
	clause := t.ClauseOf(subject.From)
	if t.OpensSentence(clause) || !t.Words[clause.From].Is(words.Link) {
		return false
	}
	before := t.ClauseOf(clause.From - 1)
	return t.Subject(before).To == before.To || subject.To == clause.To
}

// statementEnd returns where the claim, after the word at i, begins to speak of another subject.
func (c *checker) statementEnd(i int) int {
	end := c.text.ClauseOf(i).To
	for end < c.claim.To {
		clause := c.text.ClauseOf(end)
		if s := c.text.Subject(clause); !s.Empty() && (s.To < clause.To || c.text.Words[end].Is(words.Joiner)) {
			break
		}
		end = clause.To
	}
	return end
}

// hasNewSubject reports whether the subject may change between a topic and the
// word at i: at "that", or where a clause opens with a noun in other words.
func (c *checker) hasNewSubject(topic words.Range, i int) bool {
	for at := topic.To; at < i; at++ {
		if c.text.Spelling(at) == "that" || c.statesFact(at) && isFirstContent(c.text, at) && !c.supported[at] && !c.text.Words[at].IsVerb() {
			return true
		}
	}
	return false
}

// isDistinctSubject reports whether one subject has words that another lacks, and
// neither the claim nor what is said of the other has any of them.
func (c *checker) isDistinctSubject(subject, other, said words.Range) bool {
	found := false
	for at := subject.From; at < subject.To; at++ {
		if c.source.Find(other, c.source.Words[at].Key) < 0 {
			if c.text.Supports(said, c.source, at) || c.source.Words[at].Capital && c.source.Find(c.source.SaidOf(other), c.source.Words[at].Key) >= 0 {
				return false
			}
			found = true
		}
	}
	return found
}

// couldStandIn reports whether the source's word at r could stand where own does.
func (c *checker) couldStandIn(i, own, r int) bool {
	w, rival := &c.source.Words[own], &c.source.Words[r]
	switch {
	case !confusable(w, rival) || c.text.Find(c.claim, rival.Key) >= 0:
		return false
	case w.Kind == words.Number:
		return w.Unit != nil || w.IsYear() || shareTellingNeighbour(c.source, own, c.source, r)
	case w.Family != 0:
		return true
	}
	name := nameAround(c.source, own)
	return nameAround(c.source, r).From == r && nameAround(c.text, i).From == i && name.From > 0 && c.source.Words[r-1].Key == c.source.Words[name.From-1].Key
}

// arePeers tells two plans or two ships from a thing and its part.
func (c *checker) arePeers(a, b words.Range) bool {
	isProper := func(r words.Range) bool {
		return hasName(c.source.In(r)) || looksLikeName(c.source, words.Single(r.From))
	}
	return sharedWeight(c.source, a, c.source, b) > 0 || isProper(a) && isProper(b)
}
