// Package pool runs users' code on our own goroutines, whatever GOMAXPROCS is.
package pool
