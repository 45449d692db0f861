package strategies

import "context"

// Document is one source text.
type Document struct {
	ID   string // names the document in chunks and evidence
	Text string
	Meta map[string]string
}

// Chunk is a piece of a document.
type Chunk struct {
	Doc string // the document's ID

	// Start and End are byte offsets into the document. End 0 means unknown.
	Start, End int

	Text     string
	Headings []string          // the headings above the chunk, outermost first
	Meta     map[string]string // the document's own map, not a copy
}

// Chunker cuts a document into chunks, in document order. It need not be safe
// for concurrent use: within one evaluation, pipelines take turns to call it.
type Chunker interface {
	Chunk(context.Context, Document) ([]Chunk, error)
}

// Embedder returns one vector per text, in order.
type Embedder interface {
	Embed(context.Context, []string) ([][]float32, error)
}
