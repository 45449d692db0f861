package xlsx

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

// sheetFacts is what the text of a sheet's cells does not tell.
type sheetFacts struct {
	name   string
	notes  []note
	merges []merge
}

// position counts from 1.
type position struct{ row, col int }

func (p position) String() string {
	name, _ := excelize.CoordinatesToCellName(p.col, p.row) // the scan checked the range
	return name
}

var errUncalculated = errors.New("has a formula that was never calculated; open the workbook and save it")

// note marks a cell whose text may not be what it holds.
type note struct {
	position
	err   error // why it is not; if nil, the cell is a number that its style may round
	value string
	style int
}

// merge is the first column of a merged range that spans rows.
type merge struct {
	top    position
	bottom int
}

// sheetScanner reads the XML of one sheet.
type sheetScanner struct {
	*archive
	*sheetFacts

	at                       position
	width                    int // of the row so far, up to its last value
	kind, value              string
	style                    int
	formula, filled, inValue bool
}

func (s *sheetScanner) token(t xml.Token, _ int64) error {
	switch t := t.(type) {
	case xml.StartElement:
		return s.open(t)
	case xml.CharData:
		if s.inValue && len(s.value) < 64 {
			s.value += string(t[:min(len(t), 64)])
		}
	case xml.EndElement:
		if s.inValue = false; t.Name.Local == "c" {
			return s.closeCell()
		}
	}
	return nil
}

func (s *sheetScanner) open(e xml.StartElement) error {
	switch e.Name.Local {
	case "row":
		ref, row := attr(e, "r"), s.at.row+1
		if ref != "" {
			row, _ = strconv.Atoi(ref)
		}
		if row <= s.at.row || row > excelize.TotalRows {
			return s.misplaced("row " + cmp.Or(ref, strconv.Itoa(row)))
		}
		skipped := row - s.at.row
		s.at, s.width = position{row: row}, 0
		return s.countCells(skipped)
	case "c":
		ref, col := attr(e, "r"), s.at.col+1
		if ref != "" {
			col, _, _ = excelize.CellNameToCoordinates(ref)
		}
		if col <= s.at.col || col > excelize.MaxColumns || s.at.row == 0 {
			return s.misplaced(cmp.Or(ref, "a cell"))
		}
		s.style, _ = strconv.Atoi(attr(e, "s"))
		s.at.col, s.kind, s.value = col, attr(e, "t"), ""
		s.formula, s.filled = false, false
	case "f":
		s.formula = true
	case "v":
		s.inValue, s.filled = true, true
	case "is":
		s.filled = true
	case "mergeCell":
		return s.addMerge(attr(e, "ref"))
	}
	return nil
}

func (s *sheetScanner) misplaced(ref string) error {
	return damaged(fmt.Errorf("the sheet %.60q has %.20q out of place", s.name, ref))
}

func (s *sheetScanner) countCells(cells int) error {
	if s.cells += cells; s.cells > maxCells {
		return errTooManyCells
	}
	return nil
}

func (s *sheetScanner) closeCell() error {
	if !s.filled && !s.formula || s.at.col == 0 {
		return nil
	}
	value := strings.TrimSpace(s.value)
	switch {
	case s.kind == "e":
		s.notes = append(s.notes, note{position: s.at, err: fmt.Errorf("holds the error %.20q", value)})
	// A formula whose result is the empty text has an empty value of type str.
	case s.formula && value == "" && (!s.filled || s.kind != "str" && s.kind != "inlineStr"):
		s.notes = append(s.notes, note{position: s.at, err: errUncalculated})
	case s.kind == "s" && value != "":
		i, err := strconv.Atoi(value)
		if err != nil || i < 0 || i >= len(s.stringSizes) {
			return damaged(fmt.Errorf("the text of cell %s is missing", s.at))
		}
		if s.text += s.stringSizes[i]; s.text > maxText {
			return errTooMuchText
		}
	case s.style != 0 && (s.kind == "" || s.kind == "n"):
		s.notes = append(s.notes, note{position: s.at, value: value, style: s.style})
	}
	wider := s.at.col - s.width
	s.width = s.at.col
	return s.countCells(wider)
}

func (s *sheetScanner) addMerge(ref string) error {
	from, to, _ := strings.Cut(ref, ":")
	col, top, err := excelize.CellNameToCoordinates(from)
	if err != nil {
		return s.misplaced(ref)
	}
	_, bottom, _ := excelize.CellNameToCoordinates(to)
	if bottom = min(bottom, s.at.row); bottom <= top {
		return nil
	}
	s.merges = append(s.merges, merge{position{top, col}, bottom})
	return s.countCells((bottom - top + 1) * col)
}
