package pdftext

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

type blockKind int

const (
	paragraph blockKind = iota
	heading
	listItem
	code
	table
	aside // a footnote or a running line, which a sentence may go on past
)

type block struct {
	kind  blockKind
	lines []line
	grid
}

func (b block) last() line { return b.lines[len(b.lines)-1] }

// builder gathers the blocks of a document.
type builder struct {
	body   style
	blocks []block
	open   int     // blocks[:open] ends with the last one that is no aside
	height float64 // of the last page
}

func (b *builder) addPage(lines, margins []line, height float64) {
	if b.open > 0 && b.blocks[b.open-1].kind == table {
		lines = b.blocks[b.open-1].resume(lines, b.height)
	}
	b.height = height
	var asides []block
	for _, l := range joinBeside(margins) {
		if isHeader := !l.turned && len(lines) > 0 && l.baseline < lines[0].baseline; isHeader {
			b.blocks = append(b.blocks, block{kind: aside, lines: []line{l}})
		} else {
			asides = append(asides, block{kind: aside, lines: []line{l}})
		}
	}
	var notes []block
	for _, f := range arrange(lines, b.body) {
		if f.rows != nil {
			b.add(block{kind: table, grid: f.grid})
			continue
		}
		blocks := b.split(f.lines)
		end := b.footnotesStart(blocks)
		for i, next := range blocks[:end] {
			if i == 0 && b.open > 0 && goesOn(b.blocks[b.open-1], next) {
				next.lines[0].wrapped = true
				b.blocks[b.open-1].lines = append(b.blocks[b.open-1].lines, next.lines...)
				continue
			}
			b.add(next)
		}
		for _, note := range blocks[end:] {
			note.lines[0].text = gluedMarkPattern.ReplaceAllString(note.lines[0].text, "$1 $2")
			notes = append(notes, block{kind: aside, lines: note.lines})
		}
	}
	b.blocks = append(append(b.blocks, notes...), asides...)
}

// add lets a list go on ahead of the asides of the page before.
func (b *builder) add(next block) {
	if b.open == 0 || next.kind != listItem || b.blocks[b.open-1].kind != listItem || len(b.blocks)-b.open > maxWaiting {
		b.open = len(b.blocks)
	}
	b.blocks = slices.Insert(b.blocks, b.open, next)
	b.open++
}

// maxWaiting is the most asides that wait for the end of a list.
const maxWaiting = 20

// goesOn reports whether next, at the top of a column, is the rest of the block before it.
func goesOn(before, next block) bool {
	if before.kind == code && next.kind == code {
		return true
	}
	if before.kind != paragraph && before.kind != listItem || next.kind != paragraph {
		return false
	}
	last, first := before.last(), next.lines[0]
	return sameSize(last.size, first.size) && !endsSentence(last.text) && (startsLower(first.text) || last.full && last.bold == first.bold)
}

var (
	notePattern      = regexp.MustCompile(`^(?:\d{1,3}\.? ?\pL|[*†‡§¹²³⁴-⁹])`)
	gluedMarkPattern = regexp.MustCompile(`^(\d+)(\p{Lu}\p{Ll})`)
)

// footnotesStart returns the index of the first of the footnotes that end a flow, or len(blocks).
func (b *builder) footnotesStart(blocks []block) int {
	start := len(blocks)
	for i := len(blocks) - 1; i >= 0 && blocks[i].lines[0].size < smallRatio*b.body.size; i-- {
		if first := blocks[i].lines[0]; first.raisedStart || notePattern.MatchString(first.text) {
			start = i
		}
	}
	return start
}

// split parts the lines of a column into blocks.
func (b *builder) split(lines []line) (blocks []block) {
	for start, end := 0, 0; start < len(lines); start = end {
		for end = start + 1; end < len(lines) && b.isClose(lines[end-1], lines[end]); {
			end++
		}
		blocks = append(blocks, b.splitClose(lines[start:end], lines)...)
	}
	// Empty lines part the code of one listing.
	var merged []block
	for _, next := range blocks {
		if n := len(merged) - 1; n >= 0 && merged[n].kind == code && next.kind == code {
			merged[n].lines = append(merged[n].lines, next.lines...)
			continue
		}
		next.lines = slices.Clip(next.lines)
		merged = append(merged, next)
	}
	return merged
}

// isClose reports whether two lines have no more between them than those of a paragraph.
func (b *builder) isClose(above, l line) bool {
	leading := b.body.leading
	if !sameSize(l.size, b.body.size) {
		leading = max(leading, usualLeading)
	}
	const slack = 0.2 // ems
	down := (l.baseline - above.baseline) / l.size
	inSentence := startsLower(l.text) && !endsSentence(above.text) && !markerPattern.MatchString(l.text)
	return sameSize(above.size, l.size) && (down <= leading+slack || inSentence && down <= maxLeading && above.bold == l.bold && !l.mono && !above.mono)
}

