// Package outline finds the headings and blocks of a Markdown text, as byte offsets.
package outline
