package golden_test

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/strategies"
)

func TestIncludeAndExcludeShareTheirPatterns(t *testing.T) {
	const all = "a.md b.txt docs/a.md docs/api/b.md docs/api/c.txt old/docs/d.md"
	dir := folder(t, filesNamed(all))
	for pattern, want := range map[string]string{
		"*.md":           "a.md docs/a.md docs/api/b.md old/docs/d.md",
		"**/*.md":        "a.md docs/a.md docs/api/b.md old/docs/d.md",
		"./*.md":         "a.md",
		"docs/*.md":      "docs/a.md",
		"docs/[^/]*.md":  "docs/a.md",
		"docs/**/*.md":   "docs/a.md docs/api/b.md",
		"docs/**":        "docs/a.md docs/api/b.md docs/api/c.txt",
		"./docs":         "docs/a.md docs/api/b.md docs/api/c.txt",
		"docs/":          "docs/a.md docs/api/b.md docs/api/c.txt old/docs/d.md",
		"docs/api":       "docs/api/b.md docs/api/c.txt",
		"**/api/**/b.md": "docs/api/b.md",
	} {
		included := docIDs(golden.Corpus{Include: []string{pattern}}.Docs(t, dir))
		assert.Equal(t, strings.Fields(want), included, pattern)
		assert.ElementsMatch(t, strings.Fields(all), append(included, docIDs(golden.Corpus{Include: []string{"*"}, Exclude: []string{pattern}}.Docs(t, dir))...), pattern)
	}
	assert.Equal(t, []string{"docs/a.md"}, docIDs(golden.Corpus{Include: []string{"./docs"}, Exclude: []string{"api"}}.Docs(t, dir)))
}

func TestExcludeAloneReadsTwoStarsAsOne(t *testing.T) {
	dir := folder(t, filesNamed("a.md docs/a.md docs/api/a.md"))
	assert.Equal(t, []string{"a.md", "docs/api/a.md"}, docIDs(golden.Corpus{Exclude: []string{"**/a.md"}}.Docs(t, dir)))
}

func TestAnIncludeThatMatchesNothingIsNamed(t *testing.T) {
	dir := folder(t, map[string]string{"a.md": "a", "logo.png": png})
	_ = os.Symlink("gone", filepath.Join(dir, "broken")) // where links work: what is not included cannot fail
	r := &recorder{TB: t}
	assert.Len(t, golden.Corpus{Include: []string{"*.md", "guide"}}.Docs(r, dir), 1)
	assert.Contains(t, r.logs, `Include has "guide", which matches nothing`)

	_, err := golden.Corpus{Include: []string{"guide"}}.LoadDocs(dir)
	assert.ErrorContains(t, err, `Include has "guide", which matches nothing`)
	_, err = golden.Corpus{Include: []string{"["}}.LoadDocs(dir)
	assert.ErrorContains(t, err, `Include has "[": syntax error`)
}

func says(text string) golden.Reader { return func([]byte) (string, error) { return text, nil } }

func TestReadersWinByExtension(t *testing.T) {
	dir := folder(t, map[string]string{"a.ODT": "\x00", "b.html": "<p>b", "c.pdf": "%PDF-", "d.tar.gz": "\x00", "e.svg": "<svg/>"})
	readers := map[string]golden.Reader{
		"odt": says("\ufeffone\r\n"), ".HTML": func(data []byte) (string, error) { return string(data), nil },
		".pdf": says("three"), ".gz": says("short"), ".tar.gz": says("four"), ".svg": says("five"),
	}
	want := []strategies.Document{
		{ID: "a.ODT", Text: "one\n"}, {ID: "b.html", Text: "<p>b"}, {ID: "c.pdf", Text: "three"}, {ID: "d.tar.gz", Text: "four"}, {ID: "e.svg", Text: "five"},
	}
	assert.Equal(t, want, golden.Corpus{Readers: readers}.Docs(t, dir))
	assert.Equal(t, want, golden.Corpus{Readers: readers, Site: true}.Docs(t, dir))
}

func TestAReadersFaultIsNamed(t *testing.T) {
	dir := folder(t, map[string]string{"a.odt": "\x00", "b.md": "b"})
	for want, readers := range map[string]map[string]golden.Reader{
		`a.odt: golden.Corpus.Readers[".odt"]: panic at corpus_options_test.go`: {".odt": func([]byte) (string, error) { panic("torn") }},
		`a.odt: golden.Corpus.Readers[".odt"]: returned no text`:                {".odt": says(" \n")},
		`a.odt: golden.Corpus.Readers["odt"]: returned text that is not UTF-8`:  {"odt": says("caf\xe9")},
		`Readers[".odt"] is nil`:             {".odt": nil},
		`two readers for ".odt"`:             {".odt": says("a"), "ODT": says("b")},
		`"*.odt", which is not an extension`: {"*.odt": says("a")},
	} {
		_, err := golden.Corpus{Readers: readers}.LoadDocs(dir)
		assert.ErrorContains(t, err, want)
	}
	_, err := golden.Corpus{Readers: map[string]golden.Reader{".odt": func([]byte) (string, error) { return "part", io.ErrUnexpectedEOF }}}.LoadDocs(dir)
	require.ErrorIs(t, err, io.ErrUnexpectedEOF)
}
