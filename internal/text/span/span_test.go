package span

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestUnionAndMinus(t *testing.T) {
	union := Union([]Span{{8, 9}, {0, 2}, {2, 4}, {1, 3}, {6, 6}, {12, 20}})
	assert.Equal(t, []Span{{0, 4}, {8, 9}, {12, 20}}, union)
	assert.Equal(t, []Span{{4, 8}, {9, 12}}, Span{3, 14}.Minus(union))
	assert.Equal(t, []Span{{9, 12}}, Span{9, 12}.Minus(union))
	assert.Empty(t, Span{13, 20}.Minus(union))
}
