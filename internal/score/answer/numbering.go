package answer

import (
	"strconv"
	"strings"
)

// numbering is how the numbers of a list are written.
type numbering struct{ before, after string }

// withoutInlineNumbers removes the numbers of lists within a line: "(1) unplug it, (2) wait".
func withoutInlineNumbers(text string) string {
	for _, form := range []numbering{{"(", ") "}, {"（", "）"}, {"", ") "}, {"", ". "}} {
		if strings.Contains(text, form.marker(2)) {
			text = form.remove(text)
		}
	}
	return text
}

func (f numbering) marker(n int) string { return f.before + strconv.Itoa(n) + f.after }

// remove takes out each run of numbers that counts up from one.
func (f numbering) remove(text string) string {
	var out strings.Builder
	for first := true; ; first = false {
		start := f.find(text, 1, len(text))
		from := 1
		if first && (start < 0 || f.find(text, 2, start) >= 0) {
			from, start = 2, f.find(text, 2, len(text)) // the line's own number is gone
		}
		if start < 0 {
			return out.String() + text
		}
		end := start + len(f.marker(from))
		if run := f.run(text, start, from); len(run) > 0 {
			end = 0
			for i, at := range run {
				item := strings.TrimRight(text[end:at], " ")
				out.WriteString(item)
				if f.after == ". " && isAlphanumeric(lastRune(item)) {
					out.WriteByte('.')
				}
				out.WriteString(text[end+len(item) : at])
				end = at + len(f.marker(from+i))
			}
		} else {
			out.WriteString(text[:end])
		}
		text = text[end:]
	}
}

// run returns the offsets of a list's numbers, the first of which is from and stands at start.
// It returns nil if they may be something else, since a sentence can end in a number.
func (f numbering) run(text string, start, from int) []int {
	const longestItem, mostItems = 1000, 99 // bytes, items
	var run []int
	parted := 0 // those after punctuation
	for at := start; ; {
		run = append(run, at)
		if before := strings.TrimRight(text[:at], " "); before == "" || strings.ContainsRune(".:;,!：；，。", lastRune(before)) {
			parted++
		}
		at += len(f.marker(from + len(run) - 1))
		next := f.find(text[at:], from+len(run), longestItem)
		if next < 0 || len(run) == mostItems {
			break
		}
		at += next
	}
	isList := from == 1 || parted > 0
	if f.after == ". " {
		isList = parted == len(run) || from == 1 && len(run) > 2 && (start == 0 || endsInColon(text[:start]))
	}
	if len(run) < 2 || !isList {
		return nil
	}
	return run
}

// find returns the offset of the number n within the first bytes of text, or -1.
func (f numbering) find(text string, n, within int) int {
	text = text[:min(len(text), within)]
	for at, marker := 0, f.marker(n); ; at++ {
		i := strings.Index(text[at:], marker)
		if i < 0 {
			return -1
		}
		at += i
		before := text[:at]
		spelled := strings.HasSuffix(before, " one ") || strings.HasSuffix(before, " two ") // "one (1) year"
		if last := lastRune(before); before == "" || last == ' ' && !spelled || strings.ContainsRune("：；，。", last) {
			return at
		}
	}
}
