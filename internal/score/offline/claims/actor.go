package claims

import (
	"strings"

	"github.com/ragtest/ragtest/internal/score/offline/words"
)

// otherActor recognises "Ada built the bridge", whose name ends at i, against
// "Bo built the bridge". It returns the verb's place in the source, or -1.
func (c *checker) otherActor(i int) int {
	verb := nextContent(c.text, i)
	if verb < 0 || !c.supported[verb] || c.text.Words[verb].Capital || c.text.Words[verb].Kind != words.Content {
		return -1
	}
	v, name := &c.text.Words[verb], activeActor(c.text, verb)
	// A firm says what its officers say.
	if name.To != i+1 || v.Is(words.Mutual|words.Telling|words.Unit) {
		return -1
	}
	rest, rival, n := words.Range{From: verb + 1, To: c.text.ClauseOf(i).To}, -1, 0
	for at := c.source.First(v.Key); at >= 0; at = c.source.Next(at) {
		clause := c.source.ClauseOf(at)
		if n++; n > maxRivals || sharedWeight(c.text, name, c.source, clause) > 0 {
			return -1
		}
		fit := sharedWeight(c.text, rest, c.source, clause)
		theirs := activeActor(c.source, at)
		if theirs.Empty() {
			theirs = passiveActor(c.source, at)
		}
		switch {
		case fit == 0 && !theirs.Empty():
		case theirs.Empty() || c.source.Words[at].Opposed != v.Opposed || isInNameList(c.source, theirs) || c.isAlias(name, theirs):
			return -1
		case covers(fit, c.factWeight(rest), majority):
			rival = at
		}
	}
	return rival
}

// activeActor returns the name before an active verb. It is empty if there is none.
func activeActor(t *words.Text, verb int) words.Range {
	clause, at := t.ClauseOf(verb), verb-1
	for at >= clause.From && t.Words[at].Weight() == 0 && t.Words[at].Is(words.Auxiliary) {
		at--
	}
	if at < clause.From || !looksLikeName(t, words.Single(at)) || passiveActor(t, verb).To > 0 || isPossessive(t, at) {
		return words.Range{}
	}
	// After a preposition, a name only qualifies the subject: "a firm in Oslo built".
	name := nameAround(t, at)
	if name.From > clause.From && !t.Words[name.From-1].Is(words.Joiner|words.Article) && t.Words[name.From-1].Kind != words.Content {
		return words.Range{}
	}
	return name
}

func isPossessive(t *words.Text, i int) bool { return strings.ContainsAny(t.Spelling(i), "'’") }

// passiveActor returns the name in "built by the engineer Ada Roe".
func passiveActor(t *words.Text, verb int) words.Range {
	if !(occurrence{t, verb}).isPassive() {
		return words.Range{}
	}
	for at := verb + 2; at < t.ClauseOf(verb).To && isDescription(t.Words[verb+2:at]); at++ {
		if t.Words[at].Name {
			return nameAround(t, at)
		}
	}
	return words.Range{}
}

// isInNameList reports whether a name stands beside another, past a comma or an "and".
func isInNameList(t *words.Text, name words.Range) bool {
	sentence := t.SentenceOf(name.From)
	before, after := name.From-1, name.To
	for sentence.Holds(before) && t.Words[before].Is(words.Link|words.Article) {
		before--
	}
	for sentence.Holds(after) && t.Words[after].Is(words.Joiner|words.With|words.Article) {
		after++
	}
	return sentence.Holds(before) && t.Words[before].Capital || sentence.Holds(after) && t.Words[after].Name
}

// isAlias reports whether the source gives both names to one thing, as in "Acme (Apex Ltd)".
func (c *checker) isAlias(name, theirs words.Range) bool {
	for i := name.From; i < name.To; i++ {
		for at := range c.source.Occurrences(c.text.Words[i].Key, maxOccurrences) {
			around := words.Range{From: max(at-3, c.source.SentenceOf(at).From), To: min(at+4, c.source.SentenceOf(at).To)}
			if full := nameAround(c.source, at); sharedWeight(c.source, theirs, c.source, full) > 0 ||
				strings.Contains(c.source.Quote(around), "(") && sharedWeight(c.source, theirs, c.source, around) > 0 {
				return true
			}
		}
	}
	return false
}
