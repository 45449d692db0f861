package golden_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/strategies"
)

func folder(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), ".corpus") // a hidden root is still read
	for name, content := range files {
		path := filepath.Join(dir, name)
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
		require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	}
	return dir
}

func TestDocsAreTheSameInEveryEncodingAndCheckout(t *testing.T) {
	want := []strategies.Document{
		{ID: "a.md", Text: "# Café\n\nSoup is €3.\n"},
		{ID: "a/PAGE.HTM", Text: "## Café\n\n```\nx\ny\n```\n", Meta: map[string]string{"title": "Menu"}},
		{ID: "empty.txt"},
	}
	for name, encode := range encodings {
		for _, end := range []string{"\n", "\r\n"} {
			save := func(s string) string { return encode(strings.ReplaceAll(s, "\n", end)) }
			assert.Equal(t, want, golden.Docs(t, folder(t, map[string]string{
				"a.md":       save(want[0].Text),
				"a/PAGE.HTM": save("<title>Menu</title>\n<h2>Café</h2>\n<pre>x\ny</pre>"),
				"empty.txt":  save(""),
				".DS_Store":  "\x00", ".git/config": "x", "a/Thumbs.db": "\x00", "~$notes.docx": "\x00",
			})), "%s %q", name, end)
		}
	}
}

func TestEveryUnreadableFileIsNamed(t *testing.T) {
	dir := folder(t, map[string]string{
		"good.md":       "Fine.",
		"scan.txt":      "%PDF-1.4\nall ASCII",
		"img/logo.png":  "\x89PNG\r\n",
		"img/plan.svg":  "<svg/>",
		"old/app.html":  "<script>render()</script>",
		"old/cz.html":   "<meta charset=ISO-8859-2><p>\xe8aj",
		"old/notes.txt": "\xcf\xf0\xe8\xe2\xe5\xf2",
	})
	docs, err := golden.LoadDocs(dir)
	assert.Nil(t, docs)
	for _, want := range []string{
		"scan.txt: is a PDF", "logo.png: is an image", "plan.svg: is an image", "app.html: is a page that shows no text",
		`cz.html: is encoded in "iso-8859-2"`, "notes.txt: is not text in UTF-8", "golden.Corpus{Exclude",
	} {
		assert.ErrorContains(t, err, want)
	}

	docs = golden.Corpus{Exclude: []string{"scan.*", "img/", "old/*"}}.Docs(t, dir)
	assert.Equal(t, []strategies.Document{{ID: "good.md", Text: "Fine."}}, docs)
	_, err = golden.Corpus{Exclude: []string{"["}}.LoadDocs(dir)
	assert.ErrorContains(t, err, "syntax error in pattern")
	_, err = golden.LoadDocs(filepath.Join(dir, "good.md"))
	assert.ErrorContains(t, err, "not a folder")
}

func TestLinksAreFollowedOrNamed(t *testing.T) {
	dir := folder(t, map[string]string{"a.md": "a"})
	if err := os.Symlink(folder(t, map[string]string{"b.md": "b"}), filepath.Join(dir, "linked")); err != nil {
		t.Skipf("no symbolic links here: %v", err)
	}
	assert.Equal(t, []strategies.Document{{ID: "a.md", Text: "a"}, {ID: "linked/b.md", Text: "b"}}, golden.Docs(t, dir))

	require.NoError(t, os.Symlink(dir, filepath.Join(dir, "loop")))
	require.NoError(t, os.Symlink("gone.md", filepath.Join(dir, "broken.md")))
	_, err := golden.LoadDocs(dir)
	assert.ErrorContains(t, err, "loop: links to a folder that contains it")
	assert.ErrorContains(t, err, "broken.md: ")
}
