package golden_test

import (
	"log"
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
		"img/logo.png":  "\x89PNG\r\n\x1a\n",
		"img/plan.svg":  "<svg/>",
		"old/app.html":  "<script>render()</script>",
		"old/notes.txt": "\xd4\xc4\xc0\xc0\xca\xd2\xbc\xb8\xb5\xe3",
	})
	docs, err := golden.LoadDocs(dir)
	assert.Nil(t, docs)
	for _, want := range []string{
		"scan.txt: is a PDF", "logo.png: is not text", "plan.svg: is an image", "app.html: is a page that shows no text",
		"notes.txt: is not text in an encoding that can be read", "golden.Corpus{Exclude",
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

func TestTheLogNamesEachGuessedEncoding(t *testing.T) {
	dir := folder(t, map[string]string{
		"ascii.md":  "Fine.",
		"utf8.md":   "Café",
		"utf16.md":  "\xff\xfe\xe9\x00",
		"menu.txt":  "Caf\xe9 soup is \x803.",
		"cz.html":   "<meta charset=ISO-8859-2><p>\xe8aj",
		"notes.txt": "\xcf\xf0\xe8\xe2\xe5\xf2",
		"logo.png":  "\x89PNG\r\n", // cut short before its first control character
	})
	r := &recorder{TB: t}
	assert.Len(t, golden.Docs(r, dir), 7)
	for name, guess := range map[string]string{"menu.txt": "Windows-1252", "cz.html": "ISO-8859-1", "notes.txt": "ISO-8859-1", "logo.png": "Windows-1252"} {
		assert.Contains(t, r.logs, name+": is not Unicode and was read as "+guess)
	}
	assert.NotContains(t, r.logs, ".md")

	var logged strings.Builder
	defer log.SetOutput(log.Writer())
	log.SetOutput(&logged)
	_, err := golden.LoadDocs(dir)
	require.NoError(t, err)
	assert.Contains(t, logged.String(), "menu.txt: is not Unicode and was read as Windows-1252")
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
