package dataset

import (
	"cmp"
	"strings"

	"github.com/ragtest/ragtest/internal/load/syntax"
	"github.com/ragtest/ragtest/internal/load/textfile"
)

// Document is a line of a JSONL corpus, or of BEIR's queries.
type Document struct {
	Line     int
	ID, Text string
	Meta     map[string]string
}

// Documents reads a JSONL file of documents. A title goes in front of the text.
func Documents(path string) (docs []Document, warnings []string, err error) {
	l := newLoader(path, vocabulary{})
	rows := l.jsonLines()
	docs = make([]Document, 0, len(rows))
	seen := make(map[string]int, len(rows))
	for _, row := range rows {
		d, ok := l.document(row)
		if first, again := seen[d.ID]; ok && again {
			l.fail(row.Line, "duplicate ID %s, first on line %d", quote(d.ID), first)
		} else if ok {
			docs, seen[d.ID] = append(docs, d), d.Line
		}
	}
	if len(docs) == 0 && l.err() == nil {
		l.fail(0, "the file is empty")
	}
	if err := l.err(); err != nil {
		return nil, nil, err
	}
	return docs, l.warnings, nil
}

// readText returns the text of the file, and reports false after a problem.
func (l *loader) readText() (text string, ok bool) {
	data, err := textfile.Bytes(l.path)
	if err == nil {
		text, err = l.decode(data)
	}
	l.readErr = err
	return text, err == nil
}

func (l *loader) jsonLines() []syntax.Value {
	text, _ := l.readText()
	rows, errs := syntax.JSON(text)
	for _, err := range errs {
		l.fail(int32(err.Line), "%s", err.Cause)
	}
	if len(rows) == 1 && rows[0].Kind == syntax.List {
		return rows[0].Items
	}
	return rows
}

// bodyOf returns the member that holds a row's text. An empty one gives way to another.
func bodyOf(row syntax.Value) syntax.Value {
	keys := []string{"text", "content", "contents", "pagecontent", "body"}
	for _, key := range keys {
		if body := member(row, key); !body.Blank() {
			return body
		}
	}
	return member(row, keys...)
}

func (l *loader) document(row syntax.Value) (d Document, ok bool) {
	name := member(row, "id", "docid", "documentid", "corpusid", "queryid", "qid")
	body := bodyOf(row)
	title := member(row, "title")
	d = Document{Line: int(row.Line), ID: strings.TrimSpace(name.Text), Text: textfile.Newlines(body.Text)}
	switch {
	case d.ID == "":
		l.fail(row.Line, `found no "_id" or "id" in %s`, quote(row.String()))
		return d, false
	case body.Key == "" || len(body.Items) > 0:
		l.fail(row.Line, `found no "text" or "content" that is one text in %s`, quote(row.String()))
		return d, false
	}
	if heading := textfile.Newlines(strings.TrimSpace(title.Text)); heading != "" && d.Text != "" {
		d.Text = heading + "\n\n" + d.Text
	} else {
		d.Text = cmp.Or(d.Text, heading)
	}
	var rest []syntax.Value
	for _, m := range row.Items {
		if m.Key == title.Key {
			m.Key = "title"
		}
		if m.Key != name.Key && m.Key != body.Key && !m.Blank() {
			l.column(m.Key, m.Line)
			rest = append(rest, m)
		}
	}
	d.Meta = l.meta(rest)
	return d, true
}
