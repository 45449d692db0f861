package record

import (
	"hash/maphash"
	"iter"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

var (
	listIndex = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\[\d+\]`) })
	// joint matches what stands between two passages: a number such as [1], (1), 1.,
	// Source 1: or <doc id="1">, a line break, a rule, or the end of a sentence.
	joint = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)\[\pL* ?\d+\]|\(\d+\)|\pL+ #?\d+(?:\**:| \(|$)|\b\d+[.):](?:\s|$)|</?\pL[^<>]*>|[\n|•。？！]|[-=#*~]{3,}|[.?!;](?:\s|$)`)
	})
)

// onlyReordered reports whether the leaves of two requests differ in nothing but
// the order of their passages. Nothing marks a context, so any passage counts.
func onlyReordered(was, now map[string]string) bool {
	before, after := map[string][]string{}, map[string][]string{} // by field, with the items of a list together
	for _, path := range pathsOf(was, now) {
		if was[path] != now[path] {
			field := listIndex().ReplaceAllString(path, "")
			before[field], after[field] = append(before[field], was[path]), append(after[field], now[path])
		}
	}
	for field, items := range before {
		if !sameItems(items, after[field]) && !textReordered(strings.Join(items, "\n"), strings.Join(after[field], "\n")) {
			return false
		}
	}
	return len(before) > 0
}

func textReordered(was, now string) bool {
	// The first context may follow a word such as "Context:" on its line.
	head, _ := commonEnds(was, now)
	colon := max(strings.LastIndexAny(was[:head], ":："), 0)
	a, b := passages(was), passages(now)
	wordsOfA, wordsOfB := strings.Fields(strings.Join(a, " ")), strings.Fields(strings.Join(b, " "))
	return !slices.Equal(wordsOfA, wordsOfB) && sameItems([]byte(was), []byte(now)) &&
		(sameItems(a, b) || sameItems(passages(was[colon:]), passages(now[colon:])) || madeOfRuns(wordsOfA, wordsOfB) && madeOfRuns(wordsOfB, wordsOfA))
}

// passages cuts text at its joints, and keeps only the words of each piece.
func passages(text string) []string {
	var found []string
	for _, piece := range joint().Split(text, -1) {
		if passage := strings.Join(slices.Collect(words(piece)), " "); passage != "" {
			found = append(found, passage)
		}
	}
	return found
}

// madeOfRuns reports whether each word of text is within a run of neighbours
// that other has too. That finds chunks which were cut inside a sentence.
func madeOfRuns(text, other []string) bool {
	const runLength = 3
	if len(text) != len(other) {
		return false
	}
	runs := map[[runLength]string]bool{}
	for i := 0; i+runLength <= len(other); i++ {
		runs[[runLength]string(other[i:])] = true
	}
	covered := 0
	for i, word := range text {
		if i+runLength <= len(text) && runs[[runLength]string(text[i:])] {
			covered = i + runLength
		}
		// A short prompt around the contexts is no run, but stays where it was.
		if i >= covered && word != other[i] {
			return false
		}
	}
	return true
}

func sameItems[T byte | string](a, b []T) bool {
	return slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b)))
}

func words(text string) iter.Seq[string] {
	return strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

var wordSeed = maphash.MakeSeed()

// wordSum is a hash of a request's words that does not depend on their order.
func wordSum(values map[string]string) (sum uint64) {
	for path, text := range values {
		if path == deploymentLeaf {
			continue
		}
		for word := range words(text) {
			sum += maphash.String(wordSeed, word)
		}
	}
	return sum
}
