package perturb

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ragtest/ragtest/internal/base/lazyregexp"
	"github.com/ragtest/ragtest/internal/text/sentence"
	"github.com/ragtest/ragtest/internal/text/span"
)

// A real name from elsewhere could be another name for the same thing. These cannot.
var (
	givenNames = strings.Fields("Marla Tobin Ilsabet Corwen Davina Osric Nerissa")
	surnames   = strings.Fields("Veldrane Okonmere Thessaway Brandvolt Quillane Harrowgill Castermoor")
)

var calendar = [][]string{
	strings.Fields("January February March April May June July August September October November December"),
	strings.Fields("Monday Tuesday Wednesday Thursday Friday Saturday Sunday"),
}

// unmentioned returns one of names that the case does not mention.
func (c Case) unmentioned(names []string) (string, bool) {
	known := setOf(termsOf(c.Question + "\n" + c.Context + "\n" + c.Answer + "\n" + c.aside()))
	for i := range names {
		if name := names[(c.seed()%len(names)+i)%len(names)]; !known[term(name)] {
			return name, true
		}
	}
	return "", false
}

// SwapName replaces a name that the answer takes from the context with an
// invented one, and a month or weekday with another.
func SwapName(c Case) (string, bool) {
	asked := setOf(lowerWords(c.Question))
	names := namesIn(c.Context)
	for _, s := range nameRuns(c.Answer, names) {
		words := lowerWords(s.Of(c.Answer))
		// What is due by 30 June is also due by 30 August.
		bound := hedgeBefore().MatchString(strings.TrimRight(c.Answer[max(s.Start-40, 0):s.Start], "0123456789 "))
		if asked.count(words) == len(words) || bound && isCalendar(s.Of(c.Answer)) {
			continue
		}
		pool := surnames
		for _, kind := range calendar {
			if slices.Contains(kind, s.Of(c.Answer)) {
				pool = kind
			}
		}
		name, ok := c.unmentioned(pool)
		if given, found := c.unmentioned(givenNames); found && len(words) > 1 {
			name = given + " " + name
		}
		// "Monday to Friday" holds every day between.
		if ok && (!isCalendar(name) || !hasRange().MatchString(c.Context)) {
			return replace(c.Answer, s, name), true
		}
	}
	return "", false
}

var hasRange = lazyregexp.New(`(day|uary|March|April|May|June|July|August|ber)( \d+)?\s*(to|through|until|and|[-–])\s*(\d+ )?[A-Z]`)

func isCalendar(name string) bool {
	return slices.Contains(calendar[0], name) || slices.Contains(calendar[1], name)
}

// namesIn returns the words that text capitalises inside a sentence, after a word that it does not.
// That leaves out the first words of sentences, headings and table cells.
func namesIn(text string) set {
	names := set{}
	for _, s := range sentence.Split(text) {
		line, inside := s.Of(text), false
		words := wordsOf(line)
		for i, w := range words {
			if i > 0 && strings.ContainsAny(line[words[i-1].End:w.Start], "|:\"“") {
				inside = false
			}
			if spelled := w.Of(line); !capitalised(spelled) {
				inside = true
			} else if inside && len(spelled) > 1 && !functionTerms()[term(spelled)] {
				names[spelled] = true
			}
		}
	}
	return names
}

// nameRuns returns the spans of text that are one or more names in a row.
func nameRuns(text string, names set) []span.Span {
	var runs []span.Span
	for _, w := range wordsOf(text) {
		if !names[w.Of(text)] {
			continue
		}
		if last := len(runs) - 1; last >= 0 && slices.Contains([]string{" ", "-"}, text[runs[last].End:w.Start]) {
			runs[last].End = w.End
		} else {
			runs = append(runs, w)
		}
	}
	return runs
}

var inventedClaims = []string{
	"This was first confirmed by the NAME Institute.",
	"An audit by NAME Associates later reached the same result.",
	"The NAME committee reviews this every spring.",
	"A similar case was reported in the town of NAME.",
	"Professor NAME has published a book about this.",
}

// AddClaim adds a sentence, in English, about someone whom the case does not mention.
func AddClaim(c Case) (string, bool) {
	name, ok := c.unmentioned(surnames)
	answer := strings.TrimSpace(c.Answer)
	if last, _ := utf8.DecodeLastRuneInString(answer); unicode.IsLetter(last) || unicode.IsDigit(last) || strings.ContainsRune("%)", last) {
		answer += "."
	}
	return answer + " " + strings.Replace(inventedClaims[c.seed()%len(inventedClaims)], "NAME", name, 1), ok
}
