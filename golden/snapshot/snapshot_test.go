package snapshot_test

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/golden/snapshot"
	"github.com/ragtest/ragtest/internal/dev/testkit"
	"github.com/ragtest/ragtest/strategies"
)

func TestMain(m *testing.M) { testkit.Main(m) }

// recorder is a test whose failures are collected, not reported.
type recorder struct {
	testing.TB
	failure string
}

func (r *recorder) Errorf(format string, args ...any) { r.failure += fmt.Sprintf(format, args...) }
func (r *recorder) Logf(string, ...any)               {}

// run returns the message with which Chunks fails, or "".
func run(t *testing.T, c strategies.Chunker, docs []strategies.Document, name string) string {
	t.Helper()
	r := &recorder{TB: t}
	ok := snapshot.Chunks(r, c, docs, name)
	require.Equal(t, r.failure == "", ok, "the result must agree with the failure: %s", r.failure)
	return r.failure
}

// record writes a snapshot in a new folder and returns its path.
func record(t *testing.T, c strategies.Chunker, docs []strategies.Document) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), "new", "chunks.golden")
	t.Setenv("RAGTEST_UPDATE", "1")
	require.Empty(t, run(t, c, docs, file))
	t.Setenv("RAGTEST_UPDATE", "")
	return file
}

func read(t *testing.T, file string) string {
	t.Helper()
	data, err := os.ReadFile(file)
	require.NoError(t, err)
	return string(data)
}

func doc(text string) []strategies.Document {
	return []strategies.Document{{ID: "log.txt", Text: text}}
}

var byLine = strategies.FromSplitter(func(text string) ([]string, error) { return strings.Split(text, "\n"), nil })

func logbook(lines int) string {
	var b strings.Builder
	for i := range lines {
		fmt.Fprintf(&b, "Crossing %d left the north pier on time, met a light swell, and came in with nothing to report.\n", i)
	}
	return b.String()
}

func TestVersion1StillOpens(t *testing.T) {
	docs := []strategies.Document{
		{ID: "odd.txt", Text: "tab\t\"quote\" \\ \x1b[31m \xff \u202e 渡轮 🦭"},
		{ID: "blank.txt", Text: " \n"},
		{ID: "ferry.md", Text: "Read this first.\n\n# Tickets\n\nBuy them at the pier or on board. Bicycles and dogs are free on weekdays.\n\n## Refunds\n\nAsk within nine days.\n"},
	}
	// A copy, so that -update cannot rewrite the fixture.
	file := filepath.Join(t.TempDir(), "v1.golden")
	require.NoError(t, os.WriteFile(file, []byte(read(t, "testdata/v1.golden")), 0o600))
	assert.Empty(t, run(t, strategies.Markdown{Size: 100}, docs, file))
}

func TestMovingOneBoundaryChangesTwoLines(t *testing.T) {
	text := logbook(200)
	moved := strings.Replace(text, " report.\nCrossing 7 ", "\nreport. Crossing 7 ", 1)
	file := record(t, byLine, doc(text))

	before, after := strings.Split(read(t, file), "\n"), strings.Split(read(t, record(t, byLine, doc(moved))), "\n")
	assert.Len(t, slices.DeleteFunc(after, func(line string) bool { return slices.Contains(before, line) }), 2)

	failure := run(t, byLine, doc(moved), file)
	assert.Equal(t, 2, strings.Count(failure, "\n-"), failure)
	assert.Equal(t, 2, strings.Count(failure, "\n+"), failure)
	assert.Contains(t, failure, `"report. Crossing 7 left`)
	assert.Contains(t, failure, `@@ doc "log.txt"`)
	assert.Contains(t, failure, `RAGTEST_UPDATE=1 go test -v -run '^TestMovingOneBoundaryChangesTwoLines$' github.com/ragtest/ragtest/golden/snapshot`)
}

func TestInsertingAChunkLeavesLaterLinesAlone(t *testing.T) {
	failure := run(t, byLine, doc("A new first line.\n"+logbook(50)), record(t, byLine, doc(logbook(50))))
	assert.Contains(t, failure, "50 then, 51 now")
	assert.Equal(t, 0, strings.Count(failure, "\n-"), failure)
	assert.Equal(t, 1, strings.Count(failure, "\n+"), failure)
}

func TestAnyChangeOfTextShows(t *testing.T) {
	text := logbook(1)
	file := record(t, byLine, doc(text))
	for name, changed := range map[string]string{
		"a letter in the unquoted middle": strings.Replace(text, "light", "night", 1),
		"a space for a tab":               strings.Replace(text, "met a", "met\ta", 1),
		"a trailing space":                strings.Replace(text, "\n", " \n", 1),
	} {
		assert.Contains(t, run(t, byLine, doc(changed), file), "the chunks changed", name)
	}
}

func TestAWholesaleChangeFitsOneScreen(t *testing.T) {
	failure := run(t, strategies.Fixed{Size: 70}, doc(logbook(500)), record(t, byLine, doc(logbook(500))))
	assert.Less(t, strings.Count(failure, "\n"), 45)
	assert.Contains(t, failure, "\n-")
	assert.Contains(t, failure, "\n+")
}

