package answer

import (
	"slices"
	"strings"
	"unicode"
)

// longestTitle bounds the words in the name of a document.
const longestTitle = 6

// markTitles makes each name of a document, such as "our baggage guide", read as "the manual" does.
func markTitles(text string, ws words, l language) {
	for i := 0; i < len(ws); i++ {
		if !ws[i].is(determiner | citing) {
			continue
		}
		name := ws[i+1:]
		name = name[:countTitle(text, name, l)]
		// "per page" and "per guest table" are rates.
		if len(name) == 0 || name[0].parted || !ws[i].is(determiner) && l == english && !name.has(paper) {
			continue
		}
		for j := range name {
			if name[j].is(paper|surface) || j == len(name)-1 {
				name[j].role = name[j].role&(source|numbered|knowledge|paper) | work
			} else {
				name[j].role = given
			}
		}
		i += len(name)
	}
}

// countTitle counts the words at the start that name a document: a few modifiers, and a noun such as "guide".
func countTitle(text string, ws words, l language) int {
	ws = ws[:min(len(ws), longestTitle)]
	n := 0
	for i, w := range ws {
		if i > 0 && w.parted {
			break
		}
		if w.is(paper|surface) || l == german && w.capital && endsInPaper(w.Of(text)) {
			n = i + 1
		} else if !isModifier(text, ws, i) || n > 0 && (l != english || w.is(saying|holding)) {
			break
		}
	}
	end := n + ws[n:].run(preposition|determiner)
	switch {
	case n == 0 || n == len(ws):
		return n
	case l == spanish || l == french: // "página de envíos", "conditions générales"
	case ws[n-1].Of(text) != "article" || ws[n].Of(text) != "on" && !strings.ContainsAny(text[ws[n-1].End:ws[n].Start], `"“`):
		return n // but "article on exports" goes on
	}
	if end < len(ws) && ws[end].role == 0 && !ws[n:end+1].isParted() {
		return end + 1
	}
	return n
}

func (ws words) isParted() bool {
	return slices.ContainsFunc(ws, func(w word) bool { return w.parted })
}

// isModifier reports whether ws[i] may be part of a title without asserting anything, as "free" and "90-day" would.
func isModifier(text string, ws words, i int) bool {
	w := ws[i]
	switch hyphenated := strings.HasSuffix(text[:w.Start], "-"); {
	case w.is(negation | verb | claiming), w.is(source) && !w.capital:
		return false
	case w.is(figure): // "K4", "Buds 2"
		return i > 0 && ws[i-1].capital && isDigit(text[w.Start]) && !ws[i+1:].opensWith(unit) && !strings.HasPrefix(text[w.End:], "-")
	case w.is(glue | preposition | joiner | contrast):
		return i > 0 && (hyphenated || w.Of(text) == "s" || w.is(and) && ws[i-1].capital && ws[i-1].role == 0)
	}
	return true
}

// endsInPaper recognises a German compound, such as "Pflegeanleitung".
func endsInPaper(noun string) bool {
	const shortest, longest = 5, 16
	for i := max(len(noun)-longest, 1); i <= len(noun)-shortest; i++ {
		if e := known()[noun[i:]]; e != nil && e.roles[german]&(paper|surface) != 0 {
			return true
		}
	}
	return false
}

// withoutTitles removes the brackets at the end of a clause that only name a document.
// follows tells that something was asserted before the sentence.
func withoutTitles(text string, follows bool) string {
	var out strings.Builder
	copied := 0
	for at := 0; at < len(text); at++ {
		if text[at] != '(' && text[at] != '[' || at == 0 && !follows || at > 0 && !strings.ContainsRune(" .])", rune(text[at-1])) {
			continue
		}
		inner, n := enclosed(text[at:])
		if inner == "" || !closesClause(text[at+n:]) {
			continue
		}
		before := strings.TrimRight(text[copied:at], " ")
		if !awaitsValue(before) && (namesDocument(inner, text[at] == '[') || text[at] == '[' && isHeadline(inner, before)) {
			out.WriteString(before)
			copied = at + n
			at = copied - 1
		}
	}
	if copied == 0 {
		return text
	}
	return strings.TrimSpace(out.String() + text[copied:])
}

// awaitsValue reports whether the brackets after this text complete it: "Open [User Guide]", "The tab is [Home cover]".
func awaitsValue(before string) bool {
	last := lastWord(before)
	r := rolesOf(last)
	if e := known().lookUp(last); e != nil && last != "" && e.roles[english] == 0 && IsEnglish(before[max(0, len(before)-longestCitation):]) {
		r = 0
	}
	return endsInColon(before) || strings.HasSuffix(before, ">") || strings.HasSuffix(before, "→") ||
		r&(copula|determiner|preposition|choice|pressing|and|or) != 0 && !strings.HasSuffix(before, "-"+last)
}

