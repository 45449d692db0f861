// Package golden reads golden sets and the documents they ask about.
//
//	suite := evaltest.Suite{
//		Pairs: golden.Pairs(t, "testdata/questions.csv"),
//		Docs:  golden.Docs(t, "testdata/handbook"),
//		Judge: judge.Offline{},
//	}
//
// A golden set is a JSON, JSONL, YAML, CSV or TSV file, or a workbook once
// golden/xlsx is imported. In ragtest's own format only the question is required:
//
//	# questions.yaml
//	- id: late-fine
//	  question: What is the fine for a late book?
//	  expected_answer: 20 cents a day.
//	  evidence:
//	    - doc: loans.md
//	      text: A late book costs 20 cents a day.
//	  tags: [loans]
//	- question: And for a film?
//	  history:
//	    - {role: user, content: What does a late book cost?}
//	    - {role: assistant, content: 20 cents a day.}
//	  expected_answer: One euro a day.
//	  accept: [€1 a day.]
//	  sources: [loans.md] # or with grades: {loans.md: 2, faq.md: 1}
//	  must_contain: [a day]
//	  must_not_contain: [free]
//	- question: Who will win the cup?
//	  unanswerable: true
//
// [Load] also recognises the files of ragas, deepeval, promptfoo, go-eval,
// LlamaIndex, SQuAD, Hugging Face and pandas, and spreadsheets with headers
// such as "Question" and "Expected Answer". Other columns go to [Pair.Meta].
// Where it cannot tell what a column holds it returns an error, and [Columns]
// settles the matter. [LoadBEIR] reads a retrieval benchmark with its corpus.
// [Save] writes a set, and golden/draft has a model draft one.
//
// [LoadDocs] reads a folder of documents. [Corpus] chooses among its files, adds
// readers of other formats, and reads a documentation site as its readers see it.
//
// Files may be UTF-8 or UTF-16, with any line ends, and at most 256 MiB. Any other
// encoding, such as Windows-1252, is guessed, and the log names the guess.
// The wording of errors is for people and may change.
// docs/golden-sets.md lists the layouts and limits, and docs/corpora.md
// does so for documents.
package golden
