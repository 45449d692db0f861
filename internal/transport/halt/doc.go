// Package halt recognises the errors after which no call can succeed, and
// answers later calls with the same error without sending them.
package halt
