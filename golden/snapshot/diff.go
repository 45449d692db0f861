package snapshot

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

const (
	maxDiffLines = 40
	contextLines = 2
)

// diff returns the start of a unified diff of two snapshots that differ, with the
// document's name above each hunk. It compares a document at a time, since udiff
// gives up after some hundred changed lines and shows all between them as changed.
func diff(want, got string) string {
	before, after := byDoc(want), byDoc(got)
	docs := slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after))
	slices.Sort(docs)
	var lines []string
	for _, doc := range slices.Compact(docs) {
		edits := udiff.Lines(before[doc], after[doc])
		unified, _ := udiff.ToUnifiedDiff("", "", before[doc], edits, contextLines) // its own edits always apply
		for _, hunk := range unified.Hunks {
			lines = append(lines, "@@ "+doc)
			for _, line := range hunk.Lines {
				lines = append(lines, signs[line.Kind]+strings.TrimSuffix(line.Content, "\n"))
			}
		}
	}
	if len(lines) == 0 {
		return "(the file has the same documents in another order)"
	}
	return strings.Join(shorten(lines), "\n")
}

var signs = map[udiff.OpKind]string{udiff.Delete: "-", udiff.Insert: "+", udiff.Equal: " "}

// byDoc splits a snapshot at its documents, and keys each part by its first line.
func byDoc(snapshot string) map[string]string {
	parts := map[string]string{}
	for i, part := range strings.Split(snapshot, "\ndoc ") {
		if i > 0 {
			part = "doc " + part
		}
		first, _, _ := strings.Cut(part, "\n")
		parts[first] += part
	}
	return parts
}

// shorten fits a diff on a screen. It thins long runs first, so that a wholesale
// change still shows some old lines and some new.
func shorten(lines []string) []string {
	if len(lines) <= maxDiffLines {
		return lines
	}
	const maxRun = 6
	var kept []string
	for len(lines) > 0 && len(kept) < maxDiffLines-maxRun {
		run := 1
		for run < len(lines) && lines[run][0] == lines[0][0] {
			run++
		}
		kept = append(kept, lines[:min(run, maxRun)]...)
		if run > maxRun {
			kept = append(kept, fmt.Sprintf("%c    (%d more)", lines[0][0], run-maxRun))
		}
		lines = lines[run:]
	}
	if len(lines) > 0 {
		kept = append(kept, fmt.Sprintf("(%d more lines; update the file to see them all in its diff)", len(lines)))
	}
	return kept
}
