// Package safetext makes text from users, documents and models safe to print
// in a test log, where terminals, go test -json and CI runners all read it.
package safetext
