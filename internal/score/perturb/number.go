package perturb

import (
	"slices"
	"strconv"
	"strings"

	"github.com/ragtest/ragtest/internal/base/lazyregexp"
	"github.com/ragtest/ragtest/internal/text/span"
)

var numberWords = strings.Fields(`zero one two three four five six seven eight nine ten eleven twelve thirteen
	fourteen fifteen sixteen seventeen eighteen nineteen twenty`)

var (
	number = lazyregexp.New(`(?i)\b(\d+([.,:]\d+)*|` + strings.Join(numberWords[2:], "|") + `)\b`)
	// "More than 90" is true of whatever "more than 100" is, and "about 97" may be too.
	hedgeBefore = lazyregexp.New(`(?i)(\b(about|around|approx\w*|nearly|almost|roughly|some|circa|ca?|estimated|over|under|above|below|than|` +
		`least|most|within|before|after|since|by|until|exceed\w*|excess of|between|not|etwa|rund|fast|knapp|als|mindestens|` +
		`höchstens|unter|vor|nach|seit|zwischen)\.?|über|[~≈<>≤≥约近过于]|至少|最多)\s*[$€£¥]?$`)
	hedgeAfter = lazyregexp.New(`(?i)^\S*( \S+)? or (more|less|fewer|so|later|earlier|over|under|above|below|older|younger)\b|^(\+|\pL?(多|余|以上|以下|左右|之?前|之?后))`)
	upTo       = lazyregexp.New(`(?i)(up to|bis zu|maximum of) [$€£¥]?$`)
	listMarker = lazyregexp.New(`(^|\n)\s*$`)
)

// ChangeNumber changes a number that the answer takes from the context to one
// that no other part of the case holds.
func ChangeNumber(c Case) (string, bool) {
	known, inContext := c.knownTerms(), number().FindAllString(strings.ToLower(c.Context), -1)
	aside := strings.ToLower(c.aside())
	knownAside, numbersAside := setOf(termsOf(aside)), number().FindAllString(aside, -1)
	for _, m := range number().FindAllStringIndex(c.Answer, -1) {
		s := span.Span{Start: m[0], End: m[1]}
		before, old, after := c.Answer[:s.Start], strings.ToLower(s.Of(c.Answer)), c.Answer[s.End:]
		switch {
		case !slices.Contains(inContext, old),
			hedgeBefore().MatchString(before[max(len(before)-40, 0):]), hedgeAfter().MatchString(after),
			strings.HasSuffix(before, "["), // a citation
			listMarker().MatchString(before) && (strings.HasPrefix(after, ". ") || strings.HasPrefix(after, ") ")):
			continue
		}
		for _, changed := range otherNumbers(old, c.seed()) {
			// Whoever may take up to 20 may take up to 16.
			lowersLimit := upTo().MatchString(before) && numberValue(changed) < numberValue(old)
			if !lowersLimit && !mentions(known, inContext, changed) && !mentions(knownAside, numbersAside, changed) {
				if capitalised(s.Of(c.Answer)) {
					changed = strings.ToUpper(changed[:1]) + changed[1:]
				}
				return replace(c.Answer, s, changed), true
			}
		}
	}
	return "", false
}

// otherNumbers returns numbers that look like old, and are too far from it to be its rounding.
func otherNumbers(old string, seed int) []string {
	var others []string
	if n := slices.Index(numberWords, old); n >= 0 {
		for step := range 4 {
			others = append(others, numberWords[2+(n+step+seed%3)%(len(numberWords)-2)])
		}
		return others
	}
	if hour, rest, ok := strings.Cut(old, ":"); ok { // a time should stay one
		for step := range 4 {
			others = append(others, strconv.Itoa((numberValue(hour)+1+(seed+step)%4)%12+1)+":"+rest)
		}
		return others
	}
	lead := strings.TrimLeft(old, "0.,")
	if lead == "" {
		return []string{old[:len(old)-1] + "7"}
	}
	n, err := strconv.Atoi(old)
	for step := range 4 {
		switch distance := 2 + (seed+step)%4; {
		case err == nil && len(old) == 4 && 1000 < n && n < 2100 && n%100 != 0: // a year
			others = append(others, strconv.Itoa(n-3*distance))
		case err == nil && 12 < n && n <= 31: // may be a day, and should stay one if it can
			others = append(others, strconv.Itoa(n-2*distance), strconv.Itoa(n+2*distance))
		default:
			digit := (int(lead[0]-'1')+distance)%9 + 1
			others = append(others, old[:len(old)-len(lead)]+strconv.Itoa(digit)+lead[1:])
		}
	}
	return others
}

// numberValue orders numbers that are written alike.
func numberValue(n string) int {
	if i := slices.Index(numberWords, n); i >= 0 {
		return i
	}
	v, _ := strconv.Atoi(strings.NewReplacer(",", "", ".", "", ":", "").Replace(n))
	return v
}

// mentions reports whether a number is known, in digits or as a word.
func mentions(known set, numbers []string, n string) bool {
	forms := []string{n}
	if v, err := strconv.Atoi(n); err == nil && v < len(numberWords) {
		forms = append(forms, numberWords[v])
	} else if slices.Contains(numberWords, n) {
		forms = append(forms, strconv.Itoa(numberValue(n)))
	}
	return slices.ContainsFunc(forms, func(form string) bool { return known[term(form)] || slices.Contains(numbers, form) })
}
