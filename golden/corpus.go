package golden

import (
	"testing"

	"github.com/ragtest/ragtest/internal/load/corpus"
	"github.com/ragtest/ragtest/internal/load/dataset"
	"github.com/ragtest/ragtest/strategies"
)

// LoadDocs reads every file below a folder but hidden ones, in the order of their
// IDs. A document's ID is its slash path below the folder.
//
// Text is decoded to UTF-8 with LF line ends, so offsets are the same on every
// checkout. HTML and DOCX, and PDF once golden/pdf is imported, become their
// visible text with Markdown headings, and their title goes to Meta["title"].
// Markdown stays as it is, and the fields of its front matter also go to Meta.
// The error names the other files that are not text; leave them out with
// [Corpus]. An encoding that is not Unicode, and styles or scripts among the
// documents, are noted through the standard log package.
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
	// In a JSONL file, the IDs are taken for such paths. If Include or Site is
	// set, ** stands for any number of folders.
	Exclude []string

	// Include lists the only files and folders to read, as patterns like those of
	// Exclude, which wins. Empty means all. A pattern that matches nothing is noted
	// in the log, and it is an error if no document is left.
	Include []string

	// Site reads a Hugo, Docusaurus, MkDocs or Sphinx tree, source or built, as its
	// readers see it. It leaves out assets, settings, themes, drafts, generated pages
	// and a build whose source is there, and logs what it left out. Pages become plain
	// Markdown, with no front matter, imports, tags or menus, and with their code
	// unchanged. A title in the front matter becomes the heading of a page that opens
	// with none.
	//
	// A file or folder whose path Include spells out is read wherever it lies. In a
	// JSONL file, each text is read as a page, and as Markdown unless its ID or its
	// start says otherwise.
	Site bool

	// Readers holds the readers of other formats by extension, such as ".odt", in
	// any case and with or without the dot. They win over the built-in ones, and
	// Site does not change their text. They are not used on the rows of a JSONL file.
	Readers map[string]Reader
}

// Reader returns the text of a whole file, in UTF-8. It is called for one file at a
// time. An error, a panic or no text fails the loading, with the file's name.
type Reader func(data []byte) (text string, err error)

// LoadDocs is the function [LoadDocs] with the settings of c.
func (c Corpus) LoadDocs(path string) ([]strategies.Document, error) {
	loaded, err := c.load(path)
	if err != nil {
		return nil, err
	}
	logWarnings(append(loaded.Warnings, loaded.Notes...))
	return documentsFrom(loaded.Docs), nil
}

// Docs is the function [Docs] with the settings of c.
func (c Corpus) Docs(t testing.TB, path string) []strategies.Document {
	t.Helper()
	loaded, err := c.load(path)
	if err != nil {
		t.Fatalf("cannot load the documents:\n%v", err)
	}
	logWarningsTo(t, loaded.Warnings)
	for _, note := range loaded.Notes {
		t.Logf("note: %s", note)
	}
	return documentsFrom(loaded.Docs)
}

func (c Corpus) load(path string) (corpus.Corpus, error) {
	readers := make(map[string]func([]byte) (string, error), len(c.Readers))
	for ext, read := range c.Readers {
		readers[ext] = read
	}
	return corpus.Load(path, corpus.Options{Include: c.Include, Exclude: c.Exclude, Site: c.Site, Readers: readers})
}

func documentsFrom(rows []dataset.Document) []strategies.Document {
	docs := make([]strategies.Document, len(rows))
	for i, row := range rows {
		docs[i] = strategies.Document{ID: row.ID, Text: row.Text, Meta: row.Meta}
	}
	return docs
}
