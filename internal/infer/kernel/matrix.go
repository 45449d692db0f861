package kernel

import "unsafe"

const (
	floatBytes = 4
	cacheLine  = 64
)

// A Matrix is a view of values stored row by row. It has at least one row and
// one column. Kernels that write to it also write its padding: the values after
// each row, up to a multiple of Align.
type Matrix struct {
	Rows, Columns int

	values []float32
	stride int // from one row to the next
}

// Row returns row i.
func (m Matrix) Row(i int) []float32 { return m.values[i*m.stride:][:m.Columns] }

// PaddedRow returns row i with its padding.
func (m Matrix) PaddedRow(i int) []float32 { return m.values[i*m.stride:][:Padded(m.Columns)] }

// Values is for walking down a column: row i starts at i×stride.
func (m Matrix) Values() (values []float32, stride int) { return m.values, m.stride }

// RowRange returns a view of the rows from one up to another.
func (m Matrix) RowRange(from, to int) Matrix {
	mustFit(from < to && to <= m.Rows)
	return Matrix{to - from, m.Columns, m.values[from*m.stride:], m.stride}
}

// ColumnRange returns a view of the columns from one up to another. Its padding
// may be its neighbour's values.
func (m Matrix) ColumnRange(from, to int) Matrix {
	mustFit(from < to && to <= m.Columns)
	return Matrix{m.Rows, to - from, m.values[from:], m.stride}
}

// CopyFrom copies the values of a matrix of the same shape, without the padding.
func (m Matrix) CopyFrom(src Matrix) {
	mustFit(m.Rows == src.Rows && m.Columns == src.Columns)
	for i := range m.Rows {
		copy(m.Row(i), src.Row(i))
	}
}

// A Buffer is memory that is used again and again. The zero value is ready, and its
// first use gives zeros.
type Buffer struct{ values []float32 }

// Matrix returns a matrix of arbitrary values, in place of the buffer's last one.
func (b *Buffer) Matrix(rows, columns int) Matrix {
	// With an odd number of cache lines to a row, a column is spread over the cache's sets.
	stride := Padded(columns) + cacheLine/floatBytes
	return Matrix{rows, columns, b.Floats(rows * stride), stride}
}

// Floats returns n arbitrary values that start on a cache line, in place of the last ones.
func (b *Buffer) Floats(n int) []float32 {
	if len(b.values) < n {
		// Some room to spare, so that slowly growing inputs make little garbage.
		values := make([]float32, n+n/4+cacheLine/floatBytes)
		b.values = values[-addressOf(values)%cacheLine/floatBytes:]
	}
	return b.values[:n:n]
}

func addressOf[T float32 | Half](values []T) uintptr {
	return uintptr(unsafe.Pointer(unsafe.SliceData(values)))
}
