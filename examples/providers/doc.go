// Package providers holds tests that record and replay through the real SDKs
// and RAG frameworks. It is a module of its own, so that they stay out of the
// library's go.mod.
package providers
