package encoder

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/internal/infer/kernel"
)

// A new hash means new scores, so users' baselines and cached results would be stale.
func TestTinyModelsGiveTheSameBitsEverywhere(t *testing.T) {
	for _, tiny := range []struct{ name, shortHash, longHash string }{
		{tinyEmbedder, "bbb472e075559251", "fddf7b27995c59e7"},
		{tinyReranker, "173de3dc1442615c", "ed9ca12a63d3b9e7"},
		{tinyNLI, "dc97ae86d92d569b", "0432b261a279448a"},
	} {
		for i, kernels := range kernel.Available() {
			t.Run(tiny.name+"/"+kernels.Name, func(t *testing.T) {
				m, err := load(tinyFolder(tiny.name), kernels)
				require.NoError(t, err)
				require.Equal(t, tiny.shortHash, checkFixture(t, tiny.name, m, 2e-5))
				// Plain Go is slow, so it gets the long inputs only where it is the one in use.
				if i == 0 || kernels.Name != "plain" {
					require.Equal(t, tiny.longHash, checkFixture(t, tiny.name+"-long", m, 2e-5))
				}
			})
		}
	}
}
