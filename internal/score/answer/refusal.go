package answer

import (
	"slices"
	"strings"
)

// framing is what may stand around the negation of a refusal without being its topic.
const framing = glue | self | we | source | work | given | citing | aside | courtesy | chat | knowing | telling | holding | knowledge | access | negation | further

// isRefusal recognises "I cannot tell", "the passages do not say", "there is no information"
// and "it is not stated", but not "we do not provide refunds" or "no data is stored".
func isRefusal(text string, clause words) bool {
	if i := clause.index(unknown | lacking | scope); i >= 0 && pleadsIgnorance(clause, i) {
		return true
	}
	n := clause.index(negation)
	return n >= 0 && readDenial(clause, n).deniesKnowing() && (clause[n].is(loose) || !hidesStatement(text, clause[n+1:]))
}

// isSilence recognises "but it does not mention dogs", which is a refusal if "it" is a source.
func isSilence(clause words) bool {
	n := clause.index(negation)
	if n < 0 || !clause[:n].has(pronoun) || !clause[:n].only(glue) || clause[:n].has(copula|we|addressee) {
		return false
	}
	after := clause[n+1:]
	return after.opensWith(saying) && after[0].is(telling) && !after.has(verb|figure)
}

// hidesStatement reports whether the topic of a refusal has a verb that no "whether" or
// "that" introduces, as in "I can't tell you the price is $5".
func hidesStatement(text string, after words) bool {
	frame := after.run(framing)
	i := after[frame:].index(verb)
	return i >= 0 && !after[frame+max(i-1, 0)].is(self) && !slices.ContainsFunc(after[:frame+i], func(w word) bool {
		return w.is(asking|about) || strings.EqualFold(w.Of(text), "that")
	})
}

// pleadsIgnorance decides on a refusal without a negation, whose key word is at i.
func pleadsIgnorance(clause words, i int) bool {
	before, after := clause[:i], clause[i+1:]
	switch w := clause[i]; {
	case before.has(negation), before.opensWith(copula): // "Its origin, sadly, is unknown."
		return false
	case w.is(scope):
		if before.has(self) && before.only(framing) {
			return true // "I can only answer questions about ..."
		}
		return after.only(framing) && (before.only(framing) || after.has(self|source) || before.has(chat))
	case w.is(lacking):
		return before.only(framing) && (before.has(source|knowledge) && opensTopic(after) || after.opensWith(source|knowledge) && opensTopic(after[1:]))
	}
	return before.only(framing) && (after.only(framing) || after[:after.run(framing)].has(asking|source|about))
}

// denial is a clause, seen from its first negation.
type denial struct {
	clause, before, after words
	negation              word
	governed              words // what follows the negation, up to the topic
	verbs                 words // where the verb that it denies may be
}

func readDenial(clause words, n int) denial {
	d := denial{clause: clause, before: clause[:n], negation: clause[n], after: clause[n+1:]}
	d.governed = d.after[:d.after.run(framing)]
	if i := d.governed.index(asking); i >= 0 {
		d.governed = d.governed[:i]
	}
	switch {
	case d.negation.is(loose):
		d.verbs = clause
	case d.negation.is(nothing):
		d.verbs = clause[:n+1+len(d.governed)]
	default:
		d.verbs = d.governed
	}
	return d
}

// deniesKnowing goes by who is said not to know: the bot, the business, a source, or no one.
func (d denial) deniesKnowing() bool {
	before, governed, verbs := d.before, d.governed, d.verbs
	noTopic := d.after.only(framing)
	asks := noTopic || d.after[len(governed)].is(asking)
	switch {
	case !before.only(framing):
		return d.deniesOfTopic()
	case d.isAnothersDenial():
		return false
	case d.lacksKnowledge():
		return true
	case before.has(self) || governed.has(self) && (governed[0].is(self) || noTopic):
		return verbs.has(knowing|telling) || verbs.has(holding) && (governed.has(source) || noTopic) ||
			verbs.has(access) && (d.clause.has(holding) || d.negation.is(loose))
	case governed.has(source) || isSubject(before, source):
		return verbs.has(knowing|telling) || verbs.has(holding) && (governed.has(source) || !before.has(copula)) || noTopic && governed.has(source)
	case before.has(we):
		return verbs.has(knowing) && asks
	case isSubject(before, work):
		return verbs.has(saying) && verbs.has(telling) // not "The page does not show prices."
	case before.has(source):
		return verbs.has(knowing | telling) // "Based on the context it is not possible to say"
	case before.has(pronoun) && !before.has(copula) && !governed.opensWith(copula):
		return noTopic && verbs.has(saying) // "It does not say", but not "it does not help"
	case len(before) > 0 && before.only(verb|aside) && !before.has(copula):
		return false // "Do not tell anyone."
	}
	// "Unable to answer", "It is not clear whether", "Not mentioned"
	return verbs.has(unsaid) || verbs.has(knowing|telling) && (asks || len(before) == 0 && !d.negation.is(yes))
}

