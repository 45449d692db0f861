package answer

import (
	"slices"
	"strings"
	"unicode"
)

// isCourtesy reports whether a clause is all greeting, thanks, offer or the like. It may name
// a topic of one word, or one that said has: "Let me know if you have questions about delivery."
func isCourtesy(text string, clause words, said string) bool {
	const allowed = glue | chat | courtesy | further | assent | aside | source
	n := clause.run(allowed)
	frame, topic := clause[:n], clause[n:]
	switch {
	case !frame.has(courtesy | further):
		// An aside vouches for no other word: "Unfortunately there is a delay."
		return clause.only(assent|aside|joiner) && clause.has(assent|aside)
	case len(topic) == 0:
		return !reportsTrouble(frame) && (frame.has(courtesy) || frame.opensWith(supposing) || !frame.has(copula))
	case topic.has(figure | verb | negation):
		return false
	}
	for n > 0 && frame[n-1].is(determiner) {
		n--
	}
	// "Thanks for" opens a topic, but "ask for" an offer.
	if n < 2 || !frame[n-1].is(about) || frame[n-2].is(verb) || frame[n-1].is(supposing) && !frame[n-2].is(courtesy) {
		return false
	}
	return topic.others(allowed) == 1 || strings.Contains(strings.ToLower(said), strings.ToLower(text[topic[0].Start:topic[len(topic)-1].End]))
}

// reportsTrouble tells "Sorry there is a delay" and "I'm afraid it is" from "Sorry for the delay".
func reportsTrouble(clause words) bool {
	for i := clause.index(courtesy | further); i+2 < len(clause); i++ {
		if clause[i].is(asking) || clause[i].is(further) {
			return false
		}
		if clause[i].is(courtesy) && clause[i+1].is(pronoun) && clause[i+2].is(verb) && !clause[i+3:].has(chat) {
			return true
		}
	}
	return false
}

// announcing is what a lead-in that states nothing is made of.
const announcing = glue | presenting | outline | source | given | citing | aside | assent | courtesy | chat

// isAnnouncement reports whether a clause only says that the answer follows: "Here is what I found".
func isAnnouncement(clause words, leadsIn bool) bool {
	if leadsIn {
		return clause.has(presenting) && clause.only(announcing|numbered|saying)
	}
	return len(clause) > 1 && clause.opensWith(announces) && clause.only(announcing|saying) && !clause[1:].has(copula)
}

// citingWords is what an attribution is made of.
const citingWords = glue | source | work | numbered | locator | given | citing | saying | knowledge

// isAttribution reports whether a clause only says where the answer is from: "according to passage 2".
func isAttribution(clause words) bool {
	if clause.opensWith(checking) {
		return clause[1:].only(citingWords) && clause.has(source|work) && !clause.has(verb)
	}
	if !clause.only(citingWords|presenting|aside) || !clause.has(source|work|numbered|knowledge|presenting) {
		return false
	}
	switch opener := clause[clause.run(joiner|contrast|aside):]; {
	case opener.opensWith(citing):
		// "See page 12" and "From the website" may be the answer.
		return !opener.has(copula) && (opener.has(source) || !opener[0].is(preposition|referring))
	case len(opener) == 1 && opener[0].is(source):
		return opener[0].is(numbered) // "Passage 1: ..."
	case clause.has(saying):
		if i := clause.index(saying); clause[i:].has(verb | negation) {
			return false // "The documents say it is available."
		}
		return clause.has(source) || opener.opensWith(reason) || clause.has(work) && (clause[len(clause)-1].is(saying) || opener.opensWith(saying) && opener[0].is(telling))
	}
	return false
}

// isCitingLeadIn recognises "From the install guide" and "Key points from the policy", which need a colon after them.
func isCitingLeadIn(clause words) bool {
	i := clause.index(citing)
	return i >= 0 && clause[:i].only(announcing) && (i == 0 || clause[:i].has(presenting)) && !clause[i].is(referring) &&
		(clause[i+1:].has(paper) || i > 0 && clause[i+1:].has(work)) && clause[i+1:].only(determiner|given|work|source)
}

// isPointerToTitle recognises the "see the care guide" that may follow a statement.
func isPointerToTitle(text string, clause words) bool {
	return strings.EqualFold(clause[0].Of(text), "see") && clause.has(paper) && clause[1:].only(determiner|given|work)
}

