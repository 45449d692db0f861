package syntax

import (
	"errors"
	"iter"
	"strings"
)

// Row is a row of a table, in a text file or a workbook, and the line on which it starts.
type Row struct {
	Line  int32
	Cells []Cell
	Err   error
}

// Cell is what a cell shows, or why that cannot be trusted.
type Cell struct {
	Text string
	Err  error
}

// MaxCSVColumns is the most cells in a row, as in a spreadsheet.
const MaxCSVColumns = 16384

var (
	errUnclosedQuote = errors.New("a quote opens a cell and is never closed")
	errStrayQuote    = errors.New(`a quoted cell is not closed, or has a quote inside that is not doubled ("")`)
	errTooManyCells  = errors.New("the row has more than the limit of 16384 cells")
)

// CSV yields the rows of text, whose line ends are LF and whose cells are
// divided by sep. Unlike encoding/csv it takes the stray quote in 12" pipe without
// also letting an unclosed quote swallow the rows below, and reads on after a bad row.
// The cells are reused for the next row.
func CSV(text string, sep byte) iter.Seq[Row] {
	return func(yield func(Row) bool) {
		s := csvScanner{rest: text, sep: sep, stops: string([]byte{sep, '\n'})}
		row := Row{Line: 1}
		for s.rest != "" {
			before := s.rest
			if row.Cells, row.Err = s.row(row.Cells[:0]); row.Err != nil {
				_, s.rest, _ = strings.Cut(s.rest, "\n")
			}
			if !yield(row) {
				return
			}
			row.Line += int32(strings.Count(before[:len(before)-len(s.rest)], "\n"))
		}
	}
}

type csvScanner struct {
	rest  string
	sep   byte
	stops string
}

func (s *csvScanner) row(cells []Cell) ([]Cell, error) {
	for len(cells) < MaxCSVColumns {
		cell, err := s.cell()
		if err != nil {
			return cells[:0], err
		}
		cells = append(cells, Cell{Text: cell})
		if s.rest == "" {
			return cells, nil
		}
		stop := s.rest[0]
		if s.rest = s.rest[1:]; stop == '\n' {
			return cells, nil
		}
	}
	return cells[:0], errTooManyCells
}

// cell reads up to the separator or line end that follows a cell.
func (s *csvScanner) cell() (string, error) {
	body, quoted := strings.CutPrefix(strings.TrimLeft(s.rest, " "), `"`)
	var err error
	if quoted {
		var cell string
		if cell, err = s.quoted(body); err == nil {
			return cell, nil
		}
	}
	n := strings.IndexAny(s.rest, s.stops)
	if n < 0 {
		n = len(s.rest)
	}
	cell := s.rest[:n]
	// A cell may merely begin with a quotation: "Express" ferry.
	if quoted && (strings.Count(cell, `"`)%2 != 0 || strings.HasSuffix(strings.TrimSpace(cell), `"`) || s.sep != '\t' && strings.Count(cell, `"`) > 2) {
		return "", err
	}
	s.rest = s.rest[n:]
	return cell, nil
}

func (s *csvScanner) quoted(body string) (string, error) {
	for n := 0; ; n += 2 {
		i := strings.IndexByte(body[n:], '"')
		if i < 0 {
			return "", errUnclosedQuote
		}
		n += i
		if strings.HasPrefix(body[n+1:], `"`) {
			continue
		}
		after := strings.TrimLeft(body[n+1:], " ")
		if after != "" && after[0] != s.sep && after[0] != '\n' {
			return "", errStrayQuote
		}
		s.rest = after
		return strings.ReplaceAll(body[:n], `""`, `"`), nil
	}
}
