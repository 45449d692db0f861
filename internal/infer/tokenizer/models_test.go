//go:build models

package tokenizer

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func (v variant) fetch(t testing.TB) string {
	t.Helper()
	home, err := os.UserHomeDir()
	require.NoError(t, err)
	name, revision, _ := strings.Cut(v.Hub, "@")
	return filepath.Join(home, ".cache/huggingface/hub", "models--"+strings.ReplaceAll(name, "/", "--"), "snapshots", revision, "tokenizer.json")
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
