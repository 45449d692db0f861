// Package send makes one try of a model call, and returns the reply whole:
// within a deadline, within a size, and with no key in it.
package send
