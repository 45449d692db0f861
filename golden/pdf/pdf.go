// Package pdf lets golden.LoadDocs read PDF files. Import it for its side effect:
//
//	import _ "github.com/ragtest/ragtest/golden/pdf"
//
// It is a package of its own because it holds PDFium, compiled to WebAssembly,
// which is large. PDFium sees no files but the one that it is given. The first
// load on a machine compiles it, which takes some seconds; the result is kept in
// the user's cache folder unless RAGTEST_CACHE is off.
//
// The text has headings, lists and tables marked as in Markdown. The title goes
// to Meta["title"]. Meta["page_ends"] gives the byte offset at which the text
// of each page ends, as in "1:1200,2:2650", and lets a diagnosis name the page of
// the evidence.
//
// A file that is locked, is damaged or has no text is an error. A warning names
// the pages that have no text, as in a partly scanned file.
//
// A file may have 5,000 pages, and take 512 MiB of PDFium's memory, 20 seconds
// for any one page and 5 minutes in all.
//
// Struck text is left out, unless the line is an annotation or part of an embedded
// drawing, the page has over 5,000 drawn objects, or the file has had 500,000. Symbol
// and Wingdings are read as they are shown, and no other picture font is. LibreOffice
// exports the two as one font, so a rare picture reads as a Symbol character, and a
// lone λ, ν or θ may read as a bullet.
package pdf

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/ragtest/ragtest/internal/load/docfile"
	"github.com/ragtest/ragtest/internal/load/mdblock"
	"github.com/ragtest/ragtest/internal/load/pdftext"
)

func init() { docfile.Register(".pdf", defaultLimits.read) }

type limits struct {
	pages              int
	pageChars, chars   int
	pageTime, fileTime time.Duration
}

var defaultLimits = limits{pages: 5000, pageChars: 500_000, chars: 25_000_000, pageTime: 20 * time.Second, fileTime: 5 * time.Minute}

func (l limits) read(data []byte) (docfile.Content, error) {
	if err := checkEnds(data); err != nil {
		return docfile.Content{}, err
	}
	f, err := l.extract(data)
	if err != nil {
		return docfile.Content{}, err
	}
	if err := f.checkText(); err != nil {
		return docfile.Content{}, err
	}
	pages := make([]pdftext.Page, len(f.pages))
	for i, p := range f.pages {
		pages[i] = p.Page
	}
	text, spans := pdftext.Markdown(pages)
	if text == "" {
		return docfile.Content{}, errors.New("has no text but page numbers; if it is a scan, run OCR on it")
	}
	content := docfile.Content{Text: text, Meta: map[string]string{docfile.PageEndsKey: docfile.FormatPageEnds(spans)}, Warnings: f.warnings()}
	if title := mdblock.OneLine(f.title); title != "" {
		content.Meta["title"] = title
	}
	return content, nil
}

// checkEnds refuses a file that was cut short, of which PDFium would read what is left.
func checkEnds(data []byte) error {
	const headerWithin = 1024
	if !bytes.Contains(data[:min(len(data), headerWithin)], []byte("%PDF-")) {
		return errors.New("is not a PDF, or is damaged: it does not start with %PDF")
	}
	if bytes.LastIndex(data, []byte("%%EOF")) <= bytes.LastIndex(data, []byte("endobj")) {
		return errors.New("is damaged: it is cut short")
	}
	return nil
}

// file is what PDFium found.
type file struct {
	title   string
	pages   []page
	hasForm bool
}

type page struct {
	pdftext.Page
	chars   int  // in its words
	garbled int  // characters left out, since their font does not say which they are
	guessed bool // it has text in such a font that looks right as it is
	scanned bool // it shows an image or a drawing, and next to no text
}

func (f file) checkText() error {
	var chars, garbled int
	scanned := false
	for _, p := range f.pages {
		chars, garbled, scanned = chars+p.chars, garbled+p.garbled, scanned || p.scanned
	}
	switch {
	case garbled > chars:
		return errors.New("has text that cannot be read, since its fonts have no Unicode map; export it again, or run OCR on it")
	case chars == 0 && scanned:
		return errors.New("has images but no text; if it is a scan, run OCR on it")
	case chars == 0:
		return errors.New("has no text: its pages are blank or damaged")
	}
	return nil
}

func (f file) warnings() (warnings []string) {
	warn := func(format string, applies func(page) bool) {
		var numbers []int
		for i, p := range f.pages {
			if applies(p) {
				numbers = append(numbers, i+1)
			}
		}
		if len(numbers) > 0 {
			warnings = append(warnings, fmt.Sprintf(format, pageList(numbers)))
		}
	}
	warn("has images with little or no text on %s; if they are scans, run OCR on it", func(p page) bool { return p.scanned })
	warn("has nothing on %s (blank or damaged)", func(p page) bool { return !p.scanned && p.chars+p.garbled == 0 })
	warn("has fonts with no Unicode map on %s, so some characters are missing or may be wrong", func(p page) bool { return p.garbled > 0 || p.guessed })
	if f.hasForm {
		warnings = append(warnings, "is a form, and what was filled in is left out; flatten it, or print it to a PDF")
	}
	return warnings
}

// pageList writes ascending numbers as "page 2" or "pages 2-4, 9".
func pageList(numbers []int) string {
	if len(numbers) == 1 {
		return "page " + strconv.Itoa(numbers[0])
	}
	const mostRanges = 20
	var ranges []string
	for i := 0; i < len(numbers); i++ {
		if len(ranges) == mostRanges {
			return fmt.Sprintf("pages %s and %d more", strings.Join(ranges, ", "), len(numbers)-i)
		}
		first := i
		for i+1 < len(numbers) && numbers[i+1] == numbers[i]+1 {
			i++
		}
		r := strconv.Itoa(numbers[first])
		if i > first {
			r += "-" + strconv.Itoa(numbers[i])
		}
		ranges = append(ranges, r)
	}
	return "pages " + strings.Join(ranges, ", ")
}
