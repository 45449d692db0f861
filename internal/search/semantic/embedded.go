package semantic

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
)

// batchSize bounds the texts in one call, and so the vectors held at once.
const batchSize = 256

// Embedded compares sentences by the cosine of their embeddings.
func Embedded(ctx context.Context, sentences []string, embed func(context.Context, []string) ([][]float32, error)) (Similarities, error) {
	s := make(Similarities, len(sentences))
	var recent [MaxDistance + 1][]float32
	i := 0
	for texts := range slices.Chunk(sentences, batchSize) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		vectors, err := embed(ctx, texts)
		if err != nil {
			return nil, err
		}
		if len(vectors) != len(texts) {
			return nil, fmt.Errorf("got %d vectors for %d texts", len(vectors), len(texts))
		}
		for _, v := range vectors {
			if i > 0 && len(v) != len(recent[0]) {
				return nil, fmt.Errorf("got vectors of %d and of %d dimensions", len(recent[0]), len(v))
			}
			slot := &recent[i%len(recent)]
			if *slot, err = Normalize(append((*slot)[:0], v...)); err != nil {
				return nil, err
			}
			for d := 1; d <= min(i, MaxDistance); d++ {
				s[i][d-1] = dot(*slot, recent[(i-d)%len(recent)])
			}
			i++
		}
	}
	return s, nil
}

// Normalize scales v to length 1, in place, unless it is all zeros.
func Normalize(v []float32) ([]float32, error) {
	var squares float64
	for _, x := range v {
		squares += float64(float64(x) * float64(x))
	}
	switch {
	case len(v) == 0:
		return nil, errors.New("the vector is empty")
	case math.IsNaN(squares) || math.IsInf(squares, 0):
		return nil, errors.New("the vector holds NaN or infinity")
	case squares > 0:
		length := math.Sqrt(squares)
		for i, x := range v {
			v[i] = float32(float64(x) / length)
		}
	}
	return v, nil
}

func dot(a, b []float32) float32 {
	var sum float32
	for i, x := range a {
		sum += float32(x * b[i])
	}
	return sum
}