// splitClose parts lines that have no gap between them, by their indents, markers and fonts.
func (b *builder) splitClose(lines, column []line) (blocks []block) {
	markFull(lines, column)
	start := 0
	for i := 1; i <= len(lines); i++ {
		if i < len(lines) && !b.startsBlock(lines[start:i], lines[i:]) {
			above := lines[i-1]
			lines[i].wrapped = above.full || startsLower(lines[i].text) && !endsSentence(above.text)
			continue
		}
		lines[start].wrapped = false
		blocks, start = append(blocks, block{kind: b.kindOf(lines[start:i]), lines: lines[start:i]}), i
	}
	return blocks
}

// markFull marks the lines that had no room for the next word.
func markFull(lines, column []line) {
	const minWidth = 12 // ems; an address is narrower
	// Text may be indented on both sides, but two lines are too few to show that.
	measure := lines
	if len(lines) <= 2 {
		measure = column[:min(len(column), 200)]
	}
	all := lines[0].box()
	for _, l := range slices.Concat(measure, lines) {
		all = all.union(l.box())
	}
	for i, l := range lines {
		next := 3 * l.size
		if i+1 < len(lines) {
			next = lines[i+1].firstWidth + l.size/2
		}
		// Without hyphenation, a typesetter leaves more room to even out a ragged edge.
		if !endsSentence(l.text) {
			next += all.width() / 6
		}
		lines[i].full = l.right-l.left > minWidth*l.size && l.right+next > all.right && !l.hasLeader
	}
}

// startsBlock reports whether the first of rest starts a block after the lines of another.
func (b *builder) startsBlock(before, rest []line) bool {
	first, above, l := before[0], before[len(before)-1], rest[0]
	ended := endsSentence(above.text)
	inList := markerPattern.MatchString(first.text)
	switch {
	case !b.body.mono && first.mono && l.mono:
		return false
	case !b.body.mono && (first.mono || l.mono) && (!above.full || ended):
		return true
	case l.size < smallRatio*b.body.size && (l.raisedStart || ended && notePattern.MatchString(l.text)):
		return true
	case markerPattern.MatchString(l.text): // or a sentence wraps before "12." or a dash
		return inList || ended || !above.full || strings.HasPrefix(l.text, "•")
	case first.bold != l.bold && above.bold != l.bold && !above.full && !startsLower(l.text):
		return true
	case inList:
		return l.left < first.left+l.size/2 && !startsLower(l.text) && (!above.full || ended && above.left > first.left+l.size/2)
	case !ended:
		return false
	}
	indented := l.left > above.left+0.7*l.size && (len(rest) == 1 || rest[1].left < l.left-0.7*l.size || !above.full)
	// Lines that are all short, as in an address or a poem, stay together.
	return indented || !above.full && (above.wrapped || l.full && len(rest) > 1 && startsLower(rest[1].text))
}

// Font sizes, as multiples of the body's.
const (
	headingRatio = 1.15 // a heading is larger, unless it is bold
	smallRatio   = 0.95 // a footnote is smaller
)

var captionPattern = regexp.MustCompile(`^(?i:table|figure|fig\.) ?\d`)

func (b *builder) kindOf(lines []line) blockKind {
	const maxLines, maxLength, maxBoldLength = 3, 200, 100
	first, last := lines[0], lines[len(lines)-1]
	length, bold := 0, !b.body.bold
	for _, l := range lines {
		length, bold = length+utf8.RuneCountInString(l.text), bold && l.bold
	}
	large := first.size > headingRatio*b.body.size && length <= maxLength
	bold = bold && first.size > smallRatio*b.body.size && length <= maxBoldLength && !strings.HasSuffix(last.text, ".") && !captionPattern.MatchString(first.text)
	switch {
	case (large || bold) && len(lines) <= maxLines && strings.ContainsFunc(first.text, unicode.IsLetter) &&
		!bulletPattern.MatchString(first.text) && !last.hasLeader:
		return heading
	case isCode(lines, b.body):
		return code
	case markerPattern.MatchString(first.text):
		return listItem
	}
	return paragraph
}

// headingSizes returns the font sizes of the headings, largest first.
func headingSizes(blocks []block) (sizes []float64) {
	for _, b := range blocks {
		if b.kind == heading {
			sizes = append(sizes, roundSize(b.lines[0].size))
		}
	}
	slices.Sort(sizes)
	slices.Reverse(sizes)
	return slices.Compact(sizes)
}
