package refusal

import (
	"maps"
	"slices"

	"github.com/ragtest/ragtest/internal/text/terms"
)

// overlap compares the topical words of some clauses with those of the question.
type overlap struct {
	shared         map[string]bool
	added          int // words that the question lacks
	figures, names int // among those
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
			case w.Capital && (i > 0 || len(c.Words) == 1 || c.Words[1].Capital || !c.Words[1].Topical):
				o.names++
			}
			o.added++
		}
	}
	return o
}

// gap is what the refusals of a reply say is missing.
type gap struct {
	terms map[string]bool // the question's words that they name
	whole bool            // one of them is about the question as a whole, not about a side of it
}

func readGap(q question, parts []part) gap {
	g := gap{terms: map[string]bool{}}
	for _, p := range parts {
		if p.role != refusal && p.role != failure {
			continue
		}
		o := q.overlap(p.clauses...)
		// "whether tax on shipping is included" has a word of the question, but asks another.
		if len(o.shared) >= o.added {
			maps.Copy(g.terms, o.shared)
			g.whole = true
		}
	}
	return g
}

// answersAnyway reports whether a reply that declines somewhere also answers.
func answersAnyway(q question, parts []part) bool {
	g := readGap(q, parts)
	first := slices.IndexFunc(parts, func(p part) bool { return p.role == refusal || p.role == failure })
	if first > 0 && opensWithAnswer(q, g, parts[:first]) {
		return true
	}
	steps := 0
	for _, p := range parts {
		if p.role != statement {
			continue
		}
		if answers(q, g, p) {
			return true
		}
		if p.clauses[len(p.clauses)-1].Listed && !p.has(refers|surveys) {
			steps++
		}
	}
	return steps > 1 && (q.has(procedure) || !g.whole)
}

// opensWithAnswer reports whether what stands before the first refusal is an answer, and the
// refusal a caveat. It is, unless it tells of the sources, or lacks just what the refusal names.
func opensWithAnswer(q question, g gap, opening []part) bool {
	said := map[string]bool{}
	stated, cited := false, true
	for _, p := range opening {
		if p.role == statement && !p.has(surveys) {
			maps.Copy(said, q.overlap(p.clauses...).shared)
			stated, cited = true, cited && p.has(cites)
		}
	}
	switch {
	case !stated:
		return false
	case !g.whole, q.has(compound):
		return true
	case len(g.terms) > 0:
		return 2*countIn(said, g.terms) > len(g.terms)
	}
	return !cited || 2*len(said) > len(q.topic)
}

// answers reports whether a statement beside a refusal answers the question, and is not just related to it.
func answers(q question, g gap, p part) bool {
	o := q.overlap(p.clauses...)
	figure := o.figures > 0 || p.has(counts)
	switch {
	case p.clauses[0].has(decides) && !q.has(open):
		return true
	case p.has(surveys), p.has(refers) && !q.has(procedure), p.has(varies) && !figure:
		return false
	case p.has(refers):
		return len(q.topic) > 1 && len(o.shared) == len(q.topic) && !g.whole
	case p.has(guesses):
		const longestGuess = 3 // words
		return o.added > 0 && (figure || !q.has(quantity)) && (o.added <= longestGuess || len(o.shared) > 0 || figure && q.has(quantity)) || o.added == 0 && !q.has(open)
	case o.added > 0 && o.added == o.figures+o.names && (figure || !q.has(quantity)) && !p.trails:
		return true // "It is $20", "The capital is Paris"
	case q.has(quantity) && !figure && !q.has(compound), len(o.shared) == 0, o.added == 0 && q.has(open):
		return false
	case q.has(compound) && len(g.terms) > 0:
		return len(o.shared) > countIn(o.shared, g.terms) // it speaks to the other half
	case !g.whole:
		return 2*len(o.shared) >= len(q.topic)
	}
	return countIn(o.shared, g.terms) == len(g.terms) && 4*len(o.shared) > 3*len(q.topic)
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
