package mdblock

import (
	"regexp"
	"strings"
)

// Position is where text stands on its line.
type Position uint8

// The positions of plain text, a superscript and a subscript.
const (
	OnBaseline Position = iota
	Raised
	Lowered
)

// Joint returns what goes between two texts that touch, so that they do not
// read as one number: 10^6, 101_2, and 10^6 5.
func Joint(before string, from Position, text string, to Position) string {
	if from == to || before == "" || text == "" {
		return ""
	}
	afterDigit := isDigit(before[len(before)-1])
	switch {
	case afterDigit && isDigit(text[0]):
		return [...]string{OnBaseline: " ", Raised: "^", Lowered: "_"}[to]
	case to != Raised:
		return ""
	case afterDigit && (text[0] == '-' || strings.HasPrefix(text, "−")),
		isDigit(text[0]) && beforeDecimals.MatchString(tail(before)) && !IsCents(before, text):
		return "^"
	}
	return ""
}

var (
	beforeDecimals = regexp.MustCompile(`\d[.,]$`)
	beforeCents    = regexp.MustCompile(`\p{Sc} ?[\d,.]*\d[.,]$`)
)

// IsCents reports whether raised digits are the 99 of $19.99, which are meant to run on.
func IsCents(before, digits string) bool {
	return len(digits) == 2 && beforeCents.MatchString(tail(before))
}

// tail is as much of a text's end as decides on a joint.
func tail(text string) string { return text[max(len(text)-32, 0):] }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
