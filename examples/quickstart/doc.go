// Package quickstart compares five chunkers on a staff handbook, recommends one
// and gates it. It needs no key and no network:
//
//	go test -v ./examples/quickstart
//
// The handbook and its questions are in testdata/company. Like most handbooks,
// it names a subject such as "Germany" or "Interns" in a heading and then goes on
// without it. Only strategies.Markdown gives each chunk the headings above it,
// so the others often retrieve the rule for another country or group. On
// documents without headings, expect another order.
//
// With the live build tag, a model answers and judges instead, on the 21
// questions of the smaller handbook in testdata. That needs OPENAI_API_KEY or
// OPENAI_BASE_URL once; later runs replay its replies:
//
//	go test -v -tags live -run TestChunkersLive ./examples/quickstart
//
// A model wrote both handbooks and their golden pairs for this project.
package quickstart
