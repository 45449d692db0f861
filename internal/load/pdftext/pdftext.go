// Package pdftext finds the paragraphs, headings, lists, tables and footnotes in
// words that are placed on pages, and writes them as Markdown.
//
// Words are taken in the order in which they are drawn, which is nearly always
// the order of reading. Distances are in points, or in ems: multiples of the font size.
//
// A heading is a short line that is larger than the body, or bold. A page number is
// dropped if it says "page", is Roman, or rises with the pages and is no higher than
// the page's place in the file.
//
// A table goes on over pages if it reaches the last 30% of one and the next has no
// other header: one that is bold, or has words where the table has numbers. It ends
// at a page that starts with a row of one cell. With no padding, a word alone in its
// row may join the cell above, and two numbers in one cell may become two rows.
package pdftext

import (
	"math"

	"github.com/ragtest/ragtest/internal/load/docfile"
)

// Page is a page's words, in the order in which they are drawn.
type Page struct {
	Height float64
	Words  []Word
}

// Word is text with no space in it, in one size and on one baseline.
type Word struct {
	Text        string
	Left, Right float64
	Baseline    float64 // down from the top of the page
	Size        float64
	Bold, Mono  bool
	Attached    bool // no space comes before it
	Turned      bool // it runs in another direction than the page's text, as a watermark does
}

// Markdown returns the text of pages, and which stretch of it is from which page.
func Markdown(pages []Page) (text string, spans []docfile.PageSpan) {
	lines := make([][]line, len(pages))
	for i, p := range pages {
		lines[i] = splitLines(p.Words, i)
	}
	body := bodyStyle(lines)
	margins := removeMargins(lines, pages, body)
	b := builder{body: body}
	for i := range pages {
		b.addPage(lines[i], margins[i], pages[i].Height)
	}
	w := writer{hyphens: newHyphens(b.blocks), headingSizes: headingSizes(b.blocks)}
	w.blocks(b.blocks)
	w.turnTo(-1)
	return w.out.String(), w.spans
}

// style is how most of a document's text is set.
type style struct {
	size       float64
	leading    float64 // from one baseline of a paragraph to the next, in ems
	bold, mono bool
}

func bodyStyle(pages [][]line) style {
	sizes, leadings := tally{}, tally{}
	var all, bold, mono int
	for _, lines := range pages {
		for i, l := range lines {
			sizes[roundSize(l.size)] += len(l.text)
			all += len(l.text)
			if l.bold {
				bold += len(l.text)
			}
			if l.mono {
				mono += len(l.text)
			}
			// Only a sentence that goes on shows that two lines are one paragraph.
			if i > 0 && sameSize(lines[i-1].size, l.size) && startsLower(l.text) && l.isBelow(lines[i-1], maxLeading) {
				leadings[math.Round(20*(l.baseline-lines[i-1].baseline)/l.size)/20]++
			}
		}
	}
	return style{
		size: sizes.commonest(1), leading: leadings.commonest(usualLeading),
		bold: 2*bold > all, mono: float64(mono) > mostly*float64(all),
	}
}

const (
	usualLeading = 1.3
	maxLeading   = 2.6 // double spacing
	mostly       = 0.9
)

type tally map[float64]int

// commonest returns the least of the commonest values, or otherwise.
func (t tally) commonest(otherwise float64) float64 {
	best, most := otherwise, 0
	for value, n := range t {
		if n > most || n == most && value < best {
			best, most = value, n
		}
	}
	return best
}
