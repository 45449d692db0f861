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

	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/load/dataset"
	"github.com/ragtest/ragtest/internal/load/docfile"
	"github.com/ragtest/ragtest/internal/load/htmltext"
	"github.com/ragtest/ragtest/internal/load/textfile"
	"github.com/ragtest/ragtest/strategies"
)

// LoadDocs reads every file below a folder but hidden ones, in the order of their
// IDs. A document's ID is its slash path below the folder.
//
// Text is decoded to UTF-8 with LF line ends, so offsets are the same on every
// checkout. HTML becomes its visible text with Markdown headings, and its title
// goes to Meta["title"]. The error names each file that is not text; leave such
// files out with [Corpus]. An encoding that is not Unicode is noted through the
// standard log package.
//
// path may also be a .jsonl file with a document on each line, as BEIR's
// corpus.jsonl: {"_id": …, "title": …, "text": …}, or with "id" and "content".
// The documents keep the file's order, and a title goes in front of the text.
func LoadDocs(path string) ([]strategies.Document, error) { return Corpus{}.LoadDocs(path) }

// Docs is [LoadDocs] for tests: notes go to the test's log, and an error ends the test.
func Docs(t testing.TB, path string) []strategies.Document {
	t.Helper()
	return Corpus{}.Docs(t, path)
}

// Corpus reads a folder that holds more than documents.
type Corpus struct {
	// Exclude lists files and folders to leave out, as patterns of [path.Match].
	// One with a slash matches the path below the folder; one without, any name.
	// In a JSONL file, the IDs are taken for such paths.
	Exclude []string
}

// LoadDocs is the function [LoadDocs] without the excluded files.
func (c Corpus) LoadDocs(path string) ([]strategies.Document, error) {
	docs, warnings, err := c.load(path)
	logWarnings(warnings)
	return docs, err
}

// Docs is the function [Docs] without the excluded files.
func (c Corpus) Docs(t testing.TB, path string) []strategies.Document {
	t.Helper()
	docs, warnings, err := c.load(path)
	if err != nil {
		t.Fatalf("cannot load the documents:\n%v", err)
	}
	logWarningsTo(t, warnings)
	return docs
}

func (c Corpus) load(dir string) (docs []strategies.Document, warnings []string, err error) {
	for _, pattern := range c.Exclude {
		if _, err := path.Match(pattern, ""); err != nil {
			return nil, nil, fmt.Errorf("golden.Corpus.Exclude has %q: %w", pattern, err)
		}
	}
	info, err := os.Stat(dir)
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", dir, textfile.Cause(err))
	}
	if !info.IsDir() {
		return c.loadJSONL(dir)
	}
	w := walker{Corpus: c, root: dir}
	w.folder(".", []fs.FileInfo{info})
	switch {
	case w.size > maxCorpus || w.entries > maxEntries:
		return nil, nil, fmt.Errorf("%s: holds more than the limit of %d GiB of text or %d files", dir, maxCorpus>>30, maxEntries)
	case len(w.errs) > 0:
		return nil, nil, fmt.Errorf("%w\nconvert such files to text, or leave them out with golden.Corpus{Exclude: …}", errors.Join(w.errs...))
	case len(w.docs) == 0:
		return nil, nil, fmt.Errorf("%s: holds no documents", dir)
	}
	slices.SortFunc(w.docs, func(a, b strategies.Document) int { return strings.Compare(a.ID, b.ID) })
	return w.docs, w.warnings, nil
}

func (c Corpus) loadJSONL(file string) (docs []strategies.Document, warnings []string, err error) {
	if ext := strings.ToLower(filepath.Ext(file)); ext != ".jsonl" && ext != ".ndjson" {
		return nil, nil, fmt.Errorf("%s: is a file, not a folder of documents or a .jsonl file of them", file)
	}
	rows, warnings, err := dataset.Documents(file)
	if err != nil {
		return nil, nil, err
	}
	rows = slices.DeleteFunc(rows, func(d dataset.Document) bool { return c.excludesPath(d.ID) })
	if len(rows) == 0 {
		return nil, nil, fmt.Errorf("%s: holds no documents", file)
	}
	return documentsFrom(rows), warnings, nil
}

func documentsFrom(rows []dataset.Document) []strategies.Document {
	docs := make([]strategies.Document, len(rows))
	for i, row := range rows {
		docs[i] = strategies.Document{ID: row.ID, Text: row.Text, Meta: row.Meta}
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
	warnings      []string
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

// excludesPath reports whether an ID, or a folder that it names, is excluded.
func (c Corpus) excludesPath(id string) bool {
	for end := len(id); end > 0; end = strings.LastIndexByte(id[:end], '/') {
		if c.excluded(id[:end]) {
			return true
		}
	}
	return false
}

func (c Corpus) excluded(id string) bool {
	return slices.ContainsFunc(c.Exclude, func(pattern string) bool {
		pattern, name := strings.TrimSuffix(pattern, "/"), id
		if !strings.Contains(pattern, "/") {
			name = path.Base(id)
		}
		matched, _ := path.Match(strings.TrimPrefix(pattern, "./"), name) // LoadDocs checked the patterns
		return matched
	})
}

func (w *walker) file(id string) {
	if read := docfile.ReaderFor(strings.ToLower(path.Ext(id))); read != nil {
		w.convert(id, read)
		return
	}
	text, warning, err := textfile.Read(w.path(id))
	if err != nil {
		w.fail(id, err)
		return
	}
	if id == "corpus.jsonl" {
		w.warnings = append(w.warnings, safetext.Line(w.path(id))+": is read as one document; for one to a line, load the file itself")
	}
	doc, err := parseDocument(id, text)
	if err != nil {
		w.fail(id, err)
		return
	}
	if warning != "" {
		w.warnings = append(w.warnings, safetext.Line(w.path(id))+": "+warning)
	}
	w.docs, w.size = append(w.docs, doc), w.size+len(doc.Text)
}

// convert adds a file that is not stored as text.
func (w *walker) convert(id string, read docfile.Reader) {
	data, err := textfile.Bytes(w.path(id))
	var content docfile.Content
	if err == nil {
		content, err = read(data)
	}
	if err != nil {
		w.fail(id, err)
		return
	}
	for _, warning := range content.Warnings {
		w.warnings = append(w.warnings, safetext.Line(w.path(id))+": "+warning)
	}
	w.docs, w.size = append(w.docs, strategies.Document{ID: id, Text: content.Text, Meta: content.Meta}), w.size+len(content.Text)
}

// parseDocument makes a document of a file's text.
func parseDocument(id, text string) (strategies.Document, error) {
	doc := strategies.Document{ID: id, Text: text}
	ext := strings.ToLower(filepath.Ext(id))
	if ext == ".svg" {
		return doc, errors.New("is an image, not text")
	}
	if !isHTML(ext, text) {
		return doc, nil
	}
	page := htmltext.Parse(text)
	if page.Text == "" && strings.TrimSpace(text) != "" {
		return doc, errors.New("is a page that shows no text without running its scripts")
	}
	if page.Title != "" {
		doc.Meta = map[string]string{"title": page.Title}
	}
	doc.Text = page.Text
	return doc, nil
}

func isHTML(ext, text string) bool {
	const doctype = "<!doctype html"
	text = strings.TrimSpace(text)
	start := strings.ToLower(text[:min(len(text), len(doctype))])
	return ext == ".html" || ext == ".htm" || ext == ".xhtml" || ext != ".md" && (start == doctype || strings.HasPrefix(start, "<html"))
}
