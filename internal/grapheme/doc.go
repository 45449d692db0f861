// Package grapheme finds the edges of grapheme clusters near an offset, without
// segmenting the whole text. A byte of invalid UTF-8 is a cluster of its own.
package grapheme
