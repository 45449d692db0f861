package xlsx

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/ragtest/ragtest/internal/load/ooxml"
)

// Limits on what a workbook may expand to, beside ooxml.UnzipLimit.
const (
	maxText       = 256 << 20
	maxCells      = 5_000_000 // with the empty ones above and to the left of others
	maxSheetTags  = 4 * maxCells
	maxStringTags = 4_000_000
	maxOtherTags  = 500_000
	maxDepth      = 100
	maxFormat     = 1024
)

var (
	errTooMuchText  = fmt.Errorf("the workbook's cells expand past the limit of %d MiB of text", maxText>>20)
	errTooManyCells = fmt.Errorf("the workbook spans more than the limit of %d million cells", maxCells/1_000_000)
	errTooMuchXML   = errors.New("the workbook expands past the limit on its XML")
)

// archive is a first look at a workbook's XML. excelize bounds the unzipped size
// but not what it builds from it, and its row reader passes over broken XML,
// errors and formulas with no result.
type archive struct {
	parts       map[string][]byte
	stringSizes []int // of each shared string
	cells, text int   // in the sheets so far
}

func inspect(data []byte, options excelize.Options) ([]*sheetFacts, error) {
	parts, err := unzip(data, options)
	if err != nil {
		return nil, err
	}
	a := archive{parts: parts}
	if err := a.checkTagCounts(); err != nil {
		return nil, err
	}
	if err := errors.Join(a.measureStrings(), a.checkFormats()); err != nil {
		return nil, err
	}
	return a.sheets()
}

// unzip has excelize expand a workbook within its limits, without parsing it.
func unzip(data []byte, options excelize.Options) (map[string][]byte, error) {
	if ooxml.IsCompoundFile(data) {
		return nil, errors.New("the workbook has a password or is in the old .xls format; save it as a plain .xlsx")
	}
	z, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, fmt.Errorf("is not a workbook, or is cut short: %w", err)
	}
	files, _, err := excelize.NewFile(options).ReadZipReader(z)
	if err != nil {
		return nil, fmt.Errorf("the workbook is damaged, or expands past the limit of %d MiB for a file of its size: %w", options.UnzipSizeLimit>>20, err)
	}
	parts := map[string][]byte{}
	for name, content := range files {
		parts[ooxml.PartName(name)] = content
	}
	if len(parts) < len(z.File) {
		return nil, damaged(errors.New("two of its parts have one name"))
	}
	for _, f := range z.File { // excelize ignores checksums
		if f.CRC32 != 0 && f.CRC32 != crc32.ChecksumIEEE(parts[ooxml.PartName(f.Name)]) {
			return nil, damaged(fmt.Errorf("%.60q: %w", f.Name, zip.ErrChecksum))
		}
	}
	return parts, nil
}

const sharedStrings = "xl/sharedstrings.xml"

// checkTagCounts bounds the elements that excelize would hold in memory.
func (a *archive) checkTagCounts() error {
	var sheetTags, stringTags, otherTags int
	for name, content := range a.parts {
		switch tags := bytes.Count(content, []byte("<")); {
		case name == sharedStrings, name == "xl/calcchain.xml":
			stringTags += tags
		case strings.HasPrefix(name, "xl/worksheets/"):
			sheetTags += tags
		case strings.HasPrefix(name, "xl/media/"), strings.HasPrefix(name, "xl/pivotcache/"): // never parsed
		default:
			otherTags += tags
		}
	}
	if sheetTags > maxSheetTags || stringTags > maxStringTags || otherTags > maxOtherTags {
		return errTooMuchXML
	}
	return nil
}

// walk calls visit with each token of a part, and the offset at which it ends.
// A missing part is empty.
func (a *archive) walk(name string, visit func(t xml.Token, offset int64) error) error {
	depth := 0
	for dec := xml.NewDecoder(bytes.NewReader(a.parts[name])); ; {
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

// eachElement calls visit with every element of a part that has that name.
func (a *archive) eachElement(part, name string, visit func(xml.StartElement) error) error {
	return a.walk(part, func(t xml.Token, _ int64) error {
		if e, ok := t.(xml.StartElement); ok && e.Name.Local == name {
			return visit(e)
		}
		return nil
	})
}

func attr(e xml.StartElement, name string) string { return ooxml.Attr(e.Attr, name) }

func (a *archive) measureStrings() error {
	var start int64
	return a.walk(sharedStrings, func(t xml.Token, offset int64) error {
		if e, ok := t.(xml.StartElement); ok && e.Name.Local == "si" {
			start = offset
		} else if e, ok := t.(xml.EndElement); ok && e.Name.Local == "si" {
			a.stringSizes = append(a.stringSizes, int(offset-start))
		}
		return nil
	})
}

// checkFormats bounds what a number format can add to every cell that has it.
func (a *archive) checkFormats() error {
	return a.eachElement("xl/styles.xml", "numFmt", func(e xml.StartElement) error {
		if code := attr(e, "formatCode"); len(code) > maxFormat || strings.Count(code, "@") > 4 {
			return errTooMuchXML
		}
		return nil
	})
}

// sheets scans the worksheets that are not hidden.
func (a *archive) sheets() (sheets []*sheetFacts, err error) {
	targets := map[string]string{}
	err = a.eachElement("xl/_rels/workbook.xml.rels", "Relationship", func(e xml.StartElement) error {
		target := attr(e, "Target")
		if !strings.HasPrefix(target, "/") {
			target = "xl/" + target
		}
		targets[attr(e, "Id")] = ooxml.PartName(target)
		return nil
	})
	if err != nil {
		return nil, err
	}
	scanned := map[string]bool{}
	err = a.eachElement("xl/workbook.xml", "sheet", func(e xml.StartElement) error {
		name, part := attr(e, "name"), targets[attr(e, "id")]
		if state := attr(e, "state"); state != "" && state != "visible" || strings.Contains(part, "chartsheets/") {
			return nil
		}
		if a.parts[part] == nil || scanned[part] || scanned[strings.ToLower(name)] {
			return damaged(fmt.Errorf("the sheet %.60q has no contents of its own", name))
		}
		scanned[part], scanned[strings.ToLower(name)] = true, true
		s := sheetScanner{archive: a, sheetFacts: &sheetFacts{name: name}}
		sheets = append(sheets, s.sheetFacts)
		return a.walk(part, s.token)
	})
	if err == nil && len(sheets) == 0 {
		err = errors.New("is not a workbook, or has no visible sheet")
	}
	return sheets, err
}
