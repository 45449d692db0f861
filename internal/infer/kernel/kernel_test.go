package kernel

import (
	"math"
	"math/big"
	"math/rand/v2"
	"os"
	"testing"

	"github.com/stretchr/testify/require"
)

func eachSet(t *testing.T, test func(t *testing.T, s *Set, random *rand.Rand)) {
	for _, s := range Available() {
		t.Run(s.Name, func(t *testing.T) { test(t, s, rand.New(rand.NewPCG(1, 2))) })
	}
}

func randomMatrix(random *rand.Rand, rows, columns int, spread float64) Matrix {
	m := new(Buffer).Matrix(rows, columns)
	for i := range rows {
		for j := range columns {
			m.Row(i)[j] = float32(random.NormFloat64() * spread)
		}
	}
	return m
}

func matrixOf(values ...float32) Matrix {
	m := new(Buffer).Matrix(1, len(values))
	copy(m.Row(0), values)
	return m
}

func clone(m Matrix) Matrix {
	c := new(Buffer).Matrix(m.Rows, m.Columns)
	c.CopyFrom(m)
	return c
}

func requireSameBits(t *testing.T, want, got Matrix) {
	t.Helper()
	for i := range want.Rows {
		for j, w := range want.Row(i) {
			if g := got.Row(i)[j]; math.Float32bits(w) != math.Float32bits(g) {
				t.Fatalf("row %d, column %d of %d×%d: got %v, want %v", i, j, want.Rows, want.Columns, g, w)
			}
		}
	}
}

func isNaN(x float32) bool { return math.IsNaN(float64(x)) }

// A check that means to test one set names it, so that it cannot pass on another.
func TestFastestSetIsTheExpectedOne(t *testing.T) {
	sets := Available()
	require.Same(t, plain, sets[len(sets)-1])
	if want := os.Getenv("KERNEL_TEST_SET"); want != "" {
		require.Equal(t, want, sets[0].Name)
	}
}

func TestFMARoundsOnce(t *testing.T) {
	exact := func(a, b, c float32) float32 {
		wide := func(x float32) *big.Float { return big.NewFloat(float64(x)).SetPrec(1000) }
		sum := wide(a)
		rounded, _ := sum.Mul(sum, wide(b)).Add(sum, wide(c)).Float32()
		return rounded
	}
	eachSet(t, func(t *testing.T, s *Set, random *rand.Rand) {
		roundedTwice := 0
		for i := range 2000 {
			// The product is a hair less than half of c's last bit.
			hair := float32(1+random.IntN(200)) * 0x1p-23
			a, b, c := (1+hair)*0x1p-12, (1-hair)*0x1p-12, 1+float32(random.IntN(1<<23))*0x1p-23
			if i%4 == 0 { // the same with a subnormal c
				a, b, c = (1+hair)*0x1p-75, (1-hair)*0x1p-75, math.Float32frombits(random.Uint32N(1<<23))
			}
			a *= float32(1 - 2*random.IntN(2))
			c *= float32(1 - 2*random.IntN(2))

			want := exact(a, b, c)
			if float32(math.FMA(float64(a), float64(b), float64(c))) != want {
				roundedTwice++
			}
			require.Equal(t, want, fma(a, b, c))
			got := matrixOf(0)
			Multiply(got, matrixOf(a), s.Pack(make([]float32, Align), matrixOf(b)), matrixOf(c).PaddedRow(0), nil)
			require.Equal(t, want, got.Row(0)[0])
		}
		require.Greater(t, roundedTwice, 500, "the cases must be ones that math.FMA gets wrong")
	})
}

func TestWidenEveryHalf(t *testing.T) {
	for h, want := range map[Half]float32{0x3c00: 1, 0xc100: -2.5, 0x7bff: 65504, 1: 0x1p-24, 0x3ff: 0x3ffp-24, 0xfc00: float32(math.Inf(-1))} {
		require.Equal(t, want, h.Float32())
	}
	halves := make([]Half, 1<<16)
	for i := range halves {
		halves[i] = Half(i)
	}
	eachSet(t, func(t *testing.T, s *Set, _ *rand.Rand) {
		floats := make([]float32, len(halves))
		s.widen(floats, halves)
		for i, got := range floats {
			if want := halves[i].Float32(); math.Float32bits(got) != math.Float32bits(want) && (!isNaN(got) || !isNaN(want)) {
				t.Fatalf("%#x: got %v, want %v", i, got, want)
			}
		}
	})
}

