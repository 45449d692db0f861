package claims

import (
	"strings"

	"github.com/ragtest/ragtest/internal/score/offline/words"
)

// otherAgent handles a name, ending at i, that does what the source has only
// others do. It returns the place of that deed in the source, or -1.
func (c *checker) otherAgent(i int) int {
	verb := nextContent(c.text, i)
	if verb < 0 || !c.backed[verb] || c.text.Words[verb].Capital || c.text.Words[verb].Kind != words.Content {
		return -1
	}
	v, name := &c.text.Words[verb], doer(c.text, verb)
	// A firm says what its officers say.
	if name.To != i+1 || v.Is(words.Mutual|words.Telling|words.Unit) {
		return -1
	}
	rest, rival, n := words.Range{From: verb + 1, To: c.text.ClauseOf(i).To}, -1, 0
	for at := c.source.First(v.Key); at >= 0; at = c.source.Next(at) {
		clause := c.source.ClauseOf(at)
		if n++; n > mostRivals || shared(c.text, name, c.source, clause) > 0 {
			return -1
		}
		fit := shared(c.text, rest, c.source, clause)
		theirs := doer(c.source, at)
		if theirs.From == theirs.To {
			theirs = passiveDoer(c.source, at)
		}
		switch {
		case fit == 0 && theirs.From < theirs.To:
		case theirs.From == theirs.To || c.source.Words[at].Opposed != v.Opposed || inList(c.source, theirs) || c.isAlias(name, theirs):
			return -1
		case 3*fit >= 2*c.stated(rest):
			rival = at
		}
	}
	return rival
}

// doer returns the name before an active verb. It is empty if there is none.
func doer(t *words.Text, verb int) words.Range {
	clause, at := t.ClauseOf(verb), verb-1
	for at >= clause.From && t.Words[at].Weight() == 0 && t.Words[at].Is(words.Auxiliary) {
		at--
	}
	if at < clause.From || !looksLikeName(t, words.Range{From: at, To: at + 1}) || passiveDoer(t, verb).To > 0 || isPossessive(t, at) {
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

// passiveDoer returns the name in "built by the engineer Ada Roe".
func passiveDoer(t *words.Text, verb int) words.Range {
	if !(side{t, verb}).isPassive() {
		return words.Range{}
	}
	for at := verb + 2; at < t.ClauseOf(verb).To && onlyDescribes(t.Words[verb+2:at]); at++ {
		if t.Words[at].Name {
			return nameAround(t, at)
		}
	}
	return words.Range{}
}

// inList reports whether a name stands beside another, past a comma or an "and".
func inList(t *words.Text, name words.Range) bool {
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

// isAlias reports whether the source joins a word of the claim's name to one of its own.
func (c *checker) isAlias(name, theirs words.Range) bool {
	for i := name.From; i < name.To; i++ {
		for at, n := c.source.First(c.text.Words[i].Key), 0; at >= 0 && n < mostOccurrences; at, n = c.source.Next(at), n+1 {
			around := words.Range{From: max(at-3, c.source.SentenceOf(at).From), To: min(at+4, c.source.SentenceOf(at).To)}
			if full := nameAround(c.source, at); shared(c.source, theirs, c.source, full) > 0 ||
				strings.Contains(c.source.Quote(around), "(") && shared(c.source, theirs, c.source, around) > 0 {
				return true
			}
		}
	}
	return false
}
