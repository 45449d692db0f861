// Package origin remembers where each golden pair was last read, so that a
// report can point at it. The place is kept here and not in the pair, so that
// equal pairs from different files stay equal.
package origin
