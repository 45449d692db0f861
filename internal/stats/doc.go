// Package stats computes intervals and measures of agreement on plain numbers.
// A figure that the data cannot give is NaN.
package stats
