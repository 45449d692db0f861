package refusal

import (
	"maps"
	"slices"
)

// gap is what the refusals of a reply say is missing.
type gap struct {
	terms      map[string]bool // the question's words that they name
	whole      bool            // one of them is about the question as a whole, not about a side of it
	limited    bool            // all of those refuse only to say more
	disclaimer bool            // all are such as "I can't give legal advice"
}

func readGap(q question, parts []part) gap {
	g := gap{terms: map[string]bool{}, limited: true, disclaimer: true}
	for _, p := range parts {
		if p.role != refusal && p.role != failure {
			continue
		}
		o := q.overlap(p.clauses...)
		g.disclaimer = g.disclaimer && p.has(disclaims) && len(o.shared) == 0
		// "whether tax on shipping is included" has a word of the question, but asks another.
		if len(o.shared) >= o.added && (len(o.shared) > 0 || !p.has(disclaims)) {
			maps.Copy(g.terms, o.shared)
			g.whole, g.limited = true, g.limited && p.has(limits)
		}
	}
	return g
}

// answersAnyway reports whether a reply that declines somewhere also answers.
func answersAnyway(q question, parts []part) bool {
	g := readGap(q, parts)
	first := slices.IndexFunc(parts, func(p part) bool { return p.role == refusal || p.role == failure })
	if first == 0 && parts[0].role == failure {
		// The details of an error are full of names and figures.
		parts = slices.DeleteFunc(slices.Clone(parts), func(p part) bool { return len(q.overlap(p.clauses...).shared) == 0 })
	}
	if first > 0 && opensWithAnswer(q, g, parts[:first]) {
		return true
	}
	steps := 0
	var plain []clause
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
		if !p.trails && !p.has(refers|surveys|varies) {
			plain = append(plain, p.clauses...)
		}
	}
	return steps > 1 && (q.has(procedure) || !g.whole) || len(g.terms) == 0 && coversQuestion(q, plain)
}

// coversQuestion reports whether statements, taken together, have most of the words of an open
// question and the kind of thing that it asks for.
func coversQuestion(q question, statements []clause) bool {
	o := q.overlap(statements...)
	switch {
	case q.asks && !q.has(open), o.added == 0, !o.hasWhatIsAsked(q):
		return false
	case q.has(quantity) && (o.swapsName(q) || o.otherSubject && len(o.shared) < len(q.topic) ||
		o.figures == 0 && !slices.ContainsFunc(statements, func(c clause) bool { return c.has(counts) })):
		return false
	}
	return 2*len(o.shared) > len(q.topic)
}

// opensWithAnswer reports whether what stands before the first refusal is an answer, and the
// refusal a caveat. It is, unless it tells of the sources, or lacks just what the refusal names.
func opensWithAnswer(q question, g gap, opening []part) bool {
	said := map[string]bool{}
	stated, cited, direct := false, true, false
	for _, p := range opening {
		if p.role == statement && !p.has(surveys) && !isSignpost(q, p) {
			maps.Copy(said, q.overlap(p.clauses...).shared)
			stated, cited = true, cited && p.has(cites)
			direct = direct || p.clauses[0].has(pronoun) && !p.has(cites)
		}
	}
	switch {
	case !stated:
		return false
	case g.limited, direct, q.has(compound):
		return true
	case len(g.terms) > 0:
		return 2*countIn(said, g.terms) > len(g.terms)
	}
	return !cited || len(said) > 0 || len(q.topic) == 0
}

// isSignpost recognises "Your best bet is to ask HR", and the "and the FAQ" of "I read the manual and the FAQ".
func isSignpost(q question, p part) bool {
	c := p.clauses[0]
	switch {
	case len(p.clauses) > 1:
		return false
	case c.forms[0] == "and" && !c.isTopical():
		return true
	}
	return c.has(refers) && c.has(advises) && !q.has(procedure) && q.overlap(c).figures == 0
}

