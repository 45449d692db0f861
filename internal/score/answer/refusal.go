package answer

// framing is what may stand around the negation of a refusal without being its topic.
const framing = glue | self | we | source | work | given | citing | aside | courtesy | chat | knowing | telling | holding | knowledge | access | negation | further

// isRefusal recognises "I cannot tell", "the passages do not say", "there is no information"
// and "it is not stated", but not "we do not provide refunds" or "no data is stored".
func isRefusal(clause words) bool {
	if i := clause.index(unknown | lacking | scope); i >= 0 && pleadsIgnorance(clause, i) {
		return true
	}
	n := clause.index(negation)
	return n >= 0 && deniesKnowing(clause, n)
}

// pleadsIgnorance decides on a refusal without a negation, whose key word is at i.
func pleadsIgnorance(clause words, i int) bool {
	before, after := clause[:i], clause[i+1:]
	switch w := clause[i]; {
	case before.has(negation), before.opensWith(copula): // "Its origin, sadly, is unknown."
		return false
	case w.is(scope):
		return after.only(framing) && (before.only(framing) || after.has(self|source) || before.has(chat))
	case w.is(lacking):
		return before.only(framing) && (before.has(source|knowledge) && opensTopic(after) || after.opensWith(source|knowledge) && opensTopic(after[1:]))
	}
	return before.only(framing) && (after.only(framing) || after[:after.run(framing)].has(asking|source|about))
}

// deniesKnowing decides on a clause whose first negation is at n.
func deniesKnowing(clause words, n int) bool {
	before, after := clause[:n], clause[n+1:]
	governed := after[:after.run(framing)] // up to the topic
	if that := governed.index(asking); that >= 0 {
		governed = governed[:that]
	}
	verbs := governed
	if clause[n].is(loose) {
		verbs = clause
	} else if clause[n].is(nothing) {
		verbs = clause[:n+1+len(governed)]
	}
	if !before.only(framing) {
		// The topic comes first: "The fee is not mentioned in the passages."
		return verbs.has(telling|knowing|holding) && governed.has(source) || len(after) > 0 && after.only(unsaid|given) && after.has(unsaid) ||
			clause[n].is(loose) && (clause.has(self|source) && verbs.has(knowing|unsaid) || clause.has(self|source) && governed.has(knowledge))
	}
	if i := before.index(source | work); i >= 0 && before[i:].has(saying) && !before.has(citing) && !clause[n].is(nothing|loose) && !governed.has(knowledge) {
		return false // "The document says it is not covered."
	}
	if before.opensWith(and) && before[1:].only(verb) && len(before) > 1 && !governed.has(source|knowledge) {
		return false // "She left and does not know why."
	}
	noTopic := after.only(framing)
	bot := before.has(self) || governed.opensWith(self)
	switch {
	case lacksKnowledge(before, after) || clause[n].is(loose) && clause[len(clause)-1].is(knowledge) && (before.has(self|source) || after.opensWith(about)):
		return true
	case bot:
		return verbs.has(knowing|telling) || verbs.has(holding) && (governed.has(access|source) || noTopic) || before.has(holding) && governed.has(access)
	case before.has(we):
		return verbs.has(knowing) && (noTopic || after[len(governed)].is(asking)) || verbs.has(knowing|telling) && clause.has(source)
	case governed.has(source) || isSubject(before, source):
		return verbs.has(knowing|telling) || verbs.has(holding) && (governed.has(source) || !before.has(copula)) || noTopic && governed.has(source)
	case isSubject(before, work):
		return verbs.has(saying)
	case before.has(pronoun) && !before.has(copula) && !governed.opensWith(copula):
		return noTopic && verbs.has(saying) // "It does not say", but not "it does not help"
	}
	// No one is named: "Unable to answer", "It is not clear whether", "Not mentioned".
	order := len(before) > 0 && before.only(verb|aside) && !before.has(copula) && !governed.has(self) // "Do not tell anyone."
	return !order && (verbs.has(unsaid) || verbs.has(knowing|telling) && (noTopic || after[len(governed)].is(asking) || len(before) == 0 && !clause[n].is(yes)))
}

// isSubject reports whether a source or work does what a clause denies, and is not just cited for it.
func isSubject(before words, r role) bool {
	i := before.index(r)
	return i >= 0 && !(before[:i].has(citing) && before[i+1:].has(pronoun))
}

// lacksKnowledge recognises "no information about", and "the answer is not available".
func lacksKnowledge(before, after words) bool {
	if before.has(knowledge) && after.only(framing) && after.has(holding|knowing|given) {
		return !before.has(we)
	}
	if before.has(pronoun) && !before.has(self|we|source|copula) && after.has(holding) {
		return false // "You do not have to give details", "It does not include data"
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
	case opener.is(contrast):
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
	return clause.only(allowed) && !clause.has(numbered) && (clause.has(referring) || !clause.has(verb) && clause.has(chat|desk) && clause.opensWith(joiner|preposition))
}