// namesDocument recognises "tariff sheet", "see Returns" and `Handbook, "Carers"`. A page or list needs
// a word that cites it, or square brackets, since "(Billing page)" may tell where to click.
func namesDocument(inner string, square bool) bool {
	ws, l := readWords(inner, nil)
	if isRate(inner, ws) {
		return false
	}
	cited := 0
	if ws.opensWith(citing) || ws.opensWith(reason) && ws[1:].opensWith(saying) {
		cited = 1 + ws[1:].run(saying|preposition)
	}
	name := ws[cited:]
	article := name.run(determiner)
	name = name[article:]
	if len(name) == 0 {
		return false
	}
	n := countTitle(inner, name, l)
	if n == 0 {
		return cited > 0 && ws[0].is(referring) && isHeadline(inner[name[0].Start:], "") // "see Returns"
	}
	if rest := name[n:]; len(rest) > 0 && (!rest[0].parted || !isHeadline(inner[rest[0].Start:], "")) {
		return false
	}
	if l == english && !name.has(paper) {
		return square || cited > 0 && (article > 0 || ws[0].is(referring))
	}
	return cited > 0 || n > 1 || name[0].capital // not the "(manual)" of a gearbox
}

// isRate tells "per page" and "per A4 sheet" from "per our guide" and "per company policy".
func isRate(text string, ws words) bool {
	if len(ws) < 2 || ws[0].Of(text) != "per" || ws.has(determiner|numbered) {
		return false
	}
	return len(ws) == 2 && !ws[1].capital || slices.Contains([]string{"page", "sheet", "document", "article", "file"}, ws[len(ws)-1].Of(text))
}

// isHeadline reports whether text reads as the title of a page: "Roles and billing". before is
// its sentence so far, in which one word, or a key to press, is more likely a value.
func isHeadline(text, before string) bool {
	ws, _ := readWords(text, nil)
	if len(ws) == 0 || len(ws) > longestTitle || !ws[0].capital || ws[0].is(glue|yes) && !ws[0].is(determiner) || ws.isParted() ||
		strings.ContainsAny(text, ">→_/@=") || !strings.ContainsFunc(text, unicode.IsLower) {
		return false
	}
	if isAlphanumeric(lastRune(before)) {
		near, _ := readWords(before[max(0, len(before)-longestCitation/5):], nil)
		if near.has(pressing) || !slices.ContainsFunc(ws, func(w word) bool { return !w.capital }) {
			return false // "Tap Menu and then [Sign out]", "It moved [New York]"
		}
	}
	return !slices.ContainsFunc(ws, func(w word) bool {
		form := w.Of(text)
		return w.is(verb|negation|figure|claiming|month|unit|numbered) && !w.is(preposition) && form != "times" || strings.HasSuffix(form, "able") ||
			strings.HasSuffix(form, "ed") && w == ws[len(ws)-1]
	})
}

// withoutGermanSource turns "Laut Anleitung beträgt die Frist 45 Tage" into "Die Frist beträgt 45 Tage",
// as no comma sets the attribution off and the verb must stay second.
func withoutGermanSource(text string, ws words) string {
	from := ws.index(citing)
	if from < 0 || !strings.EqualFold(ws[from].Of(text), "laut") {
		return text
	}
	n := from + 1 + ws[from+1:].run(determiner|given)
	switch {
	case !ws[n:].opensWith(work|source) || len(ws) < n+3 || ws[n+1].parted || ws[n+1].is(determiner) && from > 0:
		return text
	case from > 0:
		return text[:ws[from].Start] + strings.TrimLeft(text[ws[n].End:], " ")
	}
	action, rest := ws[n+1], ws[n+2:]
	if action.capital || action.is(determiner|preposition|figure|joiner) {
		return text
	}
	subject := 0
	if rest[0].is(pronoun) {
		subject = 1
	} else if rest[0].is(determiner) {
		subject = 1 + slices.IndexFunc(rest[:min(len(rest), 3)], func(w word) bool { return w.capital })
	}
	if subject == 0 {
		return "Es " + text[action.Start:]
	}
	end := rest[subject-1].End
	end += max(strings.IndexAny(text[end:], " ,."), 0)
	return capitalise(text[rest[0].Start:end] + " " + action.Of(text) + text[end:])
}
