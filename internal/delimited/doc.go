// Package delimited splits CSV and its relatives into rows of cells.
//
// Unlike encoding/csv it takes the stray quote in 12" pipe without also letting
// an unclosed quote swallow the rows below, and reads on after a bad row.
package delimited
