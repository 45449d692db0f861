// Package folder goes from a folder of Markdown, HTML, PDF and Word files to a
// regression gate, with no questions written by hand:
//
//	RAGTEST_UPDATE=1 go test -v ./examples/folder   # drafts the questions, and writes the baseline
//	go test ./examples/folder                       # gates, with no model
//
// The questions are model-labelled: SmolLM2-1.7B-Instruct drafted them, and they
// are as it left them. Its replies are in testdata/ragtest, so you can delete
// testdata/questions.yaml and draft it again with no key. For your own documents,
// set OPENAI_API_KEY and leave out the Model, or name a better one.
package folder
