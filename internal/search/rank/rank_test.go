package rank

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestBestAgreesWithSorting(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var hits []Hit
	for _, item := range random.Perm(500) {
		hits = append(hits, Hit{Item: int32(item), Score: float32(random.IntN(9) - 4)})
	}
	sorted := slices.SortedFunc(slices.Values(hits), Compare)
	assert.EqualValues(t, 4, sorted[0].Score)
	assert.Less(t, sorted[0].Item, sorted[1].Item)
	for _, k := range []int{1, 2, 7, 250, 500, math.MaxInt} {
		best := NewBest(k)
		for _, h := range hits {
			best.Offer(h)
		}
		assert.Equal(t, sorted[:min(k, len(sorted))], best.Sorted(), k)
	}
}

func TestFuse(t *testing.T) {
	assert.Equal(t, []string{"c", "a", "d", "b"}, Fuse([][]string{{"a", "b", "c"}, {"d", "c"}}))
	assert.Empty(t, Fuse[string](nil))
}
