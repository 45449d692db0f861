// Package snapshot pins what a chunker does to a set of documents in a golden
// file, so that every change to a chunk shows up in a test and in review.
//
//	func TestChunks(t *testing.T) {
//		docs := golden.Docs(t, "testdata/handbook")
//		snapshot.Chunks(t, strategies.Recursive{Size: 500}, docs, "chunks.golden")
//	}
//
// RAGTEST_UPDATE=1 go test ./... writes the file, as does the -update flag.
//
// # Format
//
// After a version line, each document has a line, and each chunk a line with a
// hash of its text, its length in code points, and its first and last words.
// A line of headings appears wherever they change.
//
//	ragtest chunk snapshot, version 1
//
//	doc "ferry.md"
//	  under "Tickets"
//	    aa4a35a4ffb4 84 "# Tickets\n\nBuy them at the pier " … "s and dogs are free on weekdays."
//
// There are no offsets or running numbers, so moving one boundary changes two
// lines. CRLF is read as LF, in the documents and in the file.
//
// # The -update flag
//
// This package imports gotest.tools/v3/golden, which registers -update. A test
// package that declares a flag of that name panics at start: call that
// package's FlagUpdate instead of declaring one.
package snapshot
