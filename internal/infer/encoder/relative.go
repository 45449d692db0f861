package encoder

import (
	"math/big"

	"github.com/ragtest/ragtest/internal/infer/kernel"
)

// relativePositions is one head's part in DeBERTa's disentangled attention. The
// score of query i for key j, with b the bucket of the distance i-j, is
//
//	q[i]·k[j] + q[i]·keys[b] + k[j]·queries[b]
type relativePositions struct {
	keys, queries kernel.Packed // a column for each bucket, projected at load
	buckets       buckets
}

// positionScores is what relativePositions adds to the scores of one input.
type positionScores struct {
	*relativePositions
	positionToContent kernel.Matrix // k[j]·queries[b]
}

// Forward prepares the scores of the first so many queries for the keys k.
func (r *relativePositions) Forward(b *attentionBuffers, k kernel.Matrix, queries int) positionScores {
	products := b.positionToContent.Matrix(k.Rows, r.queries.Columns)
	for first := 0; first < k.Rows; first += queryBlock {
		end := min(first+queryBlock, k.Rows)
		r.multiply(products.RowRange(first, end), k.RowRange(first, end), r.queries, -(end - 1), queries-1-first)
	}
	return positionScores{r, products}
}

// multiply computes the columns of a×byBucket for a range of distances.
func (r *relativePositions) multiply(dst, a kernel.Matrix, byBucket kernel.Packed, least, greatest int) {
	from, to := r.buckets.of(least)/kernel.Align*kernel.Align, r.buckets.of(greatest)+1
	kernel.Multiply(dst.ColumnRange(from, to), a, byBucket.ColumnRange(from, to), nil, nil)
}

// addTo adds to the scores of some queries, which start at position first.
func (p positionScores) addTo(scores kernel.Matrix, b *attentionBuffers, queries kernel.Matrix, first int) {
	contentToPosition := b.contentToPosition.Matrix(queries.Rows, p.keys.Columns)
	p.multiply(contentToPosition, queries, p.keys, first-(scores.Columns-1), first+queries.Rows-1)

	byKey, stride := p.positionToContent.Values()
	for i := range scores.Rows {
		row, byQuery := scores.Row(i), contentToPosition.Row(i)
		for j, bucket := range p.buckets.downFrom(first + i)[:len(row)] {
			row[j] += byQuery[bucket] + byKey[j*stride+int(bucket)]
		}
	}
}

// buckets holds the bucket of each distance, from the greatest down to its negative.
type buckets []uint16

func (b buckets) downFrom(distance int) []uint16 { return b[len(b)/2-distance:] }
func (b buckets) of(distance int) int            { return int(b.downFrom(distance)[0]) }

// newBuckets has perSide buckets for each direction. With h as half of that, a
// distance d up to h has its own, and a greater one has
//
//	h + ceil((h-1) × log(d/h) / log((reach-1)/h))
//
// Logarithms round differently on different machines, so this compares powers of
// integers: the ceiling is the least n with ((reach-1)/h)^n ≥ (d/h)^(h-1).
func newBuckets(perSide, reach, maxTokens int) buckets {
	h := perSide / 2
	power := func(base, exponent int) *big.Int {
		return new(big.Int).Exp(big.NewInt(int64(base)), big.NewInt(int64(exponent)), nil)
	}
	covers := func(n, d int) bool {
		left, right := power(reach-1, n), power(d, h-1)
		return left.Mul(left, power(h, h-1)).Cmp(right.Mul(right, power(h, n))) >= 0
	}
	b, zero := make(buckets, 2*maxTokens-1), maxTokens-1
	for d, n := 0, 0; d < maxTokens; d++ {
		for d > h && h+n < perSide && !covers(n, d) {
			n++
		}
		away := min(d, h) + n
		b[zero-d], b[zero+d] = uint16(min(perSide+away, 2*perSide-1)), uint16(perSide-away)
	}
	return b
}
