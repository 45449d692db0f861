package snapshot

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"gotest.tools/v3/golden"
)

const maxDiffLines = 40

// diff returns the start of a unified diff of two snapshots that differ.
func diff(want, got string) string {
	// golden compares with a file's exact bytes, so give it a copy free of CRLF.
	dir, err := os.MkdirTemp("", "ragtest-snapshot-")
	if err != nil {
		return fmt.Sprintf("(no diff: %v)", err)
	}
	defer os.RemoveAll(dir)
	file, err := filepath.Abs(filepath.Join(dir, "want"))
	if err == nil {
		err = os.WriteFile(file, []byte(want), 0o600)
	}
	if err != nil {
		return fmt.Sprintf("(no diff: %v)", err)
	}
	failure, ok := golden.String(got, file)().(interface{ FailureMessage() string })
	if !ok {
		return "(no diff)"
	}
	var lines []string
	for line := range strings.Lines(failure.FailureMessage()) {
		// This leaves out its file header, and its advice, which names the copy.
		if strings.ContainsAny(line[:1], "@-+ ") && !strings.HasPrefix(line, "--- ") && !strings.HasPrefix(line, "+++ ") {
			lines = append(lines, strings.TrimRight(line, "\n"))
		}
	}
	return strings.Join(shorten(nameDocs(lines, want)), "\n")
}

// nameDocs adds to each hunk header the document that the hunk begins in.
func nameDocs(lines []string, want string) []string {
	old := strings.Split(want, "\n")
	doc, read := "", 0
	for i, line := range lines {
		var start int
		if _, err := fmt.Sscanf(line, "@@ -%d", &start); err != nil {
			continue
		}
		// A hunk has two lines of context before its first change.
		for ; read < min(start+2, len(old)); read++ {
			if strings.HasPrefix(old[read], "doc ") {
				doc = old[read]
			}
		}
		lines[i] = strings.TrimSpace(line + " " + doc)
	}
	return lines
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
