package terms

import (
	"iter"
	"regexp"
	"strings"
	"unicode/utf8"
)

// SignedName is a name with a sign in it that [Words] leaves out: C#, g++, .NET,
// or two words of max_retry_count or os.path.join.
type SignedName struct {
	First, Sign, Second string // the words are folded, and one may be empty
}

// Distinct reports whether the name means something else than its word: C# is
// not C, whereas count++ is about count.
func (n SignedName) Distinct() bool { return n.First == "" || n.Second == "" && len(n.First) == 1 }

// signs has each sign as it is typed, escaped in Markdown and set in other type.
var signs = [...]struct{ written, sign string }{
	{".", "."}, {"_", "_"}, {`\_`, "_"},
	{"#", "#"}, {`\#`, "#"}, {"♯", "#"}, {"＃", "#"},
	{"++", "++"}, {`\+\+`, "++"}, {"＋＋", "++"},
}

var beginsSign = func() (begins [256]bool) {
	for _, s := range signs {
		begins[s.written[0]] = true
	}
	return begins
}()

// SignedNames yields the names with a sign in text. "A+", "#1", "a++b" and "e.g." are none.
func SignedNames(text string) iter.Seq[SignedName] {
	return func(yield func(SignedName) bool) {
		for i := range len(text) {
			if !beginsSign[text[i]] || strings.HasPrefix(text[i:], ". ") { // most signs only end a sentence
				continue
			}
			for _, s := range signs {
				if s.written[0] == text[i] && strings.HasPrefix(text[i:], s.written) && !namesAround(text[:i], s.sign, text[i+len(s.written):], yield) {
					return
				}
			}
		}
	}
}

// namesAround yields the names that a sign makes with the text on either side,
// and reports whether to go on.
func namesAround(before, sign, after string, yield func(SignedName) bool) bool {
	second := firstWord(after)
	if second == "" && (sign == "." || sign == "_") {
		return true
	}
	first := lastWord(before)
	switch sign {
	case "_":
		return first == "" || yield(SignedName{Fold(first), sign, Fold(second)})
	case ".":
		// ASP.NET is .NET, and example.net is not.
		dotNet := second == "NET" || first == "" && strings.EqualFold(second, "net") && !strings.HasSuffix(before, ".")
		if dotNet && !yield(SignedName{"", sign, "net"}) {
			return false
		}
		abbreviated := utf8.RuneCountInString(first) < 2 || utf8.RuneCountInString(second) < 2
		return abbreviated || !beginsWithLetter(first) || !beginsWithLetter(second) || yield(SignedName{Fold(first), sign, Fold(second)})
	}
	// A version may follow, as in C++17.
	if !beginsWithLetter(first) || beginsWithLetter(second) || strings.HasPrefix(after, sign[:1]) {
		return true
	}
	first = Fold(first)
	return sign == "#" && len(first) > 1 || yield(SignedName{First: first, Sign: sign})
}

func beginsWithLetter(word string) bool {
	r, _ := utf8.DecodeRuneInString(word)
	return classOf(r) == letter
}

func inWord(r rune) bool {
	c := classOf(r)
	return c == letter || c == digit || c == mark
}

func firstWord(text string) string { return text[:len(text)-len(strings.TrimLeftFunc(text, inWord))] }
func lastWord(text string) string  { return text[len(strings.TrimRightFunc(text, inWord)):] }

var spokenPattern = regexp.MustCompile(`(?i)([cf])[\s-]+sharp|([cg])[\s-]+plus[\s-]+plus`)

// SpokenNames yields the names that text spells as they are said: "C sharp", "C plus plus".
func SpokenNames(text string) iter.Seq[SignedName] {
	return func(yield func(SignedName) bool) {
		for _, at := range spokenPattern.FindAllStringSubmatchIndex(text, -1) {
			before, after := text[:at[0]], text[at[1]:]
			if lastWord(before) != "" || firstWord(after) != "" || strings.HasSuffix(before, "°") {
				continue
			}
			name := SignedName{First: Fold(text[at[0] : at[0]+1]), Sign: "#"}
			if at[2] < 0 {
				name.Sign = "++"
			}
			if !yield(name) {
				return
			}
		}
	}
}
