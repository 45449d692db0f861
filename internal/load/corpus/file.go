package corpus

import (
	"errors"
	"path"
	"strings"

	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/load/dataset"
	"github.com/ragtest/ragtest/internal/load/docfile"
	"github.com/ragtest/ragtest/internal/load/frontmatter"
	"github.com/ragtest/ragtest/internal/load/htmltext"
	"github.com/ragtest/ragtest/internal/load/site"
	"github.com/ragtest/ragtest/internal/load/textfile"
)

func (l *loader) readFile(id string) error {
	if read := l.readerFor(id); read != nil {
		return l.convert(id, read)
	}
	text, warning, err := textfile.Read(l.path(id))
	if err != nil {
		return err
	}
	if strings.EqualFold(path.Ext(id), ".svg") {
		return errors.New("is an image, not text")
	}
	if id == "corpus.jsonl" {
		l.warn(id, "is read as one document; for one to a line, load the file itself")
	}
	if warning != "" {
		l.warn(id, warning)
	}
	switch kind := kindOf(id, text); {
	case l.site != nil:
		if page, ok := l.readPage(id, text, max(kind, site.Text)); ok {
			l.add(id, page.Text, page.Meta)
		}
	case kind == site.HTML:
		return l.addHTML(id, text)
	case kind == site.Markdown:
		fields, _, err := frontmatter.Split(text)
		l.noteFrontMatter(id, err)
		l.add(id, text, fields)
	default:
		l.add(id, text, nil)
	}
	return nil
}

func (l *loader) add(id, text string, meta map[string]string) {
	l.Docs, l.size = append(l.Docs, dataset.Document{ID: id, Text: text, Meta: meta}), l.size+len(text)
}

func (l *loader) readerFor(id string) docfile.Reader {
	if read := l.readers.readerFor(id); read != nil {
		return read
	}
	return docfile.ReaderFor(strings.ToLower(path.Ext(id)))
}

// convert adds a file that is not stored as text.
func (l *loader) convert(id string, read docfile.Reader) error {
	data, err := textfile.Bytes(l.path(id))
	if err != nil {
		return err
	}
	content, err := read(data)
	if err != nil {
		return err
	}
	for _, warning := range content.Warnings {
		l.warn(id, warning)
	}
	l.add(id, content.Text, content.Meta)
	return nil
}

func (l *loader) addHTML(id, source string) error {
	page := htmltext.Parse(source)
	if page.Text == "" && strings.TrimSpace(source) != "" {
		return errors.New("is a page that shows no text without running its scripts")
	}
	var meta map[string]string
	if page.Title != "" {
		meta = map[string]string{"title": page.Title}
	}
	l.add(id, page.Text, meta)
	return nil
}

func (l *loader) readPage(id, text string, kind site.Kind) (site.Page, bool) {
	page, ok, warning := l.site.Read(id, text, kind)
	l.noteFrontMatter(id, warning)
	return page, ok
}

func (l *loader) noteFrontMatter(id string, err error) {
	if err != nil {
		l.badFrontMatter = append(l.badFrontMatter, id+" ("+safetext.Clip(err.Error(), 120)+")")
	}
}

// kindOf also knows HTML by its start.
func kindOf(id, text string) site.Kind {
	const doctype = "<!doctype html"
	text = strings.TrimSpace(text)
	start := strings.ToLower(text[:min(len(text), len(doctype))])
	if !strings.EqualFold(path.Ext(id), ".md") && (start == doctype || strings.HasPrefix(start, "<html")) {
		return site.HTML
	}
	return site.KindOf(id)
}
