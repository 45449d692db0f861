package quickstart

import (
	"fmt"
	"testing"

	"github.com/ragtest/ragtest/evaltest"
)

var ranking evaltest.Results

// Compare logs its table, but go test -v then lists 105 subtests below it.
// Printing it once more leaves it on the screen.
func TestMain(m *testing.M) {
	if m.Run() == 0 && testing.Verbose() && ranking != nil {
		fmt.Printf("\n%s\n\n", ranking)
	}
}
