package golden

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/load/htmltext"
	"github.com/ragtest/ragtest/internal/load/textfile"
	"github.com/ragtest/ragtest/strategies"
)

// LoadDocs reads every file below dir but hidden ones, in the order of their
// IDs. A document's ID is its slash path below dir.
//
// Text is decoded to UTF-8 with LF line ends, so offsets are the same on every
// checkout. HTML becomes its visible text with Markdown headings, and its title
// goes to Meta["title"]. The error names each file that is not text; leave such
// files out with [Corpus].
func LoadDocs(dir string) ([]strategies.Document, error) { return Corpus{}.LoadDocs(dir) }

// Docs is [LoadDocs] for tests: an error ends the test.
func Docs(t testing.TB, dir string) []strategies.Document {
	t.Helper()
	return Corpus{}.Docs(t, dir)
}

// Corpus reads a folder that holds more than documents.
type Corpus struct {
	// Exclude lists files and folders to leave out, as patterns of [path.Match].
	// One with a slash matches the path below dir; one without, any name.
	Exclude []string
}

// LoadDocs is the function [LoadDocs] without the excluded files.
func (c Corpus) LoadDocs(dir string) ([]strategies.Document, error) {
	for _, pattern := range c.Exclude {
		if _, err := path.Match(pattern, ""); err != nil {
			return nil, fmt.Errorf("golden.Corpus.Exclude has %q: %w", pattern, err)
		}
	}
	info, err := os.Stat(dir)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", dir, textfile.Cause(err))
	}
	if !info.IsDir() {
		return nil, fmt.Errorf("%s: is a file, not a folder of documents", dir)
	}
	w := walker{Corpus: c, root: dir}
	w.folder(".", []fs.FileInfo{info})
	switch {
	case w.size > maxCorpus || w.entries > maxEntries:
		return nil, fmt.Errorf("%s: holds more than the limit of %d GiB of text or %d files", dir, maxCorpus>>30, maxEntries)
	case len(w.errs) > 0:
		return nil, fmt.Errorf("%w\nconvert such files to text, or leave them out with golden.Corpus{Exclude: …}", errors.Join(w.errs...))
	case len(w.docs) == 0:
		return nil, fmt.Errorf("%s: holds no documents", dir)
	}
	slices.SortFunc(w.docs, func(a, b strategies.Document) int { return strings.Compare(a.ID, b.ID) })
	return w.docs, nil
}

// Docs is the function [Docs] without the excluded files.
func (c Corpus) Docs(t testing.TB, dir string) []strategies.Document {
	t.Helper()
	docs, err := c.LoadDocs(dir)
	if err != nil {
		t.Fatalf("cannot load the documents:\n%v", err)
	}
	return docs
}

const (
	maxCorpus  = 1 << 30
	maxEntries = 1_000_000
)

type walker struct {
	Corpus
	root          string
	docs          []strategies.Document
	errs          []error
	size, entries int
}

func (w *walker) path(id string) string { return filepath.Join(w.root, filepath.FromSlash(id)) }

func (w *walker) fail(id string, err error) {
	w.errs = append(w.errs, fmt.Errorf("%s: %w", safetext.Line(w.path(id)), textfile.Cause(err)))
}

// folder follows links, which filepath.WalkDir would pass over unannounced.
func (w *walker) folder(id string, parents []fs.FileInfo) {
	entries, err := os.ReadDir(w.path(id))
	if err != nil {
		w.fail(id, err)
	}
	for _, entry := range entries {
		id := path.Join(id, entry.Name())
		if w.entries++; w.size > maxCorpus || w.entries > maxEntries {
			return
		}
		if hidden(entry.Name()) || w.excluded(id) {
			continue
		}
		switch info, err := os.Stat(w.path(id)); {
		case err != nil:
			w.fail(id, err)
		case !info.IsDir():
			w.file(id)
		case slices.ContainsFunc(parents, func(p fs.FileInfo) bool { return os.SameFile(p, info) }):
			w.fail(id, errors.New("links to a folder that contains it"))
		default:
			w.folder(id, append(parents, info))
		}
	}
}

// hidden also covers what Windows, macOS and Office leave in a folder unseen.
func hidden(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$") || name == "__MACOSX" ||
		strings.EqualFold(name, "Thumbs.db") || strings.EqualFold(name, "desktop.ini")
}

func (w *walker) excluded(id string) bool {
	return slices.ContainsFunc(w.Exclude, func(pattern string) bool {
		pattern, name := strings.TrimSuffix(pattern, "/"), id
		if !strings.Contains(pattern, "/") {
			name = path.Base(id)
		}
		matched, _ := path.Match(strings.TrimPrefix(pattern, "./"), name) // LoadDocs checked the patterns
		return matched
	})
}

func (w *walker) file(id string) {
	doc, err := readDocument(w.path(id))
	if err != nil {
		w.fail(id, err)
		return
	}
	doc.ID = id
	w.docs, w.size = append(w.docs, doc), w.size+len(doc.Text)
}

func readDocument(file string) (doc strategies.Document, err error) {
	data, err := textfile.Bytes(file)
	if err != nil {
		return doc, err
	}
	if doc.Text, err = textfile.Decode(data); err != nil {
		return doc, err
	}
	switch ext := strings.ToLower(filepath.Ext(file)); {
	case ext == ".svg":
		return doc, errors.New("is an image, not text")
	case ext != ".html" && ext != ".htm" && ext != ".xhtml" && (ext == ".md" || !startsAsHTML(doc.Text)):
		return doc, nil
	}
	page := htmltext.Parse(doc.Text)
	switch {
	case !utf8.Valid(data) && !slices.Contains(data, 0) && !western(page.Charset):
		return doc, fmt.Errorf("is encoded in %q; save it as UTF-8", safetext.Clip(page.Charset, 40))
	case page.Text == "" && strings.TrimSpace(doc.Text) != "":
		return doc, errors.New("is a page that shows no text without running its scripts")
	case page.Title != "":
		doc.Meta = map[string]string{"title": page.Title}
	}
	doc.Text = page.Text
	return doc, nil
}

func startsAsHTML(text string) bool {
	text = strings.TrimSpace(text)
	start := strings.ToLower(text[:min(len(text), 14)])
	return start == "<!doctype html" || strings.HasPrefix(start, "<html")
}

// western reports whether a page with that charset may be read as Windows-1252.
func western(charset string) bool {
	return slices.Contains([]string{"", "utf-8", "utf8", "us-ascii", "windows-1252", "cp1252", "iso-8859-1", "latin1"}, charset)
}
