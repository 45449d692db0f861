// Package align finds where the pieces that a splitter returned lie in its text.
package align
