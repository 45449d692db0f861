// Package quickstart compares five chunkers on a small staff handbook and gates
// one of them. It needs no key and no network:
//
//	go test -v ./examples/quickstart
//
// With the live build tag, a model answers and judges instead. That needs
// OPENAI_API_KEY or OPENAI_BASE_URL once; later runs replay its replies:
//
//	go test -v -tags live -run TestChunkersLive ./examples/quickstart
//
// A model wrote the handbook and its 21 golden pairs for this project.
package quickstart
