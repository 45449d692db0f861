// Package numerics holds the constants that the plain Go kernels and the
// generated ones share. To change one is to change every model's scores.
package numerics

// Lanes is the number of partial results in a sum along a row. Value i goes to
// lane i mod Lanes, and then the upper half of the lanes is added to the lower
// until one is left.
const Lanes = 32

// Rounder is added to a small float32 to round it to an integer. The low bits
// of the sum are then the exponent field of 2 to that power.
const Rounder = 3<<22 + 127

// SoftmaxFloor is the lowest power of 2 in a softmax. It keeps the weights far
// from subnormal numbers, which are slow.
const SoftmaxFloor = -64

// GELUFloor is where the polynomial LogNormalCDF ends. GELU is -6e-9 there.
const GELUFloor = -6

// Minimax polynomials, with the highest power first.
var (
	// Exp2 is 2^x from -0.5 to 0.5, with a relative error of 1e-7.
	Exp2 = [...]float32{0.0013264742, 0.009671518, 0.055507336, 0.24022242, 0.693147, 1}

	// LogNormalCDF is log2 Φ(x) from GELUFloor to 0. It is weighted so that
	// x·Φ(x) has an absolute error of 1e-7.
	LogNormalCDF = [...]float32{2.7982349e-05, 0.0007228954, 0.00792238, 0.05315616, -0.458971, 1.1511338, -1}
)
