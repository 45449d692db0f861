// Package benchmarks measures retrieval through the public API alone.
//
// The tests measure quality on public data, and skip unless RAGTEST_DATA names
// the folder that holds it:
//
//	RAGTEST_DATA=/path/to/data go test -v ./examples/benchmarks
//
// These run only when asked for. They print the table of all six chunkers, the
// time to index 10, 30 and 100 MB, and the time and peak memory of comparing
// five chunkers on 100 MB with 10,000 questions:
//
//	go test ./examples/benchmarks -run '^$' -bench Chunkers -benchtime 1x
//	go test ./examples/benchmarks -run '^$' -bench Index -benchtime 1x
//	go test -C examples/benchmarks -run TestScale -corpus articles
package benchmarks
