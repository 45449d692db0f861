//go:build models

package encoder

import (
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/internal/infer/hub"
)

// The hashes are as in TestTinyModelsGiveTheSameBitsEverywhere.
var realModels = []struct{ fixture, name, hash string }{
	{"entailment", hub.Entailment, "aef661771a9cb53f"},
	{"multilingual-entailment", hub.MultilingualEntailment, "c39b796d70f767e6"},
	{"reranking", hub.Reranking, "b817d7df911200ca"},
	{"embedding", hub.Embedding, "287fd19251276874"},
	{"multilingual-embedding", hub.MultilingualEmbedding, "2f4b7afc3bf39359"},
}

// realFolder downloads a model, unless it is in the cache.
func realFolder(t testing.TB, name string) string {
	t.Helper()
	snapshot, err := hub.Open(t.Context(), hub.CurrentEnvironment(), name)
	require.NoError(t, err)
	require.NoError(t, snapshot.Require(t.Context(), hub.Config, hub.Weights))
	require.NoError(t, snapshot.Download(t.Context()))
	return snapshot.Dir
}

func TestRealModelsAgreeWithTransformers(t *testing.T) {
	for _, pinned := range realModels {
		for _, kernels := range quickKernels() {
			t.Run(pinned.fixture+"/"+kernels.Name, func(t *testing.T) {
				m, err := load(realFolder(t, pinned.name), kernels)
				require.NoError(t, err)
				require.Equal(t, pinned.hash, checkFixture(t, pinned.fixture, m, 1e-3))
			})
			runtime.GC()
		}
	}
}
