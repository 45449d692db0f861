package answer

import (
	"strings"
	"unicode"
)

// isCourtesy reports whether a clause is all greeting, thanks, offer or the like. It may name
// a topic of one word, or one that said has: "Let me know if you have questions about delivery."
func isCourtesy(text string, clause words, said string) bool {
	const allowed = glue | chat | courtesy | further | assent | aside
	n := clause.run(allowed)
	frame, topic := clause[:n], clause[n:]
	switch {
	case len(topic) == 0:
		// An aside vouches for no other word: "Unfortunately there is a delay."
		return frame.has(courtesy|further) && !reportsTrouble(frame) || frame.only(assent|aside|joiner) && frame.has(assent|aside) ||
			frame[0].is(aside) && frame[0].Len() > len("as an ai")-1 && strings.Contains(frame[0].Of(text), " ") && frame[1:].only(chat)
	case !frame.has(courtesy|further) || topic.has(figure|verb|negation):
		return false
	}
	for n > 0 && frame[n-1].is(determiner) {
		n--
	}
	if n < 2 || !frame[n-1].is(about) || !frame[n-2].is(chat|further|courtesy|glue) || frame[n-2].is(verb) {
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
	if !clause.has(presenting) {
		return false
	}
	if leadsIn {
		return clause.only(announcing | numbered)
	}
	return clause.only(announcing) && len(clause) > 1 && clause[0].is(presenting) && clause[0].Len() > 4 && !clause[1:].has(copula)
}

// citingWords is what an attribution is made of.
const citingWords = glue | source | work | numbered | locator | given | citing | saying | knowledge

// isAttribution reports whether a clause only says where the answer is from: "according to passage 2".
func isAttribution(clause words) bool {
	if !clause.only(citingWords|presenting|aside) || !clause.has(source|work|numbered|knowledge|presenting) {
		return false
	}
	opener := clause[clause.run(joiner|contrast|aside):]
	switch {
	case opener.opensWith(citing):
		return !opener.has(copula) && (opener.has(source) || !opener[0].is(preposition) && opener[0].Len() > len("see") || opener[0].is(citing) && opener.has(work) && len(opener) > 2 && !opener.has(numbered) && !opener[0].is(preposition))
	case len(opener) == 1 && opener[0].is(source):
		return opener[0].is(numbered) // "Passage 1: ..."
	case clause.has(saying):
		return clause.has(source) || opener.opensWith(reason) || clause[len(clause)-1].is(saying) && clause.has(work)
	}
	return false
}

// countPreamble counts the words that open a clause without being part of its claim, as
// "Passage 2 states that" and "Please note that" do.
func countPreamble(text string, clause words) int {
	frame := clause[:clause.run(citingWords|aside|courtesy|knowing|telling|chat)]
	for i, w := range frame[:min(len(frame), len(clause)-2+1, 12)] {
		if i+2 >= len(clause) {
			break
		}
		that := strings.EqualFold(clause[i+1].Of(text), "that")
		switch before := frame[:i]; {
		case w.is(saying) && before.has(source|work) && !before.has(copula) && before.only(citingWords|aside):
			if that {
				return i + 2
			}
			if clause[i+1].is(pronoun) {
				return i + 1
			}
		case that && w.is(aside|courtesy) && before.only(self|copula|aside) && !clause[i+2].is(verb):
			return i + 2
		case w.is(source) && before.opensWith(citing) && !before[0].is(preposition) && before[1:].only(determiner|given) && clause[i+1].is(determiner|pronoun):
			return i + 1
		}
	}
	return 0
}

// countPostscript counts the words that end a clause with an attribution: "as described in passage 3".
func countPostscript(clause words) int {
	const longest = 8
	for i := max(len(clause)-longest, 2); i < len(clause)-1; i++ {
		tail := clause[i:]
		if (tail[0].is(citing) && !tail[0].is(preposition) && tail[0].Len() > len("see") || tail[0].is(reason) && tail[1].is(saying)) &&
			!clause[i-1].is(verb|negation|glue) && tail.has(source) && tail.only(citingWords) {
			return len(tail)
		}
	}
	return 0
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
	return ws.others(glue|chat) <= longest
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
