//go:build scenario

// Package scenario is a user's package with baselines and snapshots, which it
// keeps in SCENARIO_DIR. SCENARIO_CHANGED stands for a change to its code.
package scenario

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/golden/snapshot"
	"github.com/ragtest/ragtest/strategies"
)

var changed = os.Getenv("SCENARIO_CHANGED") != ""

func file(name string) string { return filepath.Join(os.Getenv("SCENARIO_DIR"), name) }

func suite() (s evaltest.Suite) {
	for i, fact := range []string{"The ferry leaves the north pier at nine.", "Bicycles travel free on every crossing."} {
		id := fmt.Sprint("q", i)
		s.Docs = append(s.Docs, strategies.Document{ID: id, Text: fact + " Ask at the desk for more."})
		s.Pairs = append(s.Pairs, golden.Pair{ID: id, Question: fact, Evidence: []golden.Evidence{{Text: fact}}, Tags: []string{id}})
	}
	return s
}

func chunker() strategies.Chunker {
	if changed {
		return strategies.Fixed{Size: 12}
	}
	return strategies.Fixed{Size: 200}
}

func result(t *testing.T) *evaltest.Result {
	s := suite()
	pipeline := s.Pipeline(chunker())
	pipeline.TopK = 1
	return s.Run(t, pipeline)
}

func TestSnapshotBefore(t *testing.T) {
	snapshot.Chunks(t, chunker(), suite().Docs, file("before.golden"))
}

func TestQuality(t *testing.T) {
	t.Run("it's nested", func(t *testing.T) {
		evaltest.Assert(t, result(t), evaltest.NoRegression(file("quality.json")))
	})
}

// TestSteady calls no snapshot.Chunks. It passes either way, but an update would write other scores.
func TestSteady(t *testing.T) {
	bot := evaltest.SystemFunc(func(_ context.Context, question string) (string, []string, error) {
		if changed {
			return "", []string{question, "Ask at the desk"}, nil
		}
		return "", []string{question}, nil
	})
	evaltest.Assert(t, suite().Run(t, bot), evaltest.NoRegression(file("steady.json")))
}

func TestSnapshotAfter(t *testing.T) { compareChunks(t, "after.golden") }

func compareChunks(t *testing.T, name string) {
	snapshot.Chunks(t, chunker(), suite().Docs, file(name))
}