func TestGELU(t *testing.T) {
	inputs := []float32{0, math.Float32frombits(1 << 31), 1e-40, -1e-40, 1e-20, 1e30, -1e30}
	for i := -8000; i <= 8000; i++ {
		inputs = append(inputs, float32(i)/1000)
	}
	want := matrixOf(inputs...)
	plain.GELU(want)
	for i, input := range inputs {
		x := float64(input)
		exact := x * math.Erfc(-x/math.Sqrt2) / 2
		require.InDelta(t, exact, want.Row(0)[i], 2e-7*max(1, exact), "GELU(%v)", x)
	}
	eachSet(t, func(t *testing.T, s *Set, _ *rand.Rand) {
		got := matrixOf(inputs...)
		s.GELU(got)
		requireSameBits(t, want, got)
	})
}

func TestTanh(t *testing.T) {
	for _, x := range []float32{-1e30, -11, -3, -0.5, -1e-4, 0, 0.01, 0.7, 2, 9, 500} {
		m := matrixOf(x)
		plain.Tanh(m)
		require.InDelta(t, math.Tanh(float64(x)), m.Row(0)[0], 3e-7, "tanh(%v)", x)
	}
}

var oddLengths = []int{1, 2, 15, 31, 32, 33, 100, 384, 511}

func TestSoftmax(t *testing.T) {
	const scale = 0.25
	eachSet(t, func(t *testing.T, s *Set, random *rand.Rand) {
		for _, length := range oddLengths {
			for _, spread := range []float64{0, 5, 500} {
				in := randomMatrix(random, 3, length, spread)
				got, want := clone(in), clone(in)
				s.Softmax(got, scale)
				plain.Softmax(want, scale)
				requireSameBits(t, want, got)

				sum := 0.0
				for _, x := range in.Row(0) {
					sum += math.Exp(scale * float64(x))
				}
				for j, x := range in.Row(0) {
					require.InDelta(t, math.Exp(scale*float64(x))/sum, got.Row(0)[j], 1e-6)
				}
			}
		}
	})
}

func TestLayerNorm(t *testing.T) {
	const epsilon = 1e-3
	eachSet(t, func(t *testing.T, s *Set, random *rand.Rand) {
		for _, length := range oddLengths {
			in, addend, affine := randomMatrix(random, 3, length, 2), randomMatrix(random, 3, length, 1), randomMatrix(random, 2, length, 1)
			gain, bias := affine.Row(0), affine.Row(1)
			got, want := clone(in), clone(in)
			s.NewLayerNorm(gain, bias, epsilon).Forward(got, addend)
			plain.NewLayerNorm(gain, bias, epsilon).Forward(want, addend)
			requireSameBits(t, want, got)

			sum := func(j int) float64 { return float64(in.Row(0)[j] + addend.Row(0)[j]) }
			var mean, variance float64
			for j := range length {
				mean += sum(j) / float64(length)
			}
			for j := range length {
				variance += math.Pow(sum(j)-mean, 2) / float64(length)
			}
			for j := range length {
				require.InDelta(t, (sum(j)-mean)/math.Sqrt(variance+epsilon)*float64(gain[j])+float64(bias[j]), got.Row(0)[j], 1e-5)
			}
			for _, padding := range got.PaddedRow(0)[length:] {
				require.Zero(t, padding)
			}
		}
	})
}

// A model's last step looks for NaN, so no kernel may hide one.
func TestNaNIsKept(t *testing.T) {
	eachSet(t, func(t *testing.T, s *Set, _ *rand.Rand) {
		ones := []float32{1, 1, 1}
		for name, apply := range map[string]func(Matrix){
			"GELU":      s.GELU,
			"Tanh":      s.Tanh,
			"Softmax":   func(m Matrix) { s.Softmax(m, 1) },
			"LayerNorm": func(m Matrix) { s.NewLayerNorm(ones, ones, 1).Forward(m, matrixOf(ones...)) },
		} {
			for _, bits := range []uint32{0x7fc00000, 0xffc00000, 0x7fc00123} {
				m := matrixOf(1, math.Float32frombits(bits), 2)
				apply(m)
				require.True(t, isNaN(m.Row(0)[1]), "%s of %#x", name, bits)
			}
		}
	})
}