// isAboutSources reports whether a sentence only says that the sources have the answer:
// "The passages provide information about returns", "I found this in the care guide".
func isAboutSources(text string, ws words) bool {
	const longestTopic = 3
	frame := ws[:ws.run(citingWords|holding|knowing|presenting)]
	topic := ws[len(frame):]
	if ws.has(negation|claiming|figure|we) || topic.has(verb|joiner|contrast) || len(topic) > longestTopic ||
		slices.ContainsFunc(frame, func(w word) bool { return strings.EqualFold(w.Of(text), "your") }) {
		return false
	}
	if frame.opensWith(self) {
		return len(topic) == 0 && frame[0].is(presenting) && frame.has(source|work) && !frame.has(verb) && frame[1:].opensWith(pronoun|determiner) && frame.has(preposition)
	}
	i, s := frame.index(knowledge), frame.index(source)
	if i < 0 || s < 0 || frame[:i].has(saying) || s > 0 && !frame[s].is(numbered|given) && !frame[s-1].is(determiner|given) {
		return false
	}
	if s < i {
		return frame[s:i].has(holding) && !frame.has(copula) && (len(topic) == 0 || frame[i+1:].opensWith(about))
	}
	return len(topic) == 0 && frame[i:s].has(citing|preposition) && (frame[s].is(numbered) || frame[:s].has(citing) || frame[s-1].is(given))
}

// countPreamble counts the words that open a clause without being part of its claim, as
// "Passage 2 states that" and "Please note that" do.
func countPreamble(text string, clause words) int {
	const longest = 12
	frame := clause[:clause.run(citingWords|aside|courtesy|knowing|telling|chat)]
	for i, w := range frame[:max(0, min(len(frame), len(clause)-2, longest))] {
		before, next := frame[:i], clause[i+1]
		that := slices.Contains([]string{"that", "que", "qu"}, strings.ToLower(next.Of(text)))
		reports := w.is(saying) && before.has(source|work) && !before.has(copula) && before.only(citingWords|aside)
		switch {
		case that && !clause[i+2].is(verb) && (reports || w.is(aside|courtesy) && before.only(self|copula|aside)):
			return i + 2
		case reports && w.is(telling) && strings.EqualFold(next.Of(text), "to") && !w.is(unsaid) && !clause[i+2].is(determiner): // "The guide says to wait."
			return i + 2
		case reports && (next.is(pronoun) && (w.is(telling) || !next.is(addressee)) || isReported(text, w, clause[i+1:])),
			w.is(source) && before.opensWith(citing) && !before[0].is(preposition) && before[1:].only(determiner|given) && next.is(determiner|pronoun):
			return i + 1
		}
	}
	return 0
}

// isReported reports whether the words after a verb of saying are a statement of their own. Those after
// "shows" or "describes" may be what a page holds, and those in quotation marks its exact words.
func isReported(text string, action word, rest words) bool {
	const shortest = 3
	if len(rest) < shortest || action.End+1 != rest[0].Start || rest.opensWith(asking|preposition|nothing|joiner) {
		return false
	}
	switch strings.ToLower(action.Of(text)) {
	case "says", "say", "states", "state":
		return true
	}
	i := rest.index(verb)
	return i > 0 && !rest[:i].has(asking|pronoun)
}

// countPostscript counts the words that end a clause with an attribution: "as described in passage 3".
func countPostscript(text string, clause words) int {
	const longest = 8
	for i := max(len(clause)-longest, 2); i < len(clause)-1; i++ {
		tail := clause[i:]
		opens := tail[0].is(citing) && !tail[0].is(preposition|referring) || tail[0].is(reason) && tail[1].is(saying)
		if opens && !clause[i-1].is(verb|negation|glue) && tail.only(citingWords) && !isRate(text, tail) &&
			(tail.has(source) || tail.has(work) && tail[0].is(reason) || tail.has(paper) && !isGoverned(clause[i-1].Of(text))) {
			return len(tail)
		}
	}
	return 0
}

// isGoverned reports whether "according to" after this word gives a rule, as in "Fees are calculated according to the policy".
func isGoverned(action string) bool {
	return len(action) > 4 && strings.HasSuffix(action, "ed") || slices.Contains([]string{"set", "paid", "vary", "varies", "differ", "differs"}, action)
}

// isOpenQuestion reports whether a sentence is a short question that takes nothing for granted: "Which model do you have?"
func isOpenQuestion(text string, ws words) bool {
	const longest = 2 // words beyond the frame
	if r := lastRune(text); r != '?' && r != '？' || !ws.opensWith(asking) || ws[0].is(supposing) || strings.EqualFold(ws[0].Of(text), "why") {
		return false
	}
	for _, w := range ws[1:] {
		if w.parted || w.is(figure) || w.capital && !w.is(self) {
			return false
		}
	}
	return ws.has(self|addressee) && ws.others(glue|chat) <= longest
}

// capitalise starts a claim that was cut from a sentence as a sentence, unless its first word is a name such as iPhone.
func capitalise(claim string) string {
	first, _, _ := strings.Cut(claim, " ")
	r := firstRune(first)
	if !unicode.IsLower(r) || strings.ContainsFunc(strings.TrimRight(first, ",.!"), func(r rune) bool { return !unicode.IsLower(r) && r != '\'' && r != '’' }) {
		return claim
	}
	return string(unicode.ToUpper(r)) + claim[len(string(r)):]
}
