package encoder

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/internal/infer/kernel"
	"github.com/ragtest/ragtest/internal/infer/tokenizer"
)

const (
	tinyEmbedder = "tiny-bert-embedder" // F32
	tinyReranker = "tiny-bert-reranker" // BF16
	tinyNLI      = "tiny-deberta-nli"   // F16
)

func tinyFolder(name string) string { return filepath.Join("..", "testdata", name) }

func mustLoad(t testing.TB, dir string) *Model {
	t.Helper()
	m, err := Load(dir)
	require.NoError(t, err)
	return m
}

func readJSON[T any](t testing.TB, path string) T {
	t.Helper()
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	var value T
	require.NoError(t, json.Unmarshal(data, &value))
	return value
}

// A fixtureCase is an input, and what transformers made of it: see .ci/models/logits.sh.
type fixtureCase struct {
	tokenizer.Encoding
	Logits, Mean, First []float32
}

// checkFixture compares a model with transformers, and returns a hash of the bits of its results.
func checkFixture(t *testing.T, name string, m *Model, tolerance float64) string {
	t.Helper()
	var inputs []tokenizer.Encoding
	var logits, means, firsts [][]float32
	for _, c := range readJSON[[]fixtureCase](t, filepath.Join("testdata", name+".json")) {
		inputs, logits, means, firsts = append(inputs, c.Encoding), append(logits, c.Logits), append(means, c.Mean), append(firsts, c.First)
	}
	hash, worst := sha256.New(), 0.0
	compare := func(want [][]float32, compute func() ([][]float32, error)) {
		if want[0] == nil {
			return
		}
		got, err := compute()
		require.NoError(t, err)
		require.Len(t, got, len(want))
		for i := range want {
			require.Len(t, got[i], len(want[i]))
			require.InDeltaSlice(t, want[i], got[i], tolerance, "input of %d tokens", len(inputs[i].IDs))
			require.NoError(t, binary.Write(hash, binary.LittleEndian, got[i]))
			for j := range want[i] {
				worst = max(worst, math.Abs(float64(want[i][j]-got[i][j])))
			}
		}
	}
	compare(logits, func() ([][]float32, error) { return m.Classify(t.Context(), inputs) })
	compare(means, func() ([][]float32, error) { return m.Embed(t.Context(), inputs, MeanPooling) })
	compare(firsts, func() ([][]float32, error) { return m.Embed(t.Context(), inputs, FirstTokenPooling) })
	t.Logf("greatest difference from transformers: %.1e", worst)
	return fmt.Sprintf("%.8x", hash.Sum(nil))
}

// randomInputs has tokens that are in every model's vocabulary.
func randomInputs(lengths ...int) []tokenizer.Encoding {
	random := rand.New(rand.NewPCG(1, 2))
	inputs := make([]tokenizer.Encoding, len(lengths))
	for i, length := range lengths {
		for range length {
			inputs[i].IDs = append(inputs[i].IDs, 1000+random.Int32N(1000))
		}
	}
	return inputs
}

// useWorkers gives the test a machine of so many cores, which share even the least work.
func useWorkers(t testing.TB, n int) {
	usualWorkers, usualShare := workers, leastShare
	workers, leastShare = newWorkers(n), 1
	t.Cleanup(func() { workers, leastShare = usualWorkers, usualShare })
}

// quickKernels leaves out plain Go, unless it is the one in use.
func quickKernels() []*kernel.Set {
	sets := kernel.Available()
	return sets[:max(1, len(sets)-1)]
}

// outputs classifies, or embeds if the model cannot.
func outputs(ctx context.Context, m *Model, inputs []tokenizer.Encoding) ([][]float32, error) {
	if m.Labels() == nil {
		return m.Embed(ctx, inputs, MeanPooling)
	}
	return m.Classify(ctx, inputs)
}

func mustOutput(t *testing.T, m *Model, inputs []tokenizer.Encoding) [][]float32 {
	t.Helper()
	results, err := outputs(t.Context(), m, inputs)
	require.NoError(t, err)
	return results
}
