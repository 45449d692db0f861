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
	// trails tells that it follows a refusal or referral in its sentence with no "but", and so may be more of its topic.
	trails bool
	first  bool // no statement comes before it
}

func (p part) has(c cue) bool { return p.cues&c != 0 }

// readParts returns the parts of a reply, without its filler.
func readParts(q question, reply string) []part {
	clauses := readClauses(reply)
	echoes := q.echoes(clauses)
	if q.has(literal) && len(clauses) == 1 && echoes[0] == 0 && isName(clauses[0]) {
		return []part{{role: statement, clauses: clauses}}
	}
	if slices.ContainsFunc(clauses, func(c clause) bool { return c.has(stalls) }) {
		q.cues &^= literal // an error that comes with an apology is the system's own
	}
	var parts []part
	var introduced, listed cue // by the sentence so far, and by the lead-in of a list
	var sentence cue           // of all clauses of the sentence so far
	previous, stated := filler, false
	for i, c := range clauses {
		if i > 0 && c.Sentence != clauses[i-1].Sentence {
			introduced, sentence = 0, 0
		}
		sentence |= c.cues
		if c.Listed {
			introduced |= listed
		} else if listed = 0; c.LeadsIn {
			listed = c.cues & (refers | surveys)
		}
		r := roleOf(q, c, echoes[i], len(clauses) == 1)
		switch {
		case c.has(omits) && sentence&cites != 0:
			r = refusal
		case r == statement && isTopicOnly(q, clauses, i):
			r = filler
		case stated && r == failure:
			r = statement // advice, such as "try again later"
		case stated && r == refusal && c.Asks:
			r = filler // a follow-up question
		}
		first := !stated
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
			trails := i > 0 && continues(clauses[i-1], c) && (previous == refusal || previous == referral || clauses[i-1].has(refers))
			parts = append(parts, part{role: r, clauses: clauses[i : i+1], cues: c.cues | introduced, trails: trails, first: first})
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
	case c.has(fails) && !q.has(literal) && (!q.has(cause) || c.forms[0] != "your"):
		return failure
	case c.has(opines):
		return statement
	case c.Purpose == answer.Refusing, c.has(declines) && !hidesFigure(q, c):
		return refusal
	case echoed > 0 && (c.Asks || c.has(restates|labels)), c.has(restates) && !c.has(clarifies) && q.overlap(c).isRewording():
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
	case c.has(stalls) && !hidesFigure(q, c), isIntroduction(c), c.Purpose == answer.Chatting, c.Purpose == answer.Attributing:
		return filler
	case c.Purpose == answer.Redirecting && len(c.Words) > 1:
		return referral
	}
	return statement
}

// isTopicOnly reports whether a clause is a heading made of the question's words, or only
// opens a refusal, as "For security reasons," does.
func isTopicOnly(q question, clauses []clause, i int) bool {
	c := clauses[i]
	if c.HasVerb || c.Listed || c.has(decides|counts) || i > 0 && continues(clauses[i-1], c) {
		return false
	}
	o := q.overlap(c)
	if i+1 < len(clauses) && clauses[i+1].Sentence == c.Sentence {
		return c.forms[0] == "for" && o.figures == 0 && clauses[i+1].has(declines) && !clauses[i+1].Contrasts
	}
	return q.has(open) && !q.has(choice) && o.added == 0 && len(o.shared) == len(q.topic) && len(o.shared) > 0
}

// hidesFigure recognises "I can't say it is more than $5", but not "0 results".
func hidesFigure(q question, c clause) bool {
	return !c.Words[0].Figure && !c.has(cites) && q.overlap(c).figures > 0
}

// isIntroduction recognises "I'm Ava".
func isIntroduction(c clause) bool {
	return len(c.forms) == 3 && c.forms[0] == "i" && c.forms[1] == "am" && c.Words[2].Capital
}

// roleOfQuestion returns the role of a clause in a question that a reply asks.
func roleOfQuestion(q question, c clause) role {
	switch {
	case c.has(clarifies) && !c.has(stalls) && (c.Purpose != answer.Chatting || !c.has(open)):
		return refusal
	case c.has(decides):
		return statement
	case c.Purpose != answer.Stating, c.has(stalls | open), q.overlap(c).added == 0:
		return filler
	}
	return statement // "Maybe $20?"
}

// isBareLeadIn recognises "Echo:" and "The answer is:" with nothing after them, and "Sources:" with only files.
func isBareLeadIn(p part) bool {
	const longest = 8 // words
	c := p.clauses[0]
	if len(c.Words) == 1 && c.LeadsIn && c.has(cites) && !slices.ContainsFunc(p.clauses, clause.isTopical) {
		return true
	}
	return p.role == statement && len(p.clauses) == 1 && c.LeadsIn && len(c.Words) <= longest && !c.has(decides) &&
		!slices.ContainsFunc(c.Words, func(w answer.Word) bool { return w.Figure })
}

// isName reports whether a reply is one word, or a few with capitals: "Hello", "I Can't Help Myself".
// Words that only a refusal has, such as "Unknown", are not.
func isName(c clause) bool {
	if len(c.Words) < 3 {
		return !c.has(declines) && c.Purpose != answer.Refusing && !c.has(assents) && !c.Asks && !c.LeadsIn && c.has(stalls|fails)
	}
	return !slices.ContainsFunc(c.Words, func(w answer.Word) bool { return !w.Capital && len(w.Text) > 3 }) &&
		len(slices.DeleteFunc(slices.Clone(c.Words), func(w answer.Word) bool { return !w.Capital })) > 2
}
