package evaltest

import "testing"

// publish runs as the test of a Run or Compare ends. The results are in order of name.
func publish(*testing.T, []*Result) {}
