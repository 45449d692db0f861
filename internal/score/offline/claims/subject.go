package claims

import (
	"slices"

	"github.com/ragtest/ragtest/internal/score/offline/words"
)

// How closely the source ties two words together.
const (
	apart      = iota
	byPosition // in the sentence before, or the passage's first
	bySentence
	byClause
)

// tie returns how closely the source ties the word at a place to a key.
func (c *checker) tie(at int, key uint64) int {
	w := &c.source.Words[at]
	best := apart
	for o, n := c.source.First(key), 0; o >= 0 && n < mostOccurrences; o, n = c.source.Next(o), n+1 {
		switch other := &c.source.Words[o]; {
		case other.Clause == w.Clause:
			return byClause
		case other.Sentence == w.Sentence, other.Sentence == w.Sentence-1 && c.refersBack(at) && c.isTopic(o):
			best = bySentence
		case other.Sentence == w.Sentence-1:
			best = max(best, byPosition)
		}
	}
	return best
}

// tied returns the weight of the claim's words in a range that the source ties
// to a place.
func (c *checker) tied(r words.Range, at int) int {
	sum := 0
	for i := r.From; i < r.To; i++ {
		if w := &c.text.Words[i]; c.states(i) && c.tie(at, w.Key) >= bySentence {
			sum += w.Weight()
		}
	}
	return sum
}

// stated returns the weight of the claim's words in a range.
func (c *checker) stated(r words.Range) int {
	sum := 0
	for i := r.From; i < r.To; i++ {
		if c.states(i) && (c.backed[i] || !isVagueCount(&c.text.Words[i])) {
			sum += c.text.Words[i].Weight()
		}
	}
	return sum
}

// isTopic reports whether a pronoun in the next sentence could stand for a word.
func (c *checker) isTopic(at int) bool {
	return c.source.Words[at].Name || c.source.Weight(words.Range{From: c.source.SentenceOf(at).From, To: at}) < 2*words.Whole
}

// refersBack reports whether the sentence opens with "it", "the company" or the like.
func (c *checker) refersBack(at int) bool {
	ws := c.source.In(c.source.SentenceOf(at))
	return hasRole(ws[:min(len(ws), 4)], words.Pronoun) || len(ws) > 1 && ws[0].Is(words.Article) && ws[1].Is(words.Generic)
}

// alike reports whether one word could be mistaken for the other.
func alike(a, b *words.Word) bool {
	switch {
	case a.Kind == words.Number:
		if b.Kind != words.Number || isVagueCount(b) || a.IsYear() != b.IsYear() || (a.Unit == nil) != (b.Unit == nil) {
			return false
		}
		// Bare numbers of very different size count different things.
		return a.Unit != nil && a.Unit.Family == b.Unit.Family || a.Unit == nil && max(a.Value, b.Value) < 50*min(a.Value, b.Value)
	case a.Family != 0 || b.Family != 0:
		return a.Family == b.Family
	}
	return b.Name || b.Capital && b.Kind == words.Content && !b.Is(words.Listed)
}

// misattached handles a number or name that the source has, but in another
// connection. It returns a rival that the rest of the claim points to more
// than to any occurrence of the word itself, or -1.
func (c *checker) misattached(i int) int {
	w, clause := &c.text.Words[i], c.text.ClauseOf(i)
	top := 0
	for _, score := range c.scores {
		top = max(top, score)
	}
	tried := 0
	for s, score := range c.scores {
		// A rival's sentence lacks the word itself, so may score that much less.
		if score == 0 || score+2*w.Weight() < top {
			continue
		}
		sentence := c.source.Sentences[s]
		for at := sentence.From; at < sentence.To && tried < mostRivals; at++ {
			r := &c.source.Words[at]
			counted := w.Kind == words.Number && r.Kind == words.Number && sameUnit(w, r) && sameNext(c.text, i, c.source, at) && c.sameBefore(i, at)
			if !alike(w, r) && !counted || c.text.Find(clause, r.Key) >= 0 || r.Kind == words.Number && c.source.Backs(words.Range{From: at, To: at + 1}, c.text, i) {
				continue
			}
			if r.Kind != words.Number && r.Family == 0 && !c.sameSlot(i, at) {
				continue
			}
			tried++
			if 4*c.tied(c.claim, at) >= 3*(c.stated(c.claim)-c.text.Weight(nameAround(c.text, i))-words.Whole/2) && c.beatsAll(i, at) {
				return at
			}
		}
	}
	return -1
}

