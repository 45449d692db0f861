// Package sentence finds where sentences end, in any script and with no
// language setting. Each decision reads a bounded stretch of text around one
// mark, so a caller can search from either end and time stays linear.
package sentence
