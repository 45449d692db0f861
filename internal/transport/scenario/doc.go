// Package scenario tests and measures record and replay from outside: a whole
// test binary, with default settings, against a scripted loopback server.
package scenario