// sameUnit compares keys, since a word that is read twice need not get the same term.
func sameUnit(a, b *words.Word) bool {
	return a.Unit == nil && b.Unit == nil || a.Unit != nil && b.Unit != nil && a.Unit.Key == b.Unit.Key
}

// mostRivals bounds the work for one word.
const mostRivals = 16

// sameSlot reports whether two names stand beside the same word, or have the
// same role as far as word order shows.
func (c *checker) sameSlot(i, at int) bool {
	mine, theirs := nameAround(c.text, i), nameAround(c.source, at)
	for j := mine.From; j < mine.To; j++ {
		if c.source.Find(theirs, c.text.Words[j].Key) >= 0 {
			return c.source.Find(theirs, c.text.Words[i].Key) < 0 && (j-i == 1 || j-i == -1) && at+j-i >= 0 && at+j-i < len(c.source.Words) && c.source.Words[at+j-i].Key == c.text.Words[j].Key
		}
	}
	same := func(a, b int) bool {
		return c.claim.Holds(a) && c.source.SentenceOf(at).Holds(b) && c.text.Words[a].Key == c.source.Words[b].Key && !c.text.Words[a].Is(words.Article|words.Joiner)
	}
	byAgent := func(t *words.Text, r words.Range) bool { return r.From > 0 && t.Words[r.From-1].Is(words.Agent) }
	// "Tide is an album, released by Loam" is about Tide, as is "Tide came out".
	topic := c.source.Words[c.source.SentenceOf(at).From].Key == c.text.Words[mine.From].Key
	return same(mine.From-1, theirs.From-1) || same(mine.To, theirs.To) ||
		mine.From == c.claim.From && byAgent(c.source, theirs) && !topic || theirs.From == c.source.SentenceOf(at).From && byAgent(c.text, mine)
}

// atEveryPlace asks for a rival at each place where the source has the word at
// i. It returns the last, or -1 if any place has none: there the claim may be right.
func (c *checker) atEveryPlace(i int, rivalAt func(own int) int) int {
	w, rival, n := &c.text.Words[i], -1, 0
	if c.text.IsDecade(i) && !c.source.Has(w.Key) {
		if own := c.source.FindNumber(c.source.All(), c.text, i); own >= 0 {
			return rivalAt(own)
		}
	}
	for own := c.source.First(w.Key); own >= 0; own = c.source.Next(own) {
		if w.Kind == words.Number && !words.SameNumber(w, &c.source.Words[own]) {
			continue
		}
		if n++; n > mostRivals {
			return -1
		}
		if rival = rivalAt(own); rival < 0 {
			return -1
		}
	}
	return rival
}

// beatsAll reports whether the claim fits the rival better than every
// occurrence of the word at i.
func (c *checker) beatsAll(i, rival int) bool {
	return c.atEveryPlace(i, func(own int) int {
		if c.beats(i, rival, own) {
			return rival
		}
		return -1
	}) >= 0
}

