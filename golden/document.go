package golden

import (
	"errors"
	"path/filepath"
	"strings"

	"github.com/ragtest/ragtest/internal/load/htmltext"
	"github.com/ragtest/ragtest/strategies"
)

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
