// Package lazyregexp compiles patterns on first use, so that a test binary
// pays nothing at start-up for those of a feature that it does not use.
package lazyregexp

import (
	"regexp"
	"sync"
)

// New returns a function that compiles expr once, and panics as [regexp.MustCompile] does.
func New(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}
