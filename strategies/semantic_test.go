package strategies_test

import (
	"context"
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/strategies"
)

type embedderFunc func(texts []string) ([][]float32, error)

func (f embedderFunc) Embed(_ context.Context, texts []string) ([][]float32, error) { return f(texts) }

func TestSemanticCutsBetweenTopics(t *testing.T) {
	// Like a real model's, these vectors are all close to each other.
	narrow := embedderFunc(func(texts []string) ([][]float32, error) {
		vectors, err := wordEmbedder{"!", "?"}.Embed(t.Context(), texts)
		for i := range vectors {
			vectors[i] = append(vectors[i], 3)
		}
		return vectors, err
	})
	for name, c := range map[string]struct {
		embedder strategies.Embedder
		topics   []string
	}{
		"words": {nil, []string{
			"Bread is baked on board each morning. The bread dough rises beside the oven. A hot oven gives the bread its crust.",
			"Engines are serviced every month. Each engine burns diesel from two tanks. The diesel filters of an engine last a year.",
			"Tickets are sold at the pier. A return ticket costs less at the pier window. The window refunds unused tickets.",
		}},
		"short sentences": {nil, []string{
			"Cats purr when happy. A cat sleeps all day. Cats chase mice. My cat likes milk.",
			"Stocks fell on Monday. The stock market is volatile. Investors sold stocks. The market closed lower.",
		}},
		"Chinese": {nil, []string{
			"面包每天早上在船上烤制。面包的面团在烤箱旁边发酵。烤箱让面包变得酥脆。",
			"发动机每个月保养一次。发动机使用两个油箱的柴油。柴油滤芯每年更换。",
		}},
		"Russian inflections": {nil, []string{
			"Пекарня открыта утром. В пекарне пекут булочки. Булочку из пекарни едят тёплой.",
			"Двигатель проверяют каждый месяц. Двигателю нужно топливо. Без топлива двигатели стоят.",
		}},
		"one topic": {nil, []string{
			"The ferry leaves the pier at six. The ferry returns to the pier at nine. At noon the ferry waits by the pier. The pier closes after the last ferry.",
		}},
		"embeddings, where words are no guide": {narrow, []string{"We go! They stay! You wait!", "We go? They stay? You wait?", "We run! They sit! You nap!"}},
		"topics longer than are compared": {wordEmbedder{"boat", "cake"}, []string{
			strings.Repeat("A boat. ", 299) + "A boat.", strings.Repeat("A cake. ", 39) + "A cake.",
		}},
	} {
		got := chunk(t, strategies.Semantic{Size: 5000, Embedder: c.embedder}, strings.Join(c.topics, " "))
		assert.Equal(t, c.topics, texts(got), name)
	}
}

func TestSemanticEmbedsEachSentenceOnceAndWithinSize(t *testing.T) {
	var seen []string
	spy := embedderFunc(func(texts []string) ([][]float32, error) {
		seen = append(seen, texts...)
		return wordEmbedder{"a"}.Embed(t.Context(), texts)
	})
	c := strategies.Semantic{Size: 14, Embedder: spy}
	chunk(t, c, "Just one.")
	assert.Empty(t, seen, "there is nothing to compare")
	chunk(t, c, "We go.\n\n\nIf it rains, we stay home.")
	assert.Equal(t, []string{"We go.", "If it rains,", "we stay home."}, seen)
}

func TestSemanticReportsABadEmbedder(t *testing.T) {
	down := errors.New("the server is down")
	run := func(vectors [][]float32, err error) error {
		c := strategies.Semantic{Embedder: embedderFunc(func([]string) ([][]float32, error) { return vectors, err })}
		_, err = c.Chunk(t.Context(), strategies.Document{ID: "a.txt", Text: "We go. They stay."})
		return err
	}
	require.ErrorIs(t, run(nil, down), down)
	require.NoError(t, run([][]float32{{0}, {0}}, nil))
	for want, vectors := range map[string][][]float32{
		`"a.txt": embedding its sentences: got 1 vectors for 2 texts`: {{1}},
		"of 1 and of 2 dimensions":                                    {{1}, {1, 2}},
		"the vector is empty":                                         {{}, {}},
		"NaN":                                                         {{1}, {float32(math.NaN())}},
	} {
		assert.ErrorContains(t, run(vectors, nil), want)
	}
}
