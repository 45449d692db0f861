package snapshot_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/ragtest/ragtest/golden/snapshot"
	"github.com/ragtest/ragtest/strategies"
)

func ExampleChunks() {
	t := exampleT{} // in a test, its own *testing.T

	docs := []strategies.Document{{ID: "ferry.txt", Text: "Boats leave at six.\n\nDogs ride free."}}
	ok := snapshot.Chunks(t, strategies.Recursive{Size: 20}, docs, "example.golden")

	fmt.Println("matches testdata/example.golden:", ok)
	// Output: matches testdata/example.golden: true
}

type exampleT struct{ testing.TB }

func (exampleT) Context() context.Context          { return context.Background() }
func (exampleT) Errorf(format string, args ...any) { fmt.Printf(format+"\n", args...) }
func (exampleT) Helper()                           {}
func (exampleT) Logf(string, ...any)               {}
func (exampleT) Name() string                      { return "ExampleChunks" }
