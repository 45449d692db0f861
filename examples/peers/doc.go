// Package peers sets ragtest's chunkers beside langchaingo's splitters. It is a
// module of its own, so that langchaingo stays out of the library's go.mod.
//
//	cd examples/peers
//	RAGTEST_DATA=/path/to/data go test -bench .
package peers
