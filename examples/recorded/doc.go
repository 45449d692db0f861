// Package recorded is a test judged by a language model that runs with no key
// and no network:
//
//	go test -v ./examples/recorded
//
// The verdicts in testdata/ragtest are real replies of SmolLM2-1.7B-Instruct,
// served by Ollama. That model shows the workflow, and is too small to trust as
// a judge.
//
// To record again, serve the model and name the server:
//
//	go test ./examples/recorded -record=http://127.0.0.1:8080/v1
package recorded
