// Package htmltext turns an HTML page into the text that a reader sees, with
// headings, lists, tables and code blocks marked as in Markdown.
//
// It reads tokens and builds no tree, so time and memory are linear in the
// input however the page is nested.
package htmltext
