package encoder

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/internal/infer/kernel"
	"github.com/ragtest/ragtest/internal/infer/tokenizer"
)

// A new hash means new scores, so users' baselines and cached results would be stale.
func TestTinyModelsGiveTheSameBitsEverywhere(t *testing.T) {
	for _, tiny := range []struct{ name, shortHash, longHash string }{
		{tinyEmbedder, "bbb472e075559251", "fddf7b27995c59e7"},
		{tinyReranker, "173de3dc1442615c", "ed9ca12a63d3b9e7"},
		{tinyNLI, "dc97ae86d92d569b", "0432b261a279448a"},
	} {
		for _, kernels := range kernel.Available() {
			t.Run(tiny.name+"/"+kernels.Name, func(t *testing.T) {
				m, err := load(tinyFolder(tiny.name), kernels)
				require.NoError(t, err)
				require.Equal(t, tiny.shortHash, checkFixture(t, tiny.name, m, 2e-5))
				if slices.Contains(quickKernels(), kernels) {
					require.Equal(t, tiny.longHash, checkFixture(t, tiny.name+"-long", m, 2e-5))
				}
			})
		}
	}
}

func TestLabelsAndLimit(t *testing.T) {
	nli := mustLoad(t, tinyFolder(tinyNLI))
	nli.Labels()[0] = "changed"
	require.Equal(t, []string{"entailment", "neutral", "contradiction"}, nli.Labels())
	require.Equal(t, 512, nli.MaxTokens())
	require.Equal(t, []string{"LABEL_0"}, mustLoad(t, tinyFolder(tinyReranker)).Labels())

	embedder := mustLoad(t, tinyFolder(tinyEmbedder))
	require.Nil(t, embedder.Labels())
	_, err := embedder.Classify(t.Context(), randomInputs(3))
	require.ErrorIs(t, err, ErrNoHead)
	_, err = embedder.Embed(t.Context(), randomInputs(3), InnerMeanPooling+1)
	require.ErrorIs(t, err, ErrUnsupported)
}

func TestInnerPoolingIsTheMeanOfAModelWithoutItsTopThird(t *testing.T) {
	embed := func(dir string, pooling Pooling) [][]float32 {
		vectors, err := mustLoad(t, dir).Embed(t.Context(), randomInputs(3, 40), pooling)
		require.NoError(t, err)
		return vectors
	}
	for _, name := range []string{tinyEmbedder, tinyNLI} {
		for layers, kept := range map[int]int{2: 1, 12: 8} {
			files := readFiles(t, name)
			inner := embed(files.withLayers(layers).write(t), InnerMeanPooling)
			require.Equal(t, embed(files.withLayers(kept).write(t), MeanPooling), inner)
			require.NotEqual(t, embed(files.withLayers(layers).write(t), MeanPooling), inner)
		}
	}
}

func TestBadInputs(t *testing.T) {
	m := mustLoad(t, tinyFolder(tinyReranker))
	for cause, input := range map[string]tokenizer.Encoding{
		"no tokens":     {},
		"513 tokens":    randomInputs(513)[0],
		"token 2048":    {IDs: []int32{1, 2048}},
		"token -1":      {IDs: []int32{-1}},
		"token type 2":  {IDs: []int32{1}, Types: []int32{2}},
		"token type -1": {IDs: []int32{1}, Types: []int32{-1}},
		"but 1 token":   {IDs: []int32{1, 2}, Types: []int32{0}},
	} {
		_, err := m.Classify(t.Context(), append(randomInputs(3), input))
		require.ErrorIs(t, err, ErrInput, cause)
		require.ErrorContains(t, err, "input 2")
		require.ErrorContains(t, err, cause)
	}
	require.Empty(t, mustOutput(t, m, nil))
}

func TestMissingTypesAreZero(t *testing.T) {
	m := mustLoad(t, tinyFolder(tinyReranker))
	ids := []int32{5, 2047}
	got := mustOutput(t, m, []tokenizer.Encoding{{IDs: ids}, {IDs: ids, Types: []int32{0, 0}}, {IDs: ids, Types: []int32{0, 1}}})
	require.Equal(t, got[0], got[1])
	require.NotEqual(t, got[0], got[2])
}

func TestBucketsAreThoseOfTransformers(t *testing.T) {
	type table struct {
		PerSide, Reach int
		Buckets        buckets
	}
	tables := readJSON[[]table](t, "testdata/buckets.json")
	require.NotEmpty(t, tables)
	for _, want := range tables {
		require.Equal(t, want.Buckets, newBuckets(want.PerSide, want.Reach, len(want.Buckets)/2+1))
	}
}
