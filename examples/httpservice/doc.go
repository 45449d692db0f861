// Package httpservice shows how to gate a RAG system that is not written in Go:
// by calling it over HTTP, or by reading the answers that it saved.
//
//	go test -v ./examples/httpservice
package httpservice
