package strategies_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ragtest/ragtest/strategies"
)

var wordCount = tokenizerFunc(func(text string) (int, error) { return len(strings.Fields(text)), nil })

func TestWhereCutsFall(t *testing.T) {
	type (
		fixed     = strategies.Fixed
		recursive = strategies.Recursive
		sentence  = strategies.Sentence
	)
	for _, c := range []struct {
		why     string
		chunker strategies.Chunker
		text    string
		want    []string
	}{
		{"windows keep their whitespace", fixed{Size: 4}, "ab cd\nef g", []string{"ab c", "d\nef", " g"}},
		{"but skip a long run of it", fixed{Size: 6}, "Top.       End.", []string{"Top.  ", "End."}},
		{"an overlap shrinks to let a cluster in", fixed{Size: 4, Overlap: 3}, "abcde\u0301", []string{"abcd", "cde\u0301"}},
		{"only a cluster over the size is cut", fixed{Size: 2}, "ae\u0301\u0302🇳🇴", []string{"a", "e\u0301", "\u0302", "🇳🇴"}},
		{"token windows end where tokens do", strategies.Token{Size: 2}, "The boat sails at six", []string{"The boat", " sails at", " six"}},
		{"and overlap by tokens", strategies.Token{Size: 3, Overlap: 1}, "The boat sails at six", []string{"The boat sails", " sails at six"}},
		{"no overlap is none, even of what counts as nothing", fixed{Size: 2, Tokenizer: wordCount}, "a b c d", []string{"a b ", "c d"}},

		{"a text of exactly the size is whole", recursive{Size: 9}, " Boats go.\n", []string{"Boats go."}},
		{"paragraphs are packed", recursive{Size: 10}, "One.\n\nTwo.\n\nThree.", []string{"One.\n\nTwo.", "Three."}},
		{"a paragraph that fits is not cut to fill a chunk", recursive{Size: 24}, "Hi.\n\nIt rains. We stay home.", []string{"Hi.", "It rains. We stay home."}},
		{"a title joins a paragraph that must be cut anyway", recursive{Size: 30}, "Rain\n\nIt rains all day. We stay home and read.", []string{"Rain\n\nIt rains all day.", "We stay home and read."}},
		{"a heading goes with what follows it", recursive{Size: 24}, "We go.\n\n## Rain\n\nIt rains a lot.", []string{"We go.", "## Rain\n\nIt rains a lot."}},
		{"unless it would be left alone", recursive{Size: 20}, "We go.\n\n## Rain\n\nIt rains a lot.", []string{"We go.\n\n## Rain", "It rains a lot."}},
		{"a wrapped line is no boundary", recursive{Size: 36}, "Boats sail at six. They come\nback before dark.", []string{"Boats sail at six.", "They come\nback before dark."}},
		{"a record's line is one", recursive{Size: 30}, "north. fare 4.75\nsouth. fare 6.20", []string{"north. fare 4.75", "south. fare 6.20"}},
		{"clauses come before words", recursive{Size: 24}, "If it rains, we stay at home", []string{"If it rains,", "we stay at home"}},
		{"no scrap is left over", recursive{Size: 30}, "Aa bb. Cc dd. Ee ff. Gg hh. Ii.", []string{"Aa bb. Cc dd. Ee ff.", "Gg hh. Ii."}},
		{"Chinese clauses", recursive{Size: 10}, "渡轮七点出发，然后开往北岛", []string{"渡轮七点出发，", "然后开往北岛"}},
		{"Arabic clauses", recursive{Size: 20}, "تغادر العبارة، ثم تعود مساء", []string{"تغادر العبارة،", "ثم تعود مساء"}},
		{"Hindi sentences", recursive{Size: 20}, "नौका चली। हम घर पर रहे।", []string{"नौका चली।", "हम घर पर रहे।"}},
		{"a Thai vowel stays with its consonant", recursive{Size: 7}, "ตอนสายเรา", []string{"ตอนสาย", "เรา"}},
		{"a URL is cut at a slash", recursive{Size: 16}, "example.com/timetables", []string{"example.com/", "timetables"}},
		{"an overlap begins at a word", recursive{Size: 16, Overlap: 7}, "red amber green blue violet", []string{"red amber green", "green blue", "blue violet"}},
		{"and shrinks to keep a paragraph whole", recursive{Size: 24, Overlap: 14}, "We go at six.\n\nIt rains all day.", []string{"We go at six.", "six.\n\nIt rains all day."}},

		{"a separator stays behind", recursive{Size: 8, Separators: []string{"|"}}, "a b|c d e|f g", []string{"a b|", "c d e|", "f g"}},
		{"separators go in order", recursive{Size: 8, Separators: []string{";", ","}}, "a,b;c,d,e,f,g,h,i", []string{"a,b;", "c,d,e,f,", "g,h,i"}},
		{"one that begins a line opens a chunk, CRLF or not", recursive{Size: 24, Separators: []string{"\n\nfunc "}}, "func a()\r\n\r\nfunc b()\r\n\r\nvar c", []string{"func a()", "func b()\r\n\r\nvar c"}},
		{"the usual boundaries follow them", recursive{Size: 8, Separators: []string{"|"}}, "amber green", []string{"amber", "green"}},
		{"unless the last is empty", recursive{Size: 8, Separators: []string{"|", ""}}, "amber greenish", []string{"amber gr", "eenish"}},

		{"sentences are packed across paragraphs", sentence{Size: 16}, "We go.\n\nIt is. They stay.", []string{"We go.\n\nIt is.", "They stay."}},
		{"a hard-wrapped sentence is whole", sentence{Size: 40}, "We go. The ferry to the\nNorth Island left late.", []string{"We go.", "The ferry to the\nNorth Island left late."}},
		{"an overlap is whole sentences", sentence{Size: 30, Overlap: 14}, "It rains all day. We stay. They go out.", []string{"It rains all day. We stay.", "We stay. They go out."}},
		{"and gives way to one", sentence{Size: 18, Overlap: 8}, "We stay. It rains all day.", []string{"We stay.", "It rains all day."}},
	} {
		assert.Equal(t, c.want, texts(chunk(t, c.chunker, c.text)), c.why)
	}
}