// deniesOfTopic decides on a clause whose topic comes first: "The fee is not mentioned in the passages."
func (d denial) deniesOfTopic() bool {
	if d.negation.is(loose) {
		return d.clause.has(self|source) && (d.verbs.has(knowing|unsaid) || d.governed.has(knowledge)) || d.after.has(unsaid) && d.after.only(unsaid|given)
	}
	if i := d.before.index(verb); i >= 0 && !d.before[i:].only(verb|given|aside) {
		return false // "The timeout is 30 if not specified."
	}
	return d.verbs.has(telling|knowing|holding) && d.governed.has(source) || d.after.has(unsaid) && d.after.only(unsaid|given)
}

// isAnothersDenial reports whether the negation is part of a fact, though its words are those of a refusal.
func (d denial) isAnothersDenial() bool {
	before := d.before
	if i := before.index(source | work); i >= 0 && before[i:].has(saying) && !before.has(citing) {
		return !d.negation.is(loose) && (!d.negation.is(nothing) || d.after.opensWith(verb)) && !d.governed.has(knowledge) // "The document says it is not covered."
	}
	return before.has(addressee) && !before.has(self|source) || // "You do not need to provide documents."
		len(before) > 1 && before[0].is(and) && before[1:].only(verb) && !d.governed.has(source|knowledge) // "She left and does not know why."
}

// isSubject reports whether a source or work does what a clause denies, and is not just cited for it.
func isSubject(before words, r role) bool {
	i := before.index(r)
	return i >= 0 && !before[:i].has(citing)
}

// lacksKnowledge recognises "no information about", and "the answer is not available".
func (d denial) lacksKnowledge() bool {
	before, after := d.before, d.after
	gives := slices.ContainsFunc(d.governed, func(w word) bool { return w.is(holding) && !w.is(verb|given) })
	switch {
	case before.has(knowledge) && !before.has(we) && after.only(framing) && after.has(holding|knowing|given):
		return true
	case gives && before.has(pronoun) && !before.has(self|source|copula):
		return false // "We do not provide details of other customers."
	case d.negation.is(loose) && d.clause[len(d.clause)-1].is(knowledge) && (before.has(self) || isSubject(before, source) || after.opensWith(about)):
		return true // Chinese ends with the noun
	}
	i := after.run(glue | given | holding | knowing | negation)
	for i > 0 && after[i-1].is(knowledge) {
		i--
	}
	return after[i:].opensWith(knowledge|further) && opensTopic(after[i+1:])
}

// opensTopic reports whether the words after "no information" say only what it would be about.
func opensTopic(ws words) bool {
	frame := ws[:ws.run(framing)]
	return len(frame) == len(ws) || frame.has(about|asking|source|knowing|telling) || ws.has(source) && !ws.has(verb)
}

// continuesRefusal reports whether a clause only adds to the topic of the refusal before it,
// as "or its price" does. inList tells that a later clause of the sentence starts with "or" or "and".
func continuesRefusal(clause words, inList bool) bool {
	const longestItem = 2 // words, so that "and dogs travel free" is a claim
	opener, rest := clause[0], clause[1:]
	switch {
	case opener.is(contrast), rest.opensWith(contrast), opener.parted && rest.opensWith(figure): // "or maybe 12"
		return false
	case opener.is(asking):
		return !rest.opensWith(verb) && !opener.is(supposing) // not "which is $5"
	case opener.is(and|or) && rest.opensWith(asking), opener.is(or) && rest.only(negation):
		return true
	case clause.has(verb | negation):
		return false
	case opener.is(or):
		return true
	}
	return (opener.is(and) || inList) && !clause.has(figure) && clause.others(framing) <= longestItem
}

// isReferral reports whether a clause only sends the reader elsewhere: "Please contact the front desk."
func isReferral(clause words) bool {
	const allowed = glue | chat | courtesy | aside | further | source | work | given | referring | contacting | desk | knowledge
	if i := clause.index(contacting); i >= 0 && clause[:i].only(allowed) {
		whom := clause[i+1:]
		whom = whom[whom.run(determiner):]
		for n := 0; n < 2 && len(whom) > 0 && whom[0].role == 0; n++ {
			whom = whom[1:]
		}
		return whom.only(allowed)
	}
	return clause.only(allowed|numbered) && (clause.has(referring) || !clause.has(verb) && clause.has(chat|desk) && clause.opensWith(joiner|preposition))
}
