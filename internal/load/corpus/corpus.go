// Package corpus reads a folder or a JSONL file of documents.
package corpus

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ragtest/ragtest/internal/load/dataset"
	"github.com/ragtest/ragtest/internal/load/site"
	"github.com/ragtest/ragtest/internal/load/textfile"
)

// Options are the fields of golden.Corpus, which documents them.
type Options struct {
	Include, Exclude []string
	Site             bool
	Readers          map[string]func([]byte) (string, error)
}

// Corpus is what was read, and what the log should say of it.
type Corpus struct {
	Docs     []dataset.Document
	Warnings []string
	Notes    []string // what Site left out, as it was asked to
}

const (
	maxText    = 1 << 30
	maxEntries = 1_000_000
)

type loader struct {
	Corpus
	root    string
	filter  *filter
	readers userReaders
	site    *site.Site // nil without Options.Site

	failures       []failure
	badFrontMatter []string
	size, entries  int
}

// Load reads the documents at path.
func Load(path string, o Options) (c Corpus, err error) {
	l := loader{root: path}
	if l.filter, err = newFilter(o); err != nil {
		return Corpus{}, err
	}
	if l.readers, err = newUserReaders(o.Readers); err != nil {
		return Corpus{}, err
	}
	if o.Site {
		l.site = site.New()
	}
	switch info, statErr := os.Stat(path); {
	case statErr != nil:
		err = fmt.Errorf("%s: %w", path, textfile.Cause(statErr))
	case info.IsDir():
		err = l.readFolder(info)
	default:
		err = l.readJSONL()
	}
	if err != nil {
		return Corpus{}, err
	}
	if l.site != nil {
		l.dropListings()
		l.Notes = siteNotes(path, l.site)
	}
	l.warnOfContent()
	if len(l.Docs) == 0 {
		return Corpus{}, fmt.Errorf("%s: holds no documents%s", path, strings.Join(slices.Concat([]string{""}, l.Warnings, l.Notes), "\n"))
	}
	return l.Corpus, nil
}

func (l *loader) readJSONL() (err error) {
	if ext := strings.ToLower(filepath.Ext(l.root)); ext != ".jsonl" && ext != ".ndjson" {
		return fmt.Errorf("%s: is a file, not a folder of documents or a .jsonl file of them", l.root)
	}
	var rows []dataset.Document
	if rows, l.Warnings, err = dataset.Documents(l.root); err != nil {
		return err
	}
	for _, row := range rows {
		switch {
		case !l.filter.takes(row.ID):
		case l.site == nil:
			l.Docs = append(l.Docs, row)
		case site.IsAssetRow(row.ID, row.Text) && l.filter.named(row.ID) != row.ID:
			l.site.LeaveOut(row.ID, site.Asset)
		default:
			l.addSiteRow(row)
		}
	}
	return nil
}

// addSiteRow takes a row's text for Markdown, unless its ID or its start says otherwise.
func (l *loader) addSiteRow(row dataset.Document) {
	title := row.Meta["title"]
	text, titled := strings.CutPrefix(row.Text, title+"\n\n")
	kind := kindOf(row.ID, text)
	if kind < site.Text {
		kind = site.Markdown
	}
	page, ok := l.readPage(row.ID, text, kind)
	if !ok {
		return
	}
	if row.Text = page.Text; titled && title != "" && !strings.HasPrefix(page.Text, "# "+title+"\n") {
		row.Text = title + "\n\n" + page.Text
	}
	if page.Meta != nil {
		maps.Copy(page.Meta, row.Meta)
		row.Meta = page.Meta
	}
	l.Docs = append(l.Docs, row)
}

func (l *loader) dropListings() {
	listings := l.site.Listings(func(yield func(id, text string) bool) {
		for _, doc := range l.Docs {
			if !yield(doc.ID, doc.Text) {
				return
			}
		}
	})
	l.Docs = slices.DeleteFunc(l.Docs, func(doc dataset.Document) bool { return listings[doc.ID] })
}