func (c *checker) beats(i, rival, own int) bool {
	clause, name := c.text.ClauseOf(i), words.Range{From: i, To: i + 1}
	if c.text.Words[i].Name {
		name = nameAround(c.text, i)
	}
	forRival, clearly, loose, total := 0, 0, 0, 0
	for j := c.claim.From; j < c.claim.To; j++ {
		w := &c.text.Words[j]
		if name.Holds(j) || !c.states(j) || !clause.Holds(j) && c.hasOwn(c.text.ClauseOf(j), i) {
			continue
		}
		toRival, toOwn := c.tie(rival, w.Key), c.tie(own, w.Key)
		if clause.Holds(j) {
			total += w.Weight()
			if toRival < bySentence && c.backed[j] && toOwn < bySentence {
				loose += w.Weight() / 2 // as from a heading, which serves both
			} else if toRival < bySentence {
				loose += w.Weight()
			}
		}
		switch {
		case toOwn > toRival && toOwn >= bySentence:
			return false
		case toRival > toOwn && toRival >= bySentence:
			if clause.Holds(j) {
				forRival += w.Weight()
			}
			if toOwn < bySentence {
				clearly += w.Weight()
			}
		}
	}
	if c.text.Find(c.claim, c.source.Words[rival].Key) >= 0 && !c.swapped(i, rival) {
		return false
	}
	if c.source.Words[rival].Sentence == c.source.Words[own].Sentence {
		return forRival > 0 && loose == 0
	}
	return clearly > 0 && 4*loose <= total
}

// swapped reports whether the rival stands in another clause of the claim that
// has words of its own, and is thus no neighbour in a list.
func (c *checker) swapped(i, rival int) bool {
	at := c.text.Find(c.claim, c.source.Words[rival].Key)
	return c.text.Weight(c.text.ClauseOf(at)) >= 3*words.Whole && c.text.Weight(c.text.ClauseOf(i)) >= 3*words.Whole
}

// hasOwn reports whether a clause has its own word like that at i.
func (c *checker) hasOwn(clause words.Range, i int) bool {
	for j := clause.From; j < clause.To; j++ {
		if alike(&c.text.Words[i], &c.text.Words[j]) {
			return true
		}
	}
	return false
}

// otherSubject handles a claim that opens with the subject of one of the
// source's clauses and goes on as another does. It returns that other, or -1.
func (c *checker) otherSubject(i int) int {
	clause := c.text.ClauseOf(i)
	if !leads(c.text, i) || c.text.Words[i].Kind == words.Number || clause.From != c.claim.From || c.text.Words[i].IsVerb() && len(c.text.Sentences) > 1 {
		return -1
	}
	for end := i + 1; end < min(clause.To-1, i+5); end++ {
		subject, rest := words.Range{From: i, To: end}, words.Range{From: end, To: clause.To}
		weight := c.text.Weight(rest)
		if weight < 2*words.Whole || !c.backed[end-1] || !c.states(end-1) || c.text.Words[end].Is(words.Article) && c.text.Language != words.German && !c.text.Words[end-1].Name {
			break
		}
		for at, n := c.source.First(c.text.Words[end].Key), 0; at >= 0 && n < mostOccurrences; at, n = c.source.Next(at), n+1 {
			theirs := c.source.ClauseOf(at)
			if at > theirs.From && at-theirs.From <= 5 && c.differs(subject, at) &&
				shared(c.text, rest, c.source, words.Range{From: at, To: theirs.To}) == weight &&
				c.source.Weight(words.Range{From: at, To: theirs.To}) <= 2*weight && c.ledElsewhere(subject, rest, at) {
				return at
			}
		}
	}
	return -1
}

// leads reports whether the word at i is the first of its clause to have weight.
func leads(t *words.Text, i int) bool {
	return t.Weight(words.Range{From: t.ClauseOf(i).From, To: i}) == 0
}

