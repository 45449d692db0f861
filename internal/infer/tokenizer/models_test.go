//go:build models

package tokenizer

import (
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/internal/infer/hub"
)

func (v variant) fetch(t testing.TB) string {
	t.Helper()
	snapshot, err := hub.Open(t.Context(), hub.CurrentEnvironment(), v.Hub)
	require.NoError(t, err)
	require.NoError(t, snapshot.Require(t.Context(), hub.Tokenizer))
	require.NoError(t, snapshot.Download(t.Context()))
	require.NoError(t, snapshot.Verify())
	return filepath.Join(snapshot.Dir, hub.Tokenizer)
}

func TestRealTokenizersAgreeWithHuggingFace(t *testing.T) {
	for _, v := range variants(t, true) {
		t.Run(v.Name, func(t *testing.T) {
			tok, err := Load(v.fetch(t))
			require.NoError(t, err)
			checkFixture(t, v.Name, tok)
		})
	}
}

func BenchmarkLoad(b *testing.B) {
	heap := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc) / 1e6
	}
	for _, v := range variants(b, true) {
		b.Run(v.Name, func(b *testing.B) {
			path, before := v.fetch(b), heap()
			var tok *Tokenizer
			for b.Loop() {
				var err error
				tok, err = Load(path)
				require.NoError(b, err)
			}
			b.ReportMetric(heap()-before, "MB-kept")
			runtime.KeepAlive(tok)
		})
	}
}
