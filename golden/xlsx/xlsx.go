// Package xlsx lets golden.Load and evaltest.Answers read Excel workbooks
// (.xlsx and .xlsm). Import it for its side effect:
//
//	import _ "github.com/ragtest/ragtest/golden/xlsx"
//
// It is a package of its own because excelize is large.
//
// A cell is read as it is shown, so 007 and 2.50 keep their zeros. It is an
// error to need a cell that shows a rounded number, holds an error such as
// #N/A, or has a formula that was never calculated. Hidden sheets are left out.
package xlsx

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/xuri/excelize/v2"

	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/load/ooxml"
)

func init() {
	golden.RegisterFormat(".xlsx", read)
	golden.RegisterFormat(".xlsm", read)
}

func read(data []byte) (sheets []golden.Sheet, err error) {
	limit := ooxml.UnzipLimit(len(data))
	options := excelize.Options{
		UnzipSizeLimit:    limit,
		UnzipXMLSizeLimit: limit, // so that no part goes to a temporary file
		// The default date format depends on the reader's locale.
		ShortDatePattern: "yyyy-mm-dd",
	}
	book, err := inspect(data, options)
	if err != nil {
		return nil, err
	}
	defer func() {
		if p := recover(); p != nil { // excelize trusts the indexes in a file
			sheets, err = nil, damaged(fmt.Errorf("%v", p))
		}
	}()
	f, err := excelize.OpenReader(bytes.NewReader(data), options)
	if err != nil {
		return nil, damaged(err)
	}
	defer f.Close()
	size := 0
	for _, facts := range book {
		sheet, err := readSheet(f, facts.name, &size)
		if err == nil {
			err = facts.apply(sheet.Rows, f)
		}
		if err != nil {
			return nil, err
		}
		sheets = append(sheets, sheet)
	}
	return sheets, nil
}

func damaged(err error) error { return fmt.Errorf("the workbook is damaged: %w", err) }

func readSheet(f *excelize.File, name string, size *int) (golden.Sheet, error) {
	sheet := golden.Sheet{Name: name}
	rows, err := f.Rows(name)
	if err != nil {
		return sheet, damaged(err)
	}
	defer rows.Close()
	for rows.Next() {
		texts, err := rows.Columns()
		if err != nil {
			return sheet, damaged(err)
		}
		cells := make([]golden.Cell, len(texts))
		for i, text := range texts {
			cells[i].Text = text
			*size += len(text)
		}
		if *size > maxText {
			return sheet, errTooMuchText
		}
		sheet.Rows = append(sheet.Rows, cells)
	}
	if err := rows.Error(); err != nil {
		return sheet, damaged(err)
	}
	return sheet, nil
}

// apply marks the cells that do not show what they hold, and repeats a merged
// cell in each of its rows.
func (s *sheetFacts) apply(rows [][]golden.Cell, f *excelize.File) error {
	cell := func(at position) *golden.Cell {
		row := &rows[at.row-1]
		*row = append(*row, make([]golden.Cell, max(at.col-len(*row), 0))...)
		return &(*row)[at.col-1]
	}
	for _, note := range s.notes {
		if note.row > len(rows) {
			return damaged(errors.New("its rows are out of order"))
		}
		switch c := cell(note.position); {
		case note.err != nil:
			c.Err = fmt.Errorf("cell %s %w", note.position, note.err)
		case rounded(c.Text, note.value) && !isDate(f, note.style):
			c.Err = fmt.Errorf("cell %s shows %.40q but holds %.40s; type the one you mean as text", note.position, c.Text, note.value)
		}
	}
	for _, m := range s.merges {
		for row := m.top.row + 1; row <= min(m.bottom, len(rows)); row++ {
			if len(rows[row-1]) > 0 {
				*cell(position{row, m.top.col}) = *cell(m.top)
			}
		}
	}
	return nil
}
