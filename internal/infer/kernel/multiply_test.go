package kernel

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

// A factor is one right factor of a product, in each form that can be packed.
type factor struct {
	matrix, transposed Matrix
	floats             []float32 // of the transpose
	halves             []Half
}

func randomFactor(random *rand.Rand, rows, columns int) factor {
	f := factor{matrix: new(Buffer).Matrix(rows, columns), transposed: new(Buffer).Matrix(columns, rows)}
	for j := range columns {
		for k := range rows {
			h := Half(random.Uint32() &^ 0x4000) // below 2
			f.halves, f.floats = append(f.halves, h), append(f.floats, h.Float32())
			f.matrix.Row(k)[j], f.transposed.Row(j)[k] = h.Float32(), h.Float32()
		}
	}
	return f
}

func (f factor) packings(s *Set) []Packed {
	rows := f.matrix.Rows
	size := PackedSize(rows, f.matrix.Columns)
	dirty := func() []float32 { return slices.Repeat([]float32{7}, size) }
	return []Packed{
		s.Pack(dirty(), f.matrix),
		s.PackTransposed(dirty(), f.transposed),
		s.PackFloats(dirty(), f.floats, rows),
		s.PackHalves(slices.Repeat([]Half{0x3c00}, size), f.halves, rows),
	}
}

// chains is the definition of Multiply.
func chains(a, b Matrix, bias []float32) Matrix {
	product := new(Buffer).Matrix(a.Rows, b.Columns)
	for i := range a.Rows {
		sums := product.Row(i)
		copy(sums, bias)
		for k, x := range a.Row(i) {
			for j, y := range b.Row(k) {
				sums[j] = fma(x, y, sums[j])
			}
		}
	}
	return product
}

func TestMultiply(t *testing.T) {
	shapes := [][3]int{{13, depthBlock + 5, 33}, {2, 2*depthBlock + 1, 3}, {12, 64, 96}}
	for rows := 1; rows <= 26; rows++ { // every height of tile, alone and after a whole one
		shapes = append(shapes, [3]int{rows, 1 + rows%11, 1 + rows*7%70})
	}
	eachSet(t, func(t *testing.T, s *Set, random *rand.Rand) {
		for n, shape := range shapes {
			rows, depth, columns := shape[0], shape[1], shape[2]
			a, b := randomMatrix(random, rows, depth, 1), randomFactor(random, depth, columns)
			var bias []float32
			if n%2 == 0 {
				bias = randomMatrix(random, 1, columns, 1).PaddedRow(0)
			}
			want := chains(a, b.matrix, bias)
			for _, packed := range b.packings(s) {
				framed := randomMatrix(random, rows+2, Padded(columns)+2, 1)
				wantFramed := clone(framed)
				inside := func(m Matrix) Matrix { return m.RowRange(1, rows+1).ColumnRange(1, columns+1) }
				for i := range rows {
					copy(inside(wantFramed).PaddedRow(i), want.PaddedRow(i))
				}
				Multiply(inside(framed), a, packed, bias, new(Buffer))
				requireSameBits(t, wantFramed, framed)
			}
		}
	})
}

func TestMultiplyByColumnRange(t *testing.T) {
	eachSet(t, func(t *testing.T, s *Set, random *rand.Rand) {
		a, b := randomMatrix(random, 5, 9, 1), randomFactor(random, 9, 100)
		want := chains(a, b.matrix, nil).ColumnRange(Align, 70)
		for _, packed := range b.packings(s) {
			got := new(Buffer).Matrix(want.Rows, want.Columns)
			Multiply(got, a, packed.ColumnRange(Align, 70), nil, new(Buffer))
			requireSameBits(t, want, got)
		}
	})
}

func TestShapesAreCheckedBeforeTheAssemblyRuns(t *testing.T) {
	eachSet(t, func(t *testing.T, s *Set, random *rand.Rand) {
		a, b := randomMatrix(random, 2, 3, 1), randomFactor(random, 3, 4).packings(s)[0]
		require.Panics(t, func() { Multiply(new(Buffer).Matrix(1, 4), a, b, nil, nil) })
		require.Panics(t, func() { Multiply(new(Buffer).Matrix(2, 4), a, b, make([]float32, 4), nil) })
		require.Panics(t, func() { s.GELU(new(Buffer).Matrix(1, Align).ColumnRange(Align-1, Align)) })
	})
}

func BenchmarkMultiply(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, s := range Available() {
		for _, shape := range [][3]int{{128, 384, 1536}, {128, 1536, 384}, {512, 384, 1536}, {512, 1536, 384}, {192, 768, 3072}, {192, 3072, 768}} {
			rows, depth, columns := shape[0], shape[1], shape[2]
			b.Run(fmt.Sprintf("%s/%dx%dx%d", s.Name, rows, depth, columns), func(b *testing.B) {
				a, dst := randomMatrix(random, rows, depth, 1), new(Buffer).Matrix(rows, columns)
				packed := s.Pack(make([]float32, PackedSize(depth, columns)), randomMatrix(random, depth, columns, 1))
				for b.Loop() {
					Multiply(dst, a, packed, nil, nil)
				}
				b.ReportMetric(2*float64(rows*depth*columns)*float64(b.N)/float64(b.Elapsed()), "GFLOPS")
			})
		}
	}
}
