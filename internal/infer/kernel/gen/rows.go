package main

import (
	"math"

	"github.com/ragtest/ragtest/internal/infer/kernel/numerics"
)

// The kernels here work along one row. Each does what its namesake in plain.go
// does, in the same order.

// The general registers.
const (
	valuesLeft scalar = iota
	cursors           // the first of several
)

// The vector registers.
const (
	value vector = iota
	term
	power
	spare1 // for polynomial, exp2 and reduce
	spare2
	spare3
	rowWide1 // the same for the whole row
	rowWide2
	partials // the first of up to eight, which hold numerics.Lanes values
)

// A stream is a slice that a loop walks along.
type stream struct {
	name       string
	valueBytes int
}

func floats(name string) stream { return stream{name, floatBytes} }

func partialCount(m machine) int { return numerics.Lanes * floatBytes / m.shape().vectorBytes }

// eachVector writes a loop along the streams, as long as the first. Its body
// gets an address in each, and the register that gathers those lanes.
func eachVector(m machine, label string, streams []stream, body func(in []address, partial vector)) {
	m.argument(valuesLeft, streams[0].name+"_len")
	for i, s := range streams {
		m.argument(cursors+scalar(i), s.name+"_base")
	}
	m.label(label)
	for part := range partialCount(m) {
		var in []address
		for i, s := range streams {
			in = append(in, at(cursors+scalar(i), part*m.shape().vectorBytes/floatBytes*s.valueBytes))
		}
		body(in, partials+vector(part))
	}
	for i, s := range streams {
		m.advanceBy(cursors+scalar(i), numerics.Lanes*s.valueBytes)
	}
	m.advanceBy(valuesLeft, -numerics.Lanes)
	m.jumpIfAbove(valuesLeft, 0, label)
}

func setPartials(m machine, to float32) {
	for part := range partialCount(m) {
		m.constant(partials+vector(part), to)
	}
}

// reduce folds the partials in halves, and leaves the result in each lane of dst.
func reduce(m machine, op operation, dst vector) {
	for half := vector(partialCount(m) / 2); half > 0; half /= 2 {
		for v := partials; v < partials+half; v++ {
			m.apply(op, v, v, v+half)
		}
	}
	src := partials
	for bytes := m.shape().vectorBytes / 2; bytes >= floatBytes; bytes /= 2 {
		m.swap(spare1, src, bytes)
		m.apply(op, dst, src, spare1)
		src = dst
	}
}

// polynomial evaluates by Horner's rule, in dst and spare1 by turns.
func polynomial(m machine, dst, x vector, coefficients []float32) {
	sum, next := dst, spare1
	if len(coefficients)%2 == 0 {
		sum, next = next, sum
	}
	m.constant(sum, coefficients[0])
	for _, c := range coefficients[1:] {
		m.constant(next, c)
		m.addProduct(next, sum, x)
		sum, next = next, sum
	}
}

// exp2 replaces x with 2^x.
func exp2(m machine, x vector) {
	const rounded, fraction = spare2, spare3
	m.constant(spare1, numerics.Rounder)
	m.apply(add, rounded, x, spare1)
	m.apply(subtract, fraction, rounded, spare1)
	m.apply(subtract, fraction, x, fraction)
	polynomial(m, x, fraction, numerics.Exp2[:])
	m.shiftLeft(rounded, rounded, 23)
	m.apply(multiply, x, x, rounded)
}

func widen(m machine) {
	m.begin("widen", slice("dst"), slice("src"))
	eachVector(m, "loop", []stream{floats("dst"), {"src", 2}}, func(in []address, _ vector) {
		m.loadHalves(value, in[1])
		m.store(in[0], value)
	})
	m.end()
}

func gelu(m machine) {
	const signBit, floor, negative = rowWide1, rowWide2, term
	m.begin("gelu", slice("x"))
	m.constant(signBit, math.Float32frombits(1<<31))
	m.constant(floor, numerics.GELUFloor)
	eachVector(m, "loop", []stream{floats("x")}, func(in []address, _ vector) {
		m.comment("max(x, 0)")
		m.load(value, in[0])
		m.apply(bitwiseOr, negative, value, signBit)
		m.apply(subtract, value, value, negative)
		m.constant(spare1, 0.5)
		m.apply(multiply, value, value, spare1)
		m.comment("plus GELU(-|x|)")
		m.apply(maximum, negative, floor, negative)
		polynomial(m, power, negative, numerics.LogNormalCDF[:])
		exp2(m, power)
		m.addProduct(value, negative, power)
		m.store(in[0], value)
	})
	m.end()
}

func softmax(m machine) {
	const greatest, scale, floor, inverse = rowWide1, rowWide2, term, rowWide1
	row := []stream{floats("x")}
	m.begin("softmax", slice("x"), float("scale"))

	setPartials(m, float32(math.Inf(-1)))
	eachVector(m, "greatest", row, func(in []address, partial vector) {
		m.load(value, in[0])
		m.apply(maximum, partial, partial, value)
	})
	reduce(m, maximum, greatest)

	m.floatArgument(scale, "scale")
	m.constant(floor, numerics.SoftmaxFloor)
	setPartials(m, 0)
	eachVector(m, "powers", row, func(in []address, partial vector) {
		m.load(value, in[0])
		m.apply(subtract, value, value, greatest)
		m.apply(multiply, value, value, scale)
		m.apply(maximum, value, floor, value)
		exp2(m, value)
		m.store(in[0], value)
		m.apply(add, partial, partial, value)
	})
	reduce(m, add, value)

	m.constant(inverse, 1)
	m.apply(divide, inverse, inverse, value)
	eachVector(m, "divide", row, func(in []address, _ vector) {
		m.load(value, in[0])
		m.apply(multiply, value, value, inverse)
		m.store(in[0], value)
	})
	m.end()
}

func layerNorm(m machine) {
	const count, mean, inverse = rowWide1, rowWide2, rowWide2
	m.begin("layerNorm", slice("x"), slice("addend"), slice("gain"), slice("bias"), slice("minusOnes"), float("count"), float("epsilon"))
	m.floatArgument(count, "count")

	setPartials(m, 0)
	eachVector(m, "mean", []stream{floats("x"), floats("addend")}, func(in []address, partial vector) {
		m.load(value, in[0])
		m.load(term, in[1])
		m.apply(add, value, value, term)
		m.store(in[0], value)
		m.apply(add, partial, partial, value)
	})
	reduce(m, add, mean)
	m.apply(divide, mean, mean, count)

	setPartials(m, 0)
	eachVector(m, "variance", []stream{floats("x"), floats("minusOnes")}, func(in []address, partial vector) {
		m.load(value, in[0])
		m.load(term, in[1])
		m.addProduct(value, term, mean)
		m.store(in[0], value)
		m.addProduct(partial, value, value)
	})
	reduce(m, add, value)
	m.apply(divide, value, value, count)
	m.floatArgument(term, "epsilon")
	m.apply(add, value, value, term)
	m.squareRoot(value, value)
	m.constant(inverse, 1)
	m.apply(divide, inverse, inverse, value)

	eachVector(m, "scale", []stream{floats("x"), floats("gain"), floats("bias")}, func(in []address, _ vector) {
		const gain, sum = term, power
		m.load(value, in[0])
		m.apply(multiply, value, value, inverse)
		m.load(gain, in[1])
		m.load(sum, in[2])
		m.addProduct(sum, value, gain)
		m.store(in[0], sum)
	})
	m.end()
}
