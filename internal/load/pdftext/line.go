package pdftext

import (
	"math"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ragtest/ragtest/internal/load/mdblock"
)

// box is where text is. Its top and bottom are the first and the last baseline.
type box struct{ left, right, top, bottom float64 }

func (b box) union(o box) box {
	return box{min(b.left, o.left), max(b.right, o.right), min(b.top, o.top), max(b.bottom, o.bottom)}
}

// overlap is the width that two boxes share, or less than 0 by the gap between them.
func (b box) overlap(o box) float64 { return min(b.right, o.right) - max(b.left, o.left) }

func (b box) width() float64 { return b.right - b.left }

// line is words on one baseline with no wide gap between them.
type line struct {
	text                  string
	left, right, baseline float64
	size                  float64
	firstWidth            float64 // of its first word
	page                  int     // from 0
	bold, mono            bool    // all of it, or for mono nearly all
	turned                bool
	hasLeader             bool // a row of dots, as in a table of contents
	raisedStart           bool // it starts with a raised mark, as a footnote does
	full                  bool // it seems to end for lack of room
	wrapped               bool // it goes on from the line before it
}

func (l line) box() box { return box{l.left, l.right, l.baseline, l.baseline} }

// isBelow reports whether l is under above, by no more than some ems.
func (l line) isBelow(above line, ems float64) bool {
	down := l.baseline - above.baseline
	return down > l.size/2 && down <= ems*l.size && l.box().overlap(above.box()) > 0
}

func (l line) isBeside(o line) bool { return math.Abs(l.baseline-o.baseline) < 0.6*max(l.size, o.size) }

// cellGap is the least gap, in ems, that may part two cells or columns.
const cellGap = 0.8

func splitLines(words []Word, page int) (lines []line) {
	for start, end := 0, 0; start < len(words); start = end {
		main := words[start]
		for end = start + 1; end < len(words); end++ {
			w := words[end]
			if w.Turned != main.Turned || math.Abs(w.Baseline-main.Baseline) > 0.6*max(w.Size, main.Size) {
				break
			}
			if w.Size >= main.Size {
				main = w
			}
		}
		for _, part := range splitAtGaps(words[start:end]) {
			lines = append(lines, newLine(part, page))
		}
	}
	return lines
}

func gap(a, b Word) float64 {
	return (max(a.Left, b.Left) - min(a.Right, b.Right)) / max(a.Size, b.Size)
}

// splitAtGaps parts the words on a baseline, but leaves a list's marker or a section's number with its text.
func splitAtGaps(words []Word) (parts [][]Word) {
	const markerGap = 4
	start := 0
	for i := 1; i < len(words); i++ {
		limit := cellGap
		switch {
		case i == start+1 && markerPattern.MatchString(words[start].Text+" ") && (start == 0 || words[start].Text == "•"):
			limit = markerGap
		case i == 1 && words[0].Bold && words[1].Bold && sectionPattern.MatchString(words[0].Text+" "+words[1].Text):
			limit = markerGap / 2
		case words[i].Mono && words[i-1].Mono: // one space is 0.6 em
			limit = 1
		}
		if gap(words[i-1], words[i]) > limit {
			parts, start = append(parts, words[start:i]), i
		}
	}
	return append(parts, words[start:])
}

var leaderPattern = regexp.MustCompile(`(?: ?[.·]){6,} ?`)

func newLine(words []Word, page int) line {
	first := words[0]
	main := mainWord(words)
	l := line{
		left: first.Left, right: first.Right, baseline: main.Baseline, size: main.Size, firstWidth: first.Right - first.Left,
		page: page, bold: true, turned: first.Turned, raisedStart: isRaised(first, main),
	}
	if r, _ := utf8.DecodeRuneInString(first.Text); isUnspaced(r) {
		l.firstWidth = 2 * first.Size // punctuation takes a character to the next line with it
	}
	var text strings.Builder
	mono := 0
	for i, w := range words {
		l.left, l.right = min(l.left, w.Left), max(l.right, w.Right)
		if l.bold = l.bold && w.Bold; w.Mono {
			mono += len(w.Text) + 1
		}
		// PDFium sees a space wherever the baseline changes, and before some hyphens.
		const touching = 0.12 // ems
		if i > 0 && gap(words[i-1], w) < touching && (math.Abs(w.Baseline-words[i-1].Baseline) > w.Size/20 || w.Text == softHyphen || w.Text == "-") {
			w.Attached = true
		}
		switch {
		case i == 0:
		case !w.Attached, i == 1 && l.raisedStart:
			text.WriteByte(' ')
		default:
			before := words[i-1]
			text.WriteString(mdblock.Joint(text.String(), position(before, w, main), w.Text, position(w, before, main)))
		}
		text.WriteString(w.Text)
	}
	l.mono = float64(mono) > mostly*float64(text.Len())
	if l.text = text.String(); !l.mono && leaderPattern.MatchString(l.text) {
		l.text, l.hasLeader = strings.TrimSpace(leaderPattern.ReplaceAllString(l.text, " … ")), true
	}
	return l
}

