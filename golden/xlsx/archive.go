package xlsx

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"
)

// Limits on what a workbook may expand to.
const (
	maxUnzipped   = 256 << 20
	maxRatio      = 100 // of unzipped to zipped, above smallUnzipped
	smallUnzipped = 32 << 20
	maxText       = 256 << 20
	maxCells      = 5_000_000 // with the empty ones above and to the left of others
	maxTags       = 4_000_000 // in the shared strings
	maxOther      = 500_000   // tags in all the parts that hold no cells and no text
	maxDepth      = 100
	maxFormat     = 1024
)

var (
	errTooMuchText  = fmt.Errorf("the workbook's cells expand past the limit of %d MiB of text", maxText>>20)
	errTooManyCells = fmt.Errorf("the workbook spans more than the limit of %d million cells", maxCells/1_000_000)
	errTooMuchXML   = errors.New("the workbook expands past the limit on its XML")
)

// archive is a first look at a workbook. It holds the file to the limits before
// excelize expands it, and finds what excelize's row reader passes over in
// silence: broken XML, errors, and formulas with no result.
type archive struct {
	parts       map[string]*zip.File
	shared      []int // the size of each shared string
	cells, text int
}

func inspect(data []byte) ([]*sheetFacts, error) {
	if bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0")) {
		return nil, errors.New("the workbook has a password or is in the old .xls format; save it as a plain .xlsx")
	}
	z, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, fmt.Errorf("is not a workbook, or is cut short: %w", err)
	}
	a := archive{parts: map[string]*zip.File{}}
	left := uint64(maxUnzipped)
	for _, f := range z.File {
		// archive/zip fails a part that is longer than it claims.
		if f.UncompressedSize64 > left {
			return nil, fmt.Errorf("the workbook expands past the limit of %d MiB", maxUnzipped>>20)
		}
		left -= f.UncompressedSize64
		name := partName(f.Name)
		if a.parts[name] != nil {
			return nil, damaged(fmt.Errorf("it has two parts named %.60q", name))
		}
		a.parts[name] = f
	}
	if size := int(maxUnzipped - left); size > smallUnzipped && size/maxRatio > len(data) {
		return nil, fmt.Errorf("the workbook expands to %d MiB, past the limit of %d times its size", size>>20, maxRatio)
	}
	if err := a.countTags(); err != nil {
		return nil, err
	}
	if err := errors.Join(a.measureStrings(), a.checkFormats()); err != nil {
		return nil, err
	}
	return a.sheets()
}

func partName(name string) string {
	return strings.ToLower(strings.TrimPrefix(path.Clean(strings.ReplaceAll(name, `\`, "/")), "/"))
}

const sharedStrings = "xl/sharedstrings.xml"

// tagCounter counts far faster than XML parses.
type tagCounter struct{ left int }

func (c *tagCounter) Write(p []byte) (int, error) {
	if c.left -= bytes.Count(p, []byte("<")); c.left < 0 {
		return 0, errTooMuchXML
	}
	return len(p), nil
}

func (a *archive) countTags() error {
	sheets, text, others := &tagCounter{4 * maxCells}, &tagCounter{maxTags}, &tagCounter{maxOther}
	for name, f := range a.parts {
		counter := others
		switch {
		case name == sharedStrings, name == "xl/calcchain.xml":
			counter = text
		case strings.HasPrefix(name, "xl/worksheets/"):
			counter = sheets
		case strings.HasPrefix(name, "xl/media/"), strings.HasPrefix(name, "xl/pivotcache/"):
			continue // never parsed
		}
		r, err := f.Open()
		if err == nil {
			_, err = io.Copy(counter, r)
			r.Close()
		}
		if errors.Is(err, errTooMuchXML) {
			return err
		} else if err != nil {
			return damaged(err)
		}
	}
	return nil
}

// walk calls visit with each token of a part, and the offset at which it ends.
// A missing part is empty.
func (a *archive) walk(name string, visit func(t xml.Token, offset int64) error) error {
	f := a.parts[name]
	if f == nil {
		return nil
	}
	r, err := f.Open()
	if err != nil {
		return damaged(err)
	}
	defer r.Close()
	depth := 0
	for dec := xml.NewDecoder(r); ; {
		t, err := dec.Token()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return damaged(fmt.Errorf("%.60q: %w", name, err))
		}
		switch t.(type) {
		case xml.StartElement:
			if depth++; depth > maxDepth {
				return errTooMuchXML
			}
		case xml.EndElement:
			depth--
		}
		if err := visit(t, dec.InputOffset()); err != nil {
			return err
		}
	}
}

// each calls visit with every element of a part that has that name.
func (a *archive) each(part, name string, visit func(xml.StartElement) error) error {
	return a.walk(part, func(t xml.Token, _ int64) error {
		if e, ok := t.(xml.StartElement); ok && e.Name.Local == name {
			return visit(e)
		}
		return nil
	})
}

func attr(e xml.StartElement, name string) string {
	for _, a := range e.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

func (a *archive) measureStrings() error {
	var start int64
	return a.walk(sharedStrings, func(t xml.Token, offset int64) error {
		if e, ok := t.(xml.StartElement); ok && e.Name.Local == "si" {
			start = offset
		} else if e, ok := t.(xml.EndElement); ok && e.Name.Local == "si" {
			a.shared = append(a.shared, int(offset-start))
		}
		return nil
	})
}

// checkFormats bounds what a number format can add to every cell that has it.
func (a *archive) checkFormats() error {
	return a.each("xl/styles.xml", "numFmt", func(e xml.StartElement) error {
		if code := attr(e, "formatCode"); len(code) > maxFormat || strings.Count(code, "@") > 4 {
			return errTooMuchXML
		}
		return nil
	})
}

// sheets scans the worksheets that are not hidden.
func (a *archive) sheets() (sheets []*sheetFacts, err error) {
	targets := map[string]string{}
	err = a.each("xl/_rels/workbook.xml.rels", "Relationship", func(e xml.StartElement) error {
		target := attr(e, "Target")
		if !strings.HasPrefix(target, "/") {
			target = "xl/" + target
		}
		targets[attr(e, "Id")] = partName(target)
		return nil
	})
	if err != nil {
		return nil, err
	}
	scanned := map[string]bool{}
	err = a.each("xl/workbook.xml", "sheet", func(e xml.StartElement) error {
		name, part := attr(e, "name"), targets[attr(e, "id")]
		if state := attr(e, "state"); state != "" && state != "visible" || strings.Contains(part, "chartsheets/") {
			return nil
		}
		if a.parts[part] == nil || scanned[part] || scanned[strings.ToLower(name)] {
			return damaged(fmt.Errorf("the sheet %.60q has no contents of its own", name))
		}
		scanned[part], scanned[strings.ToLower(name)] = true, true
		s := scan{archive: a, facts: &sheetFacts{name: name}}
		sheets = append(sheets, s.facts)
		return a.walk(part, s.token)
	})
	if err == nil && len(sheets) == 0 {
		err = errors.New("is not a workbook, or has no visible sheet")
	}
	return sheets, err
}
