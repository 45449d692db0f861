package golden

import (
	"github.com/ragtest/ragtest/internal/load/dataset"
	"github.com/ragtest/ragtest/internal/load/syntax"
)

// Sheet is one table of a workbook, for [RegisterFormat].
type Sheet struct {
	Name string
	Rows [][]Cell // from the sheet's first row; they may be ragged or empty
}

// Cell is the text that a cell of a [Sheet] shows.
type Cell struct {
	Text string
	Err  error // why Text cannot be trusted; an error only if the cell is needed
}

// RegisterFormat lets [Load] and evaltest.Answers read the files that end in
// ext, such as ".xlsx". Headers and columns are found in the sheets as in a CSV
// file. A format's package calls it from init, as golden/xlsx does.
func RegisterFormat(ext string, read func(data []byte) ([]Sheet, error)) {
	dataset.Register(ext, func(data []byte) ([]dataset.Sheet, error) {
		sheets, err := read(data)
		out := make([]dataset.Sheet, len(sheets))
		for i, sheet := range sheets {
			out[i] = dataset.Sheet{Name: sheet.Name, Rows: make([]syntax.Row, len(sheet.Rows))}
			for j, row := range sheet.Rows {
				cells := make([]syntax.Cell, len(row))
				for k, cell := range row {
					cells[k] = syntax.Cell(cell)
				}
				out[i].Rows[j] = syntax.Row{Line: int32(j + 1), Cells: cells}
			}
		}
		return out, err
	})
}