// mainWord returns the word that gives a line its size and baseline. Code and
// raised marks are set smaller than the text around them.
func mainWord(words []Word) Word {
	main := words[0]
	for _, w := range words[1:] {
		switch {
		case isRaised(w, main), isLowered(w, main):
		case isRaised(main, w), isLowered(main, w), main.Mono && !w.Mono && len(w.Text) > 1, main.Mono == w.Mono && len(w.Text) > len(main.Text):
			main = w
		}
	}
	return main
}

func isRaised(w, beside Word) bool {
	return w.Size < 0.9*beside.Size && w.Baseline < beside.Baseline-0.15*beside.Size
}

func isLowered(w, beside Word) bool {
	return w.Size < 0.9*beside.Size && w.Baseline > beside.Baseline+0.05*beside.Size
}

// position tells where w stands by its neighbour, or else by the line's main word.
func position(w, neighbour, main Word) mdblock.Position {
	for _, beside := range []Word{neighbour, main} {
		if isRaised(w, beside) {
			return mdblock.Raised
		}
		if isLowered(w, beside) {
			return mdblock.Lowered
		}
	}
	return mdblock.OnBaseline
}

// joinBeside makes one line of those on a baseline that proved not to be cells or columns.
func joinBeside(lines []line) (joined []line) {
	for start, end := 0, 0; start < len(lines); start = end {
		l, longest := lines[start], lines[start]
		texts := []string{l.text}
		for end = start + 1; end < len(lines) && lines[end].isBeside(lines[end-1]); end++ {
			next := lines[end]
			l.left, l.right, l.bold, l.mono = min(l.left, next.left), max(l.right, next.right), l.bold && next.bold, l.mono && next.mono
			l.hasLeader = l.hasLeader || next.hasLeader
			if texts = append(texts, next.text); len(next.text) > len(longest.text) {
				longest = next
			}
		}
		l.text, l.size, l.baseline = strings.Join(texts, " "), longest.size, longest.baseline
		joined = append(joined, l)
	}
	return joined
}

const bullets = `[-–*•◦▪▫■□●○◆◇‣⁃·►▶➢➤]`

var (
	bulletPattern  = regexp.MustCompile(`^(?:` + bullets + ` |[•◦▪●‣])`)
	sectionPattern = regexp.MustCompile(`^[\dA-Z]\d?(?:\.\d+)*\.? \pL`)
	markerPattern  = regexp.MustCompile(`^(?:[•◦▪●‣]|(?:` + bullets + `|[✓✗☐☑☒]|\(?(?:\d{1,3}|[a-zA-Z]|[ivx]{2,4})[.)]|\[\d{1,3}\]) )`)
)

func roundSize(size float64) float64 { return math.Round(2*size) / 2 }

func sameSize(a, b float64) bool { return math.Abs(a-b) <= 0.07*max(a, b) }

func startsLower(s string) bool {
	r, _ := utf8.DecodeRuneInString(s)
	return unicode.IsLower(r)
}

func endsSentence(s string) bool {
	r, _ := utf8.DecodeLastRuneInString(strings.TrimRight(s, `"'”“’»«)」』）`))
	return r == ':' || unicode.Is(unicode.Sentence_Terminal, r)
}

// isUnspaced reports whether r is of a script that has no spaces between words.
func isUnspaced(r rune) bool {
	return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer) ||
		'\u3000' <= r && r <= '\u30ff' || '\uff00' <= r && r <= '\uff65'
}