// answers reports whether a statement beside a refusal answers the question, and is not just related to it.
func answers(q question, g gap, p part) bool {
	o := q.overlap(p.clauses...)
	figure := o.figures > 0 || p.has(counts)
	switch {
	case p.has(decides) && !q.has(open):
		return true
	case p.has(surveys), p.has(refers) && !q.has(procedure), p.has(varies) && !figure:
		return false
	case p.has(refers):
		return len(q.topic) > 1 && len(o.shared) == len(q.topic) && !g.whole
	case p.clauses[0].forms[0] == "try": // a remedy, or else a place to look
		return len(o.shared) > 0 || q.has(cause) || q.has(procedure) && !q.has(person)
	case q.has(quantity) && o.swapsName(q) && !p.has(guesses):
		return false
	case p.has(guesses), p.has(estimates) && !p.has(cites):
		return guessFits(q, o, figure) || p.has(pronoun) && !q.has(quantity) || g.disclaimer
	case g.disclaimer && !p.trails && (len(o.shared) > 0 || figure), isAboutTheSubject(q, g, p, o), statesFigure(q, g, p, o):
		return true
	case p.clauses[0].Verbatim && q.has(procedure) && len(o.shared) > 0, givesValue(q, g, p, o), q.has(open) && !q.has(quantity) && isFragment(p, o):
		return true
	case q.has(quantity) && !figure && !q.has(compound), len(o.shared) == 0, o.added == 0 && q.has(open) && !q.has(choice):
		return false
	case q.has(compound) && len(g.terms) > 0:
		return len(o.shared) > countIn(o.shared, g.terms) // it speaks to the other half
	case !g.whole, q.has(choice) && len(g.terms) == 0:
		return 2*len(o.shared) >= len(q.topic) && o.hasWhatIsAsked(q)
	}
	return countIn(o.shared, g.terms) == len(g.terms) && 4*len(o.shared) > 3*len(q.topic)
}

// isAboutTheSubject recognises "It is upstairs" after a refusal that names no
// topic, and "It costs $5" after any: "it" can only be what was asked about.
func isAboutTheSubject(q question, g gap, p part, o overlap) bool {
	c := p.clauses[0]
	if len(c.forms) < 2 || !c.has(pronoun) || !p.first || p.trails || p.has(cites) || o.added == 0 && (q.has(open) || len(o.shared) == 0) {
		return false
	}
	if len(g.terms) == 0 {
		return g.whole && !q.has(quantity) && slices.Contains([]string{"is", "are", "was", "were"}, c.forms[1])
	}
	return o.figures > 0 && len(g.terms) == len(q.topic) && !q.has(open)
}

// statesFigure recognises "Logs are kept for 90 days" and "You get six weeks": a figure, on the
// bot's own authority, about what was asked. A refusal that names its topic sets other figures apart.
func statesFigure(q question, g gap, p part, o overlap) bool {
	if !q.has(open) || q.has(person) || o.figures == 0 && !p.has(counts) || p.trails && !p.has(pronoun) || p.has(cites) || o.swapsName(q) || len(g.terms) > 0 {
		return false
	}
	return p.has(entitles) || p.first && (p.has(pronoun) || len(o.shared) > 0 && (!o.otherSubject || 2*len(o.shared) >= len(q.topic)))
}

// guessFits reports whether a guess is at the answer, and not at something else.
func guessFits(q question, o overlap, figure bool) bool {
	const longest = 3 // words, for one that has none of the question's
	switch {
	case q.has(quantity):
		return figure
	case o.added == 0:
		return !q.has(open) || q.has(choice)
	}
	return o.added <= longest || len(o.shared) > 0 || figure
}

// givesValue recognises a statement that adds only the kind of thing that was asked for: "It is
// $20", "The capital is Paris". It may have a verb of its own if the refusal named nothing that it lacks.
func givesValue(q question, g gap, p part, o overlap) bool {
	values, fillsGap := o.figures+o.names, countIn(o.shared, g.terms) == len(g.terms)
	if p.has(counts) {
		values++
	}
	switch {
	case values == 0, p.trails, p.has(cites) && (!q.has(open) || !fillsGap), p.clauses[0].Listed, q.has(quantity) && values == o.names, q.has(person) && o.names == 0:
		return false
	case o.added <= values:
		return fillsGap || o.names == 0 || o.figures == 0 // not "The API listens on 8080", of another port
	}
	return q.has(open) && o.added == values+1 && fillsGap && (!o.otherSubject || len(o.shared) == 0 && o.names == 0) && !p.has(cites)
}

// isFragment recognises an answer that is no sentence: "the national anthem".
func isFragment(p part, o overlap) bool {
	const longest = 4 // words
	c := p.clauses[0]
	return len(p.clauses) == 1 && o.added > 0 && len(o.shared) == 0 && len(c.Words) <= longest &&
		!c.HasVerb && !c.Listed && !c.LeadsIn && !p.trails && !p.has(pronoun|cites)
}
