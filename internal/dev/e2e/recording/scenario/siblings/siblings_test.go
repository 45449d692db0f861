//go:build scenario

// Package siblings is a user's package whose tests make the same calls.
package siblings

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/evaltest/rag"
	"github.com/ragtest/ragtest/strategies"
)

func TestFerries(t *testing.T) { embedAndAnswer(t) }

func TestTrains(t *testing.T) { embedAndAnswer(t) }

func embedAndAnswer(t *testing.T) {
	t.Parallel()
	config := evaltest.OpenAI(t)
	_, err := rag.Embedder{API: config}.Embed(t.Context(), []string{"Ferries leave at noon.", "Trains leave at dusk."})
	require.NoError(t, err)
	_, err = rag.LLM{API: config}.Generate(t.Context(), rag.Query{Text: "When?"}, []strategies.Chunk{{Text: "At noon."}})
	require.NoError(t, err)
}
