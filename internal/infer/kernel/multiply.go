package kernel

const (
	// depthBlock is how many rows of a panel are used at a time, so that they and
	// the matching columns of the left factor stay in the second-level cache.
	depthBlock = 768

	// With few rows to multiply, the widening of halves is a large part of the
	// work, and is quicker into the first-level cache.
	fewRows, shallowBlock = 96, 192
)

// Packed is the right factor of a product. It is stored as panels: each is a
// few columns, row by row, which is the order in which the kernel reads them.
type Packed struct {
	Rows, Columns int

	set *Set
	// One of these holds the panels, with zeros as padding.
	floats []float32
	halves []Half
}

// PackedSize is the number of values in a Packed of this shape.
func PackedSize(rows, columns int) int { return rows * Padded(columns) }

// PackFloats packs the transpose of src, whose rows have the given length. The
// result lives in dst, which must have its PackedSize.
func (s *Set) PackFloats(dst, src []float32, length int) Packed {
	transpose(dst, src, len(src)/length, length, length, s.panelColumns)
	return Packed{Rows: length, Columns: len(src) / length, set: s, floats: dst}
}

// PackHalves is PackFloats for values that stay in half precision.
func (s *Set) PackHalves(dst, src []Half, length int) Packed {
	transpose(dst, src, len(src)/length, length, length, s.panelColumns)
	return Packed{Rows: length, Columns: len(src) / length, set: s, halves: dst}
}

// PackTransposed packs the transpose of m into dst, which must have its PackedSize.
func (s *Set) PackTransposed(dst []float32, m Matrix) Packed {
	transpose(dst, m.values, m.Rows, m.Columns, m.stride, s.panelColumns)
	return Packed{Rows: m.Columns, Columns: m.Rows, set: s, floats: dst}
}

// Pack packs m into dst, which must have its PackedSize.
func (s *Set) Pack(dst []float32, m Matrix) Packed {
	width := s.panelColumns
	for column := 0; column < Padded(m.Columns); column += width {
		for i := range m.Rows {
			panelRow := dst[column*m.Rows+i*width:][:width]
			copied := copy(panelRow, m.Row(i)[min(column, m.Columns):])
			clear(panelRow[copied:])
		}
	}
	return Packed{Rows: m.Rows, Columns: m.Columns, set: s, floats: dst}
}

// transpose makes each row of src a column of a panel in dst.
func transpose[T float32 | Half](dst, src []T, rows, length, stride, width int) {
	clear(dst[rows/width*width*length : Padded(rows)*length])
	panelColumn := func(i int) []T { return dst[i/width*width*length+i%width:] }
	row := func(i int) []T { return src[i*stride:][:length] }
	i := 0
	// Four at a time is three times as fast.
	for ; i+4 <= rows; i += 4 {
		out, a, b, c, d := panelColumn(i), row(i), row(i+1), row(i+2), row(i+3)
		for k := range a {
			four := out[k*width : k*width+4]
			four[0], four[1], four[2], four[3] = a[k], b[k], c[k], d[k]
		}
	}
	for ; i < rows; i++ {
		out := panelColumn(i)
		for k, value := range row(i) {
			out[k*width] = value
		}
	}
}

// ColumnRange returns a view of the columns from one, a multiple of Align, up to another.
func (p Packed) ColumnRange(from, to int) Packed {
	mustFit(from%Align == 0 && from < to && to <= p.Columns)
	p.Columns = to - from
	if p.halves != nil {
		p.halves = p.halves[from*p.Rows:]
	} else {
		p.floats = p.floats[from*p.Rows:]
	}
	return p
}

// block returns n values as float32.
func (p Packed) block(offset, n int, scratch *Buffer) []float32 {
	if p.halves == nil {
		return p.floats[offset:][:n]
	}
	floats := scratch.Floats(n)
	if whole := n / Align * Align; whole > 0 {
		p.set.widen(floats[:whole], p.halves[offset:][:whole])
	}
	for i := n / Align * Align; i < n; i++ {
		floats[i] = p.halves[offset+i].Float32()
	}
	return floats
}

// place returns where a value is, and its size in bytes. It is only for prefetching.
func (p Packed) place(offset int) (address uintptr, bytes int) {
	if p.halves != nil {
		return addressOf(p.halves) + uintptr(offset*halfBytes), halfBytes
	}
	return addressOf(p.floats) + uintptr(offset*floatBytes), floatBytes
}

var zeros [Align]float32

// Multiply sets dst to a×b, plus bias in each row. The bias is padded, or nil.
// Only halves need the scratch buffer.
func Multiply(dst, a Matrix, b Packed, bias []float32, scratch *Buffer) {
	mustFit(dst.Rows == a.Rows && a.Columns == b.Rows && dst.Columns == b.Columns)
	_, _ = dst.PaddedRow(dst.Rows-1), a.Row(a.Rows-1) // the assembly checks no bounds

	width, columns := b.set.panelColumns, Padded(b.Columns)
	tiles := (a.Rows + b.set.tileRows - 1) / b.set.tileRows
	block := depthBlock
	if b.halves != nil && a.Rows <= fewRows {
		block = shallowBlock
	}
	for k := 0; k < b.Rows; k += block {
		depth := min(block, b.Rows-k)
		for column := 0; column < columns; column += width {
			out := dst.values[column:]
			start, startStride := out, dst.stride
			if k == 0 {
				start, startStride = zeros[:], 0
				if bias != nil {
					start = bias[column:][:width]
				}
			}

			// The next block comes from memory, a little at each step, while this one is used.
			next := (column+width)*b.Rows + k*width
			if column+width == columns {
				next = (k + depth) * width
			}
			ahead, valueBytes := b.place(next)
			aheadStep := min((width*valueBytes+tiles-1)/tiles, cacheLine)

			panel := b.block(column*b.Rows+k*width, depth*width, scratch)
			b.set.multiplyPanel(out, start, a.values[k:], panel,
				dst.stride*floatBytes, startStride*floatBytes, a.stride*floatBytes, a.Rows, depth, ahead, aheadStep)
		}
	}
}
