// Package strategies cuts documents into chunks for retrieval. It does not
// import testing, so the chunker that wins a comparison can go into production.
//
//	doc := strategies.Document{ID: "handbook.md", Text: text}
//	chunks, err := strategies.Recursive{Size: 500}.Chunk(ctx, doc)
//
// # Chunkers
//
//   - [Recursive] keeps paragraphs, then lines, sentences and words whole. Start with it.
//   - [Sentence] packs whole sentences.
//   - [Markdown] follows headings, and keeps code and tables whole.
//   - [Semantic] cuts where the topic changes.
//   - [Fixed] and [Token] cut equal windows of code points or tokens.
//   - [FromSplitter] adapts a function of your own or from another library.
//
// Each is a plain value that is safe for concurrent use, and its zero value
// works. Sizes count Unicode code points, or tokens if a [Tokenizer] is set.
// The default Size is 800 code points, or 200 tokens.
//
// # Guarantees
//
// For any text, valid UTF-8 or not, the six built-in chunkers ensure that
//
//   - a chunk's Text is doc.Text[Start:End], and is within Size;
//   - chunks are in order, none is blank, and only whitespace is left out;
//   - no cut falls inside a grapheme cluster that fits in a chunk;
//   - time is linear in the length of the text.
//
// A blank document has no chunks. Bad settings give an error that names them.
// Package [github.com/ragtest/ragtest/strategies/chunktest] checks the first
// three for any other chunker.
package strategies
