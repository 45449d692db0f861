package refusal

import (
	"slices"

	"github.com/ragtest/ragtest/internal/text/terms"
)

// overlap compares the topical words of some clauses with those of the question.
type overlap struct {
	shared         map[string]bool
	added          int  // words that the question lacks
	figures, names int  // among those
	otherSubject   bool // a plain one of those comes before any that is shared
}

func (q question) overlap(clauses ...clause) overlap {
	o := overlap{shared: map[string]bool{}}
	for _, c := range clauses {
		for i, w := range c.Words {
			if !w.Topical {
				continue
			}
			switch term := terms.Stem(c.forms[i]); {
			case q.topic[term]:
				o.shared[term] = true
				continue
			case w.Figure:
				o.figures++
			case i > 0 && c.Words[i-1].Figure: // a unit
				continue
			case w.Capital && (i > 0 || len(c.Words) == 1 || c.Words[1].Capital || !c.Words[1].Topical):
				o.names++
			case len(o.shared) == 0 && !c.has(pronoun):
				o.otherSubject = true
			}
			o.added++
		}
	}
	return o
}

// isRewording allows for one plain word that the question lacks, such as "asks".
func (o overlap) isRewording() bool { return o.added <= 1 && o.figures+o.names == 0 }

// swapsName reports whether the words name another thing in place of the question's: Sweden, for Norway.
func (o overlap) swapsName(q question) bool {
	return o.names > 0 && slices.ContainsFunc(q.names, func(name string) bool { return !o.shared[name] })
}

// hasWhatIsAsked reports whether the words have the question's focus, and a name if it asks who.
func (o overlap) hasWhatIsAsked(q question) bool {
	return (q.focus == "" || o.shared[q.focus]) && (o.names > 0 || !q.has(person))
}

// countIn counts the words that are in both sets, in time that grows with the first.
func countIn(words, set map[string]bool) int {
	n := 0
	for w := range words {
		if set[w] {
			n++
		}
	}
	return n
}
