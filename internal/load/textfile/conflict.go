package textfile

import (
	"iter"
	"strings"
)

// ConflictProblem is what to say of a line that [Conflicts] or [ConflictMarkers] yields.
const ConflictProblem = "has a git merge conflict marker; resolve the conflict and delete its markers"

// Conflicts yields the first line of each whole merge conflict in text, whose
// line ends are LF. With it comes whether it is inside a Markdown code fence,
// and so more likely an example.
func Conflicts(text string) iter.Seq2[int, bool] {
	return func(yield func(int, bool) bool) {
		if !strings.Contains(text, "<<<<<<<") {
			return
		}
		var number, start, fences int
		var divided bool
		for line := range strings.Lines(text) {
			number++
			switch sign := markerSign(line); {
			case sign == '<' && start == 0:
				start, divided = number, false
			case sign == '=':
				divided = true
			case sign == '>' && start > 0 && divided:
				if !yield(start, fences%2 == 1) {
					return
				}
				start = 0
			case start == 0: // both sides of a conflict may open or close one fence
				fences += strings.Count(line, "```")
			}
		}
	}
}

// ConflictMarkers yields each line of text that looks like a marker, with the
// sign that it repeats. Only the file's format can tell whether it is one: a
// Markdown underline looks the same.
func ConflictMarkers(text string) iter.Seq2[int, byte] {
	return func(yield func(int, byte) bool) {
		number := 0
		for line := range strings.Lines(text) {
			number++
			if sign := markerSign(line); sign != 0 && !yield(number, sign) {
				return
			}
		}
	}
}

// markerSign returns the sign that a marker line repeats, or 0 for any other line.
func markerSign(line string) byte {
	const shortest = 7 // git's default, which conflict-marker-size and nested merges raise
	if len(line) < shortest || strings.IndexByte("<|=>", line[0]) < 0 {
		return 0
	}
	sign, rest := line[0], strings.TrimLeft(line, line[:1])
	labelled := sign != '=' && strings.HasPrefix(rest, " ")
	// A spreadsheet that saved the file has padded the line with separators.
	if len(line)-len(rest) < shortest || !labelled && strings.Trim(rest, " \t\n,;") != "" {
		return 0
	}
	return sign
}
