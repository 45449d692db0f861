package refusal

import (
	"slices"

	"github.com/ragtest/ragtest/internal/score/answer"
)

// role is what a part of a reply does.
type role uint8

const (
	filler role = iota // a courtesy, an echo, an attribution
	statement
	refusal
	referral
	failure // an error message
)

// part is a run of clauses with one role.
type part struct {
	role    role
	clauses []clause
	cues    cue // of its clauses; a statement also has the guess or the source that introduces it
	// trails tells that it follows a refusal in its sentence with no "but", and so may be more of its topic.
	trails bool
}

func (p part) has(c cue) bool { return p.cues&c != 0 }

// readParts returns the parts of a reply, without its filler.
func readParts(q question, reply string) []part {
	clauses := readClauses(reply)
	if q.has(literal) && isName(clauses) {
		return []part{{role: statement, clauses: clauses}}
	}
	echoes := q.echoes(clauses)
	var parts []part
	var introduced cue
	previous, stated := filler, false
	for i, c := range clauses {
		if i > 0 && c.Sentence != clauses[i-1].Sentence {
			introduced = 0
		}
		r := roleOf(q, c, echoes[i], len(clauses) == 1)
		if r == failure && stated {
			r = statement // advice, such as "try again later"
		}
		stated = stated || r == statement
		switch {
		case r == filler:
			introduced |= c.cues & (guesses | cites)
			if n := len(parts) - 1; previous == statement && introduced&guesses != 0 && c.Sentence == clauses[i-1].Sentence {
				parts[n].cues |= guesses // "Paris, I believe."
			}
		case r == previous && r != refusal && continues(clauses[i-1], c):
			p := &parts[len(parts)-1]
			p.clauses, p.cues = p.clauses[:len(p.clauses)+1], p.cues|c.cues
		default:
			parts = append(parts, part{r, clauses[i : i+1], c.cues | introduced, previous == refusal && continues(clauses[i-1], c)})
		}
		previous = r
	}
	return slices.DeleteFunc(parts, isBareLeadIn)
}

// continues reports whether a clause goes on with the thought of the one before it.
func continues(before, c clause) bool {
	return before.LeadsIn || before.Sentence == c.Sentence && !c.Contrasts
}

// roleOf returns the role of a clause whose last words, as many as echoed, repeat the question.
func roleOf(q question, c clause, echoed int, alone bool) role {
	switch {
	case echoed == len(c.forms) && (!q.confirmable || c.Asks):
		return filler
	case c.has(fails) && !q.has(literal):
		return failure
	case c.Purpose == answer.Refusing, c.has(declines) && !hidesFigure(q, c):
		return refusal
	case echoed > 0 && (c.Asks || c.has(restates)), c.has(restates) && !c.has(clarifies) && q.overlap(c).added == 0:
		return filler
	case q.smallTalk:
		return statement
	case c.Asks:
		return roleOfQuestion(q, c)
	case c.has(assents):
		if alone && !q.has(open) {
			return statement
		}
		return filler
	case c.has(stalls), c.Purpose == answer.Chatting, c.Purpose == answer.Attributing:
		return filler
	case c.Purpose == answer.Redirecting:
		return referral
	}
	return statement
}

// hidesFigure recognises "I can't say it is more than $5", but not "0 results".
func hidesFigure(q question, c clause) bool {
	return !c.Words[0].Figure && !c.has(cites) && q.overlap(c).figures > 0
}

// roleOfQuestion returns the role of a clause in a question that a reply asks.
func roleOfQuestion(q question, c clause) role {
	switch {
	case c.has(clarifies) && !c.has(stalls) && (c.Purpose != answer.Chatting || !c.has(open)):
		return refusal
	case c.Purpose != answer.Stating, c.has(stalls | open), q.overlap(c).added == 0:
		return filler
	}
	return statement // "Maybe $20?"
}

// isBareLeadIn recognises "Echo:" and "The answer is:" with nothing after them.
func isBareLeadIn(p part) bool {
	const longest = 8 // words
	c := p.clauses[0]
	return p.role == statement && len(p.clauses) == 1 && c.LeadsIn && len(c.Words) <= longest && !c.has(decides) &&
		!slices.ContainsFunc(c.Words, func(w answer.Word) bool { return w.Figure })
}

// isName reports whether a reply is one word, or a few with capitals: "Hello", "I Can't Help Myself".
// Words that only a refusal has, such as "Unknown", are not.
func isName(reply []clause) bool {
	if len(reply) != 1 {
		return false
	}
	c := reply[0]
	if len(c.Words) < 3 {
		return !c.has(declines) && c.Purpose != answer.Refusing && !c.has(assents) && !c.Asks && !c.LeadsIn && c.has(stalls|fails)
	}
	return !slices.ContainsFunc(c.Words, func(w answer.Word) bool { return !w.Capital && len(w.Text) > 3 }) &&
		len(slices.DeleteFunc(slices.Clone(c.Words), func(w answer.Word) bool { return !w.Capital })) > 2
}
