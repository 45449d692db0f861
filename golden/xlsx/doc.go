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
