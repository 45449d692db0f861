// Package scenario holds tests, most of which fail on purpose, whose reports
// other tests read.
package scenario
