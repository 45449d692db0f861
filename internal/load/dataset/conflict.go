package dataset

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/ragtest/ragtest/internal/load/syntax"
	"github.com/ragtest/ragtest/internal/load/textfile"
)

const fencedConflict = "has what looks like a git merge conflict; it is inside a code fence, so it was read as text"

// refuseConflicts reports whether text has a whole merge conflict. It goes before
// parsing, since git also writes one inside a quoted value of several lines.
func (l *loader) refuseConflicts(text string) (refused bool) {
	for line, fenced := range textfile.Conflicts(text) {
		if fenced {
			l.warn(int32(line), fencedConflict)
			continue
		}
		l.fail(int32(line), "%s (if a value quotes one, indent its lines)", textfile.ConflictProblem)
		refused = true
	}
	return refused
}

// refuseMarkers reports whether a marker explains why JSON or YAML did not parse.
func (l *loader) refuseMarkers(text string) (refused bool) {
	for line := range textfile.ConflictMarkers(text) {
		l.fail(int32(line), "%s", textfile.ConflictProblem)
		refused = true
	}
	return refused
}

// refuseConflictRows reports whether the rows spell a whole conflict. A
// spreadsheet that saved the file may have quoted the markers or moved them.
func (l *loader) refuseConflictRows(text string, rows iter.Seq[syntax.Row]) (refused bool) {
	if !strings.Contains(text, "<<<<<<<") {
		return false
	}
	var firstCells strings.Builder // one line for each row with text
	var lines []int32
	for row := range rows {
		if i := slices.IndexFunc(row.Cells, hasText); i >= 0 {
			first, _, _ := strings.Cut(strings.TrimSpace(row.Cells[i].Text), "\n")
			firstCells.WriteString(first + "\n")
			lines = append(lines, row.Line)
		}
	}
	for n := range textfile.Conflicts(firstCells.String()) {
		l.fail(lines[n-1], "%s", textfile.ConflictProblem)
		refused = true
	}
	return refused
}

// refuseMarkerRows reports whether a row below the header is a marker that was left behind.
func (l *loader) refuseMarkerRows(text string, h header, rows iter.Seq[syntax.Row]) (refused bool) {
	signs := maps.Collect(textfile.ConflictMarkers(text))
	if len(signs) == 0 {
		return false
	}
	for row := range rows {
		sign := signs[int(row.Line)]
		if sign == 0 || row.Line <= h.line || len(row.Cells) == 0 || !hasText(row.Cells[0]) {
			continue
		}
		// A question may start like a marker. But the closing one may be
		// labelled with a commit's subject, and so have a separator in it.
		if sign == '>' || !slices.ContainsFunc(row.Cells[1:], hasText) {
			l.fail(row.Line, "%s (if it is a value, put it in quotes)", textfile.ConflictProblem)
			refused = true
		}
	}
	return refused
}
