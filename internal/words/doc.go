// Package words reads text as the words, numbers and clauses that the offline
// judge compares. It knows English, German and Chinese; words of other
// languages are compared as they are spelled.
package words