func words(r *rand.Rand, n int) string {
	vocabulary := []string{"boat", "harbour", "tide", "crossing", "naïve", "lighthouse", "rope"}
	all := []string{"Then"}
	for range n {
		all = append(all, vocabulary[r.IntN(len(vocabulary))])
	}
	return strings.Join(all, " ")
}

func TestUnitsThatFitStayWhole(t *testing.T) {
	sentence := func(r *rand.Rand) string { return words(r, 1+r.IntN(12)) + "." }
	lines := func(r *rand.Rand, format string) (all string) {
		for range 1 + r.IntN(3) {
			all += fmt.Sprintf(format, words(r, r.IntN(4)))
		}
		return all
	}
	for _, c := range []struct {
		name     string
		overlaps bool
		// unit returns a unit, and the text around it.
		unit func(r *rand.Rand) (before, unit, after string)
	}{
		{"recursive", false, func(r *rand.Rand) (_, _, _ string) { return "", sentence(r) + " " + sentence(r), "\n\n" }},
		{"sentence", true, func(r *rand.Rand) (_, _, _ string) { return "", sentence(r), " " }},
		{"semantic", false, func(r *rand.Rand) (_, _, _ string) { return "", sentence(r), " " }},
		{"markdown", true, func(r *rand.Rand) (_, _, _ string) {
			lead := []string{"", "# Title\n", sentence(r) + "\n", "## Title\n\n" + sentence(r) + "\n\n"}[r.IntN(4)]
			switch r.IntN(4) {
			case 0:
				return lead, "| a | b |\n|:--|--:|" + lines(r, "\n| %s. | 1 |"), "\n\n"
			case 1:
				return lead + "- item\n\n  ", "```" + lines(r, "\n  # %s.\n") + "\n  ```", "\n\n  " + sentence(r) + "\n\n"
			case 2:
				return lead, "> ```" + lines(r, "\n> %s.") + "\n> ```", "\n>\n> " + sentence(r) + "\n\n"
			}
			return lead, "~~~go" + lines(r, "\n%s.\n\n```") + "\n~~~", "\n"
		}},
	} {
		r := rand.New(rand.NewPCG(5, 6))
		for range 300 {
			var text string
			var starts []int
			var units []string
			for range 8 {
				before, unit, after := c.unit(r)
				starts, units = append(starts, len(text)+len(before)), append(units, unit)
				text += before + unit + after
			}
			s := settings{tokenizer: []strategies.Tokenizer{nil, strategies.CL100K()}[r.IntN(2)]}
			s.size = max(4, s.measure(t, units[r.IntN(len(units))])+r.IntN(2)*r.IntN(20)) // often a tight fit
			if c.overlaps {
				s.overlap = r.IntN(2) * r.IntN(s.size)
			}
			chunks := holds(t, c.name, s, text)
			for i, unit := range units {
				whole := s.measure(t, unit) > s.size
				for _, c := range chunks {
					whole = whole || c.Start <= starts[i] && starts[i]+len(unit) <= c.End
				}
				if !whole {
					t.Fatalf("%s with %+v cut %q:\n%q", c.name, s, unit, texts(chunks))
				}
			}
		}
	}
}

func TestRecursiveOverlapsAcrossAnyBoundary(t *testing.T) {
	r := rand.New(rand.NewPCG(9, 10))
	for range 500 {
		var text string
		for range 12 {
			text += words(r, r.IntN(6)) + []string{".\n\n", ".\r\n\r\n", ". ", ", ", "\n", "。"}[r.IntN(6)]
		}
		s := settings{size: 20 + r.IntN(40)}
		s.overlap = 1 + r.IntN(s.size-1)
		allOverlap(t, text, holds(t, "recursive", s, text))
	}
}
