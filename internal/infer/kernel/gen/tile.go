package main

import "fmt"

const (
	floatBytes = 4
	cacheLine  = 64

	// unroll is how many steps of depth one turn of a whole tile's loop takes.
	unroll = 4
	// prefetchSteps is how far ahead in the panel a tile asks for values.
	prefetchSteps = 8
)

// The general registers of multiplyPanel.
const (
	rowsLeft scalar = iota
	stepsLeft
	aRow // the first row of the next tile
	aStride
	panel
	startRow
	dstRow
	ahead
	aheadStep
	stride   // of start or dst
	aCursors // the first of several
)

// multiplyPanel writes dst = start + a×panel, a tile of rows at a time.
func multiplyPanel(m machine) {
	m.begin("multiplyPanel",
		slice("dst"), slice("start"), slice("a"), slice("panel"),
		integer("dstStride"), integer("startStride"), integer("aStride"),
		integer("rows"), integer("depth"), integer("ahead"), integer("aheadStep"))
	m.argument(dstRow, "dst_base")
	m.argument(startRow, "start_base")
	m.argument(aRow, "a_base")
	m.argument(aStride, "aStride")
	m.argument(rowsLeft, "rows")
	m.argument(ahead, "ahead")
	m.argument(aheadStep, "aheadStep")

	whole := m.shape().tileRows
	for rows := whole; rows > 0; rows-- {
		m.label(tileLabel(rows))
		m.jumpIfBelow(rowsLeft, rows, tileLabel(rows-1))
		tile{m, rows}.write()
		m.advanceBy(rowsLeft, -rows)
		m.jumpIfAbove(rowsLeft, 0, tileLabel(whole))
		m.jump(tileLabel(0))
	}
	m.label(tileLabel(0))
	m.end()
}

func tileLabel(rows int) string { return fmt.Sprintf("rows%d", rows) }

// A tile is some rows of the product, summed in registers.
type tile struct {
	machine
	rows int
}

// The vector registers hold the sums, then a row of the panel, then two factors.

func (t tile) sum(row, column int) vector { return vector(row*t.shape().tileVectors + column) }
func (t tile) panelRow(column int) vector { return t.sum(t.shape().tileRows, column) }
func (t tile) factor(row int) vector      { return t.sum(t.shape().tileRows+1, row%2) }

func (t tile) cursor(row int) scalar { return aCursors + scalar(row/t.shape().rowsPerPointer) }

func (t tile) write() {
	t.eachSum(startRow, "startStride", t.load)
	for row := range t.rows {
		if row%t.shape().rowsPerPointer == 0 {
			t.move(t.cursor(row), aRow)
		}
		t.advance(aRow, aStride)
	}
	t.argument(panel, "panel_base")
	t.argument(stepsLeft, "depth")
	if t.rows == t.shape().tileRows {
		t.loop(unroll)
	}
	t.loop(1)
	t.eachSum(dstRow, "dstStride", func(sum vector, place address) { t.store(place, sum) })
}

// eachSum visits each sum and its place in a matrix, and leaves the pointer at the next tile.
func (t tile) eachSum(pointer scalar, strideName string, visit func(vector, address)) {
	t.argument(stride, strideName)
	for row := range t.rows {
		for column := range t.shape().tileVectors {
			visit(t.sum(row, column), at(pointer, column*t.shape().vectorBytes))
		}
		t.advance(pointer, stride)
	}
}

// loop takes so many steps at a time, while so many are left.
func (t tile) loop(steps int) {
	s := t.shape()
	panelRowBytes := s.tileVectors * s.vectorBytes
	again := fmt.Sprintf("%sby%d", tileLabel(t.rows), steps)
	done := again + "done"

	t.jumpIfBelow(stepsLeft, steps, done)
	t.label(again)
	for step := range steps {
		t.prefetchToL2(at(ahead, 0))
		t.advance(ahead, aheadStep)
		for line := 0; line < panelRowBytes; line += cacheLine {
			t.prefetchToL1(at(panel, (step+prefetchSteps)*panelRowBytes+line))
		}
		for column := range s.tileVectors {
			t.load(t.panelRow(column), at(panel, step*panelRowBytes+column*s.vectorBytes))
		}
		for row := range t.rows {
			t.loadFactor(t.factor(row), address{t.cursor(row), aStride, row % s.rowsPerPointer, step * floatBytes})
			for column := range s.tileVectors {
				t.addScaled(t.sum(row, column), t.panelRow(column), t.factor(row))
			}
		}
	}
	for row := 0; row < t.rows; row += s.rowsPerPointer {
		t.advanceBy(t.cursor(row), steps*floatBytes)
	}
	t.advanceBy(panel, steps*panelRowBytes)
	t.advanceBy(stepsLeft, -steps)
	t.jumpIfAbove(stepsLeft, steps-1, again)
	t.label(done)
}
