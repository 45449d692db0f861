// Package providers holds tests to copy, one file for each SDK or RAG
// framework. It is a module of its own, so that they stay out of the library's
// go.mod. Genkit's tests are in the module under genkit.
//
// Each file starts with the function that builds the library's client on
// evaltest.HTTPClient. That, and what the tests do with the client, is the part
// to copy. Package harness runs it against a scripted server, and then again
// with that server gone and no key: a test of your own leaves that out.
package providers
