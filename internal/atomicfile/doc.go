// Package atomicfile replaces files so that a reader, or a killed process,
// never meets half of one.
package atomicfile
