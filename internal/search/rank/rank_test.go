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
	var items []int32
	scores := make([]float32, 500)
	for _, item := range random.Perm(500) {
		items, scores[item] = append(items, int32(item)), float32(random.IntN(9)-4)
		hits = append(hits, Hit{Item: int32(item), Score: scores[item]})
	}
	sorted := slices.SortedFunc(slices.Values(hits), Compare)
	assert.EqualValues(t, 4, sorted[0].Score)
	assert.Less(t, sorted[0].Item, sorted[1].Item)
	for _, k := range []int{1, 2, 7, 250, 500, math.MaxInt} {
		assert.Equal(t, sorted[:min(k, len(sorted))], Best(k, items, scores), k)
	}
}

func TestFuse(t *testing.T) {
	assert.Equal(t, []string{"c", "a", "d", "b"}, Fuse([][]string{{"a", "b", "c"}, {"d", "c"}}))
	assert.Empty(t, Fuse[string](nil))
}
