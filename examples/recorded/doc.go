// Package recorded is a test judged by a language model that runs with no key
// and no network:
//
//	go test -v ./examples/recorded
//
// The verdicts in testdata/ragtest are real replies of SmolLM2-360M-Instruct,
// served by llama.cpp. That model shows the workflow and is far too small to
// trust: it agrees with people no better than a coin.
//
// To record again, serve the model and name the server:
//
//	go test ./examples/recorded -record=http://127.0.0.1:8080/v1
package recorded
