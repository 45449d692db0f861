package pdftext

import (
	"math"
	"regexp"
	"slices"
	"strconv"
)

const pageWord = `(?:page|p\.|seite|página|pagina|strona|sida|side|стр\.|第) ?`

var (
	// pageNumberPattern matches "7", "- 7 -", "vii", "Page 7 of 9" and "7/9".
	pageNumberPattern = regexp.MustCompile(`(?i)^[-–—\[ ]*(?:` + pageWord + `)?(?:\d{1,4}|[ivx]{1,6})(?: ?(?:/|of|von|de|sur|di|van|z|av|из) ?\d{1,4})?[-–—\] 页頁]*$`)
	// calledPagePattern matches the text of a repeat that says that its number is the page's.
	calledPagePattern = regexp.MustCompile(`(?i)(?:^|\PL)` + pageWord + counter)
)

// counter stands for the number that rises from page to page.
const counter = "\x00"

var numberPattern = regexp.MustCompile(`\d+`)

// edge is the first or last lines of a page, where a gap or a smaller font sets them apart.
type edge struct {
	lines []int // indexes into the page's
	keys  [][]repeat
}

// repeat is what a running line has in common with its like on other pages.
type repeat struct {
	text   string // with counter for a number that rises with the pages
	offset int    // of that number from the page's own
	top    bool
}

// removeMargins takes running headers, footers, page numbers and turned text
// out of the pages, where they would break sentences. But for page numbers and
// repeats of a heading, each text is returned once, with the page that first has it.
// "Invoice 1001" and "Invoice 1002" are two texts.
func removeMargins(lines [][]line, pages []Page, body style) (margins [][]line) {
	edges := make([][]edge, len(lines))
	seenOn := map[repeat]int{}
	for i := range lines {
		edges[i] = findEdges(lines[i], body)
		onPage := map[repeat]bool{}
		for _, e := range edges[i] {
			for _, key := range slices.Concat(e.keys...) {
				if !onPage[key] {
					onPage[key] = true
					seenOn[key]++
				}
			}
		}
	}
	margins = make([][]line, len(lines))
	kept, headings := map[string]bool{}, map[string]bool{}
	for i := range lines {
		running := map[int]string{}
		for _, e := range edges[i] {
			e.findRunning(lines[i], pages, body, seenOn, running)
		}
		var rest []line
		for j, l := range lines[i] {
			text, isRunning := running[j]
			if l.turned {
				text, isRunning = l.text, true
			}
			switch {
			case !isRunning:
				rest = append(rest, l)
				if l.bold || l.size > headingRatio*body.size {
					headings[l.text] = true
				}
			case text != "" && !kept[text] && !headings[l.text]:
				margins[i], kept[text] = append(margins[i], l), true
			}
		}
		lines[i] = rest
	}
	return margins
}

// findRunning adds those of the edge's lines that run from page to page, each
// with what it says apart from the page's number.
func (e edge) findRunning(lines []line, pages []Page, body style, seenOn map[repeat]int, running map[int]string) {
	const margin = 0.09 // of the page's height: just under an inch
	says, runs := make([]string, len(e.lines)), make([]bool, len(e.lines))
	numbered := false
	for n, j := range e.lines {
		l, height := lines[j], pages[lines[j].page].Height
		key := slices.MaxFunc(e.keys[n], func(a, b repeat) int { return seenOn[a] - seenOn[b] })
		rises := key.text != l.text
		outside := l.baseline < margin*height || l.baseline > (1-margin)*height || l.size < smallRatio*body.size
		calledPage := rises && calledPagePattern.MatchString(key.text)
		if says[n] = l.text; calledPage {
			says[n] = key.text
		}
		heads := key.top && l.bold && !calledPage // as the number of a chapter or a year does
		runs[n] = outside && seenOn[key] > 1 && (!rises || !heads)
		if !pageNumberPattern.MatchString(l.text) || heads && !outside {
			continue
		}
		// Pages at the front may go uncounted, so a page's number may be behind its place. One that is ahead may be anything.
		countsPages := calledPage || rises && key.offset <= 1 && (outside || 2*seenOn[key] > len(pages))
		// A number that no other page bears out must be alone, and be this page's or a Roman one.
		number := numberPattern.FindString(l.text)
		if countsPages || len(e.lines) == 1 && (number == "" || number == strconv.Itoa(l.page+1)) {
			says[n], numbered = "", true
		}
		runs[n] = runs[n] || rises && !key.top // it may still be the page's, and must not break a sentence
	}
	for n, j := range e.lines {
		if numbered || runs[n] {
			running[j] = says[n]
		}
	}
}

func findEdges(lines []line, body style) (edges []edge) {
	const maxBaselines, maxLines = 3, 12
	var order []int
	for i, l := range lines {
		if !l.turned {
			order = append(order, i)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return int(math.Round(lines[a].baseline) - math.Round(lines[b].baseline)) })
	for _, top := range []bool{true, false} {
		for n, baselines := 1, 1; n < len(order) && n <= maxLines && baselines <= maxBaselines; n++ {
			last, next := lines[order[n-1]], lines[order[n]]
			if last.size > headingRatio*body.size {
				break
			}
			smaller := last.size < 0.9*next.size && !next.isBeside(last)
			if smaller || math.Abs(next.baseline-last.baseline) > 1.25*body.leading*body.size {
				e := edge{lines: slices.Clone(order[:n])}
				for _, j := range e.lines {
					e.keys = append(e.keys, repeats(lines[j], top))
				}
				edges = append(edges, e)
				break
			}
			if !next.isBeside(last) {
				baselines++
			}
		}
		slices.Reverse(order)
	}
	return edges
}

// repeats returns a key for the line as it is, and one for each number in it that may count pages.
func repeats(l line, top bool) []repeat {
	const maxNumbers = 6
	keys := []repeat{{text: l.text, top: top}}
	for _, at := range numberPattern.FindAllStringIndex(l.text, maxNumbers) {
		if n, err := strconv.Atoi(l.text[at[0]:at[1]]); err == nil {
			keys = append(keys, repeat{l.text[:at[0]] + counter + l.text[at[1]:], n - l.page, top})
		}
	}
	return keys
}
