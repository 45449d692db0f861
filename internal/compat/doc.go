// Package compat holds later releases to what users stored with an earlier one.
//
// Each folder of testdata is a user's package as one release left it, and the
// test file of the same name is that user's program. Neither is ever updated
// or regenerated: a failure here means that users' builds would fail too.
//
// A model wrote the documents and questions. The recorded replies and vectors
// came from a scripted server.
package compat
