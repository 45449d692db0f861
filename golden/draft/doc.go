// Package draft has a model write a golden set from your documents.
//
//	docs := golden.Corpus{Site: true}.Docs(t, "docs")
//	set := draft.Set{API: evaltest.OpenAI(t), Questions: 40}
//	suite := evaltest.Suite{Pairs: set.Pairs(t, "testdata/questions.yaml", docs), Docs: docs}
//
// RAGTEST_UPDATE=1 go test -v writes the file, at about one model call a
// question. Every other run only loads it, and needs no key.
//
// Questions are spread over the documents and their sections. Each pair has an
// ID, a question, an answer and a quote from the document. A question is dropped
// if it repeats another, cannot stand alone or copies the document's wording, or
// if the quote does not bear out its answer. About one in five is asked to need
// two passages, and has the tag "two-passages" if it does.
//
// Every pair has the tag "model-labelled", and the model's name in
// Meta["drafted_by"]. The checks compare words, so read the file before you
// commit it. docs/drafting.md has the rules, and what a small model made.
package draft
