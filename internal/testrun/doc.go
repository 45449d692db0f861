// Package testrun fits an evaluation into go test: its deadline, its cache,
// its subtest names and its command line.
package testrun
