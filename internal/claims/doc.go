// Package claims checks a text, sentence by sentence, against a source.
package claims