func TestAddingLongDocumentsLeavesTheOthersAlone(t *testing.T) {
	var docs []strategies.Document
	for _, id := range []string{"a", "b", "c", "d"} {
		docs = append(docs, strategies.Document{ID: id, Text: strings.ReplaceAll(logbook(200), "north", id)})
	}
	failure := run(t, byLine, docs, record(t, byLine, []strategies.Document{docs[0], docs[2]}))
	assert.NotContains(t, failure, "\n-")
	assert.Contains(t, failure, "\n+doc \"b\"")
	assert.Contains(t, failure, "\n+doc \"d\"")
}

func TestEditsByHandShowSafely(t *testing.T) {
	docs := []strategies.Document{{ID: "a", Text: "one"}, {ID: "b", Text: "two"}}
	file := record(t, byLine, docs)
	parts := strings.Split(read(t, file), "\ndoc ")
	for edited, want := range map[string]string{
		strings.Join([]string{parts[0], parts[2], parts[1]}, "\ndoc "): "in another order",
		read(t, file) + "\x1b[2J":                                      `-\x1b[2J`,
	} {
		require.NoError(t, os.WriteFile(file, []byte(edited), 0o600))
		assert.Contains(t, run(t, byLine, docs, file), want)
	}
}

func TestCRLFCheckout(t *testing.T) {
	crlf := func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") }
	c, text := strategies.Fixed{Size: 150}, logbook(20)
	file := record(t, c, doc(text))
	assert.Equal(t, read(t, file), read(t, record(t, c, doc(crlf(text)))))

	require.NoError(t, os.WriteFile(file, []byte(crlf(read(t, file))), 0o600))
	assert.Empty(t, run(t, c, doc(crlf(text)), file))
	failure := run(t, c, doc(crlf(strings.Replace(text, "light", "heavy", 1))), file)
	assert.Equal(t, 1, strings.Count(failure, "\n-"), failure)
}

func TestUpdateFlag(t *testing.T) {
	file := record(t, byLine, doc("old"))
	require.NoError(t, flag.Set("update", "true"))
	failure := run(t, byLine, doc("new"), file)
	require.NoError(t, flag.Set("update", "false"))
	assert.Empty(t, failure)
	assert.Contains(t, read(t, file), `"new"`)
}

func TestOnlyAFullUpdateRewrites(t *testing.T) {
	file := record(t, byLine, doc("a"))
	before := read(t, file)
	t.Setenv("RAGTEST_UPDATE", "new")
	assert.Contains(t, run(t, byLine, doc("b"), file), "the chunks changed")
	t.Setenv("RAGTEST_UPDATE", "1")
	t.Setenv("RAGTEST_STRICT", "1")
	assert.Contains(t, run(t, byLine, doc("b"), file), "RAGTEST_STRICT is set")
	assert.Equal(t, before, read(t, file))
}

func TestAnUpdateShowsInTheJobSummary(t *testing.T) {
	summary := filepath.Join(t.TempDir(), "summary")
	t.Setenv("GITHUB_ACTIONS", "true")
	t.Setenv("GITHUB_STEP_SUMMARY", summary)
	record(t, byLine, doc("a"))
	assert.Regexp(t, `(?s)Nothing was checked.*chunks.golden: RAGTEST_UPDATE wrote 1 chunks`, read(t, summary))
}

func TestARelativeNameIsUnderTestdata(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("RAGTEST_UPDATE", "1")
	require.Empty(t, run(t, byLine, doc("text"), "chunks.golden"))
	assert.FileExists(t, "testdata/chunks.golden")
}

func TestFailuresLeaveTheFileAlone(t *testing.T) {
	broken := strategies.FromSplitter(func(string) ([]string, error) { return nil, errors.New("out of scissors") })
	const newer = "ragtest chunk snapshot, version 2\n"
	for _, c := range []struct {
		name, update, file string
		chunker            strategies.Chunker
		docs               []strategies.Document
		want               string
	}{
		{"missing", "", "", byLine, doc("a"), "does not exist. To create it, run:\n  RAGTEST_UPDATE=1 go test"},
		{"no documents", "1", "", byLine, nil, "nothing to snapshot: 0 documents"},
		{"no chunks", "1", "", byLine, doc(" "), `-run '^TestFailuresLeaveTheFileAlone$/^no_chunks$'`},
		{"nil chunker", "1", "", nil, doc("a"), "the chunker is nil"},
		{"chunker fails", "1", "", broken, doc("a"), "out of scissors"},
		{"bad setting", "yes please", "", byLine, doc("a"), "RAGTEST_UPDATE"},
		{"newer format", "", newer, byLine, doc("a"), "version 2"},
		{"newer format on update", "1", newer, byLine, doc("a"), "upgrade ragtest"},
		{"another kind of file", "", "notes\n", byLine, doc("a"), "not a chunk snapshot"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Setenv("RAGTEST_UPDATE", c.update)
			file := filepath.Join(t.TempDir(), "chunks.golden")
			if c.file != "" {
				require.NoError(t, os.WriteFile(file, []byte(c.file), 0o600))
			}
			assert.Contains(t, run(t, c.chunker, c.docs, file), c.want)
			if c.file == "" {
				assert.NoFileExists(t, file)
			} else {
				assert.Equal(t, c.file, read(t, file))
			}
		})
	}
	assert.Contains(t, run(t, byLine, doc("a"), ""), "the name is empty")
}
