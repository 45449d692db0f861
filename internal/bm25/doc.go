// Package bm25 ranks passages by BM25 on an inverted index, with two additions.
// A term counts in part for the passages around the one that holds it, since
// text names its subject once and goes on without it. And a term's kin count in
// part for the term, which covers languages that have no stemmer here.
package bm25
