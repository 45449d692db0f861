// Package chunktest checks that a chunker keeps the promises that the built-in
// ones keep, on texts that commonly break chunkers.
//
//	func TestMyChunker(t *testing.T) {
//		mine := strategies.FromSplitter(mySplit)
//		if err := chunktest.Check(t.Context(), mine, chunktest.Config{Size: 500}); err != nil {
//			t.Fatal(err)
//		}
//	}
//
// The texts include CRLF, long blank runs, repeated sentences, scripts with no
// spaces, emoji, combining marks, invalid UTF-8 and broken Markdown. Later
// versions may add more.
package chunktest
