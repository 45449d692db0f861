package dataset

import (
	"strconv"
	"strings"

	"github.com/ragtest/ragtest/internal/load/syntax"
	"github.com/ragtest/ragtest/internal/load/textfile"
)

// Chroma's chunking_evaluation lists a question's evidence under "references", and
// names its document under "corpus_id". Both stay in Meta, where the first release left
// them. Only the document can turn an index into a byte offset, so a suite reads that from there.

// Reference is a quote in Chroma's layout.
type Reference struct {
	Text       string
	StartIndex int // in code points
}

// References returns those that a pair's Meta holds.
func References(meta map[string]string) []Reference {
	for name, text := range meta {
		if keyOf(name) == "references" {
			return referencesIn(syntax.Value{Kind: syntax.String, Text: text})
		}
	}
	return nil
}

func referencesIn(v syntax.Value) (references []Reference) {
	list, _ := spelledCollection(v) // what cannot be read holds none
	for _, item := range list.Items {
		index, err := strconv.Atoi(strings.TrimSuffix(item.Get("start_index").Text, ".0"))
		if content := item.Get("content"); err == nil && content.Scalar() {
			references = append(references, Reference{textfile.Newlines(content.Text), index})
		}
	}
	return references
}

// assignReferences makes a "references" column the evidence, if it has Chroma's
// layout and no other column holds evidence. Other sets list answers or addresses there.
func (l *loader) assignReferences() {
	unread := func(key string) *column {
		return l.findColumn(func(c *column) bool {
			return c.key == key && c.role == other && l.vocab.namedExpectation(c.name, c.key) == noExpectation
		})
	}
	c := unread("references")
	if c == nil || l.vocab.named[evidence] != "" || l.columnFor(evidence) != nil {
		return
	}
	for v := range l.valuesOf(c) {
		// A cell that was cut short must be refused, not passed over.
		if text := v.String(); strings.Contains(text, "content") && strings.Contains(text, "start_index") {
			c.role, c.alsoMeta = evidence, true
			break
		}
	}
	if corpus := unread("corpusid"); corpus != nil && c.role == evidence && l.vocab.named[doc] == "" && l.columnFor(doc) == nil {
		corpus.role, corpus.alsoMeta = doc, true
	}
}
