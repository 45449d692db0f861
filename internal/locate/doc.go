// Package locate finds text in documents although it was reformatted on the
// way: other whitespace, quotation marks, dashes, letter case or Unicode form,
// Markdown emphasis removed, a heading put in front, or passages joined.
//
// Both sides are folded to a form without those differences ([Text]) and
// compared as bytes. Results are byte offsets into the original text.
package locate
