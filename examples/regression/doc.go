// Package regression holds a splitter of your own to a baseline of scores and
// a snapshot of its chunks. Change maxBytes in split.go to see both fail:
//
//	go test ./examples/regression
//
// To accept the change:
//
//	RAGTEST_UPDATE=1 go test -v ./examples/regression
package regression