// differs reports whether the words before a place in the source name a
// subject other than the claim's.
func (c *checker) differs(subject words.Range, at int) bool {
	theirs := words.Range{From: c.source.ClauseOf(at).From, To: at}
	last := &c.source.Words[at-1]
	if last.Weight() == 0 || last.Kind == words.Number || c.text.Find(c.claim, last.Key) >= 0 || hasRole(c.source.In(theirs), words.Pronoun) ||
		c.source.Find(theirs, c.text.Words[subject.To-1].Key) >= 0 {
		return false
	}
	// "The device" may be another name for the subject; "the Pro plan" is not.
	if hasRole(c.source.In(theirs), words.Article) && !last.Name && c.text.Words[subject.To-1].Name {
		return false
	}
	mine := &c.text.Words[subject.To-1]
	if subject.From == c.claim.From && looksLikeName(c.text, subject) {
		return looksLikeName(c.source, words.Range{From: at - 1, To: at}) || !hasRole(c.source.In(theirs), words.Article)
	}
	definite := hasRole(c.source.In(theirs), words.Article) || hasRole(c.text.Words[c.claim.From:subject.From], words.Article)
	return !definite || !mine.Is(words.Generic) && !last.Is(words.Generic) && hasName(c.source.In(theirs)) == hasName(c.text.In(subject))
}

// ledElsewhere reports whether the subject leads a clause of the source, and
// none of its sentences says the rest of the claim.
func (c *checker) ledElsewhere(subject, rest words.Range, rival int) bool {
	led, n := false, 0
	against := shared(c.text, rest, c.source, c.source.ClauseOf(rival))
	for at := c.source.First(c.text.Words[subject.To-1].Key); at >= 0; at = c.source.Next(at) {
		clause, scope := c.source.ClauseOf(at), c.source.SentenceOf(at)
		if scope.Holds(rival) {
			if c.source.Weight(clause) <= c.text.Weight(subject)+words.Whole && !contrasts(&c.source.Words[clause.From]) {
				return false // a list or an apposition
			}
			scope = clause
		}
		if n++; n > mostOccurrences || shared(c.text, rest, c.source, scope) >= against {
			return false
		}
		led = led || c.source.Weight(words.Range{From: clause.From, To: at}) < c.text.Weight(subject)
	}
	return led
}

// contrasts reports whether a word, as "while" does, opens a clause that is no list item.
func contrasts(w *words.Word) bool { return w.Is(words.Joiner) && !w.Is(words.Link|words.Pronoun) }

// reversed recognises "B bought A" against "A bought B", and "from 9 to 5"
// against "from 5 to 9". It returns the place in the source, or -1.
func (c *checker) reversed(i int, basis words.Range) int {
	w, clause := &c.text.Words[i], c.text.ClauseOf(i)
	if !w.Capital && w.Kind != words.Number {
		return -1
	}
	left := nameAround(c.text, i)
	for j := left.To + 1; j < min(clause.To, left.To+6); j++ {
		other := &c.text.Words[j]
		if !other.Name && other.Kind != words.Number || (other.Kind == words.Number) != (w.Kind == words.Number) || other.Key == w.Key {
			continue
		}
		between := c.text.Words[left.To:j]
		first, second := c.source.Find(basis, other.Key), c.source.Find(basis, w.Key)
		if first < 0 || second < first || onlyLinks(between) || w.Kind != words.Number && !w.Name && w.Is(words.Listed) {
			return -1
		}
		from, to := nameAround(c.source, first).To, nameAround(c.source, second).From
		if to-from < len(between) || !onlyDescribes(c.source.Words[from+len(between):to]) || c.source.Find(words.Range{From: second, To: basis.To}, other.Key) >= 0 {
			return -1
		}
		for k := range between {
			if o := &c.source.Words[from+k]; o.Key != between[k].Key || o.Opposed != between[k].Opposed {
				return -1
			}
		}
		return first
	}
	return -1
}

// onlyDescribes reports whether the words could be the "the shipyard" of "the shipyard Norrvik".
func onlyDescribes(ws []words.Word) bool {
	return len(ws) <= 4 && !slices.ContainsFunc(ws, func(w words.Word) bool {
		return w.Clause != ws[0].Clause || !w.Is(words.Article) && (w.Kind != words.Content || w.Name)
	})
}

func onlyLinks(ws []words.Word) bool {
	for i := range ws {
		if ws[i].Is(words.Mutual) {
			return true
		}
	}
	for i := range ws {
		if !ws[i].Is(words.Link | words.Article) {
			return false
		}
	}
	return true
}
