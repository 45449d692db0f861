// Package retriever plugs a retriever of your own into the reference pipeline.
// This one matches character trigrams, which forgives typing mistakes. Yours
// might load the chunks into a database in Index and query it in Search.
package retriever
