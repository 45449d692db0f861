package encoder

import (
	"fmt"
	"os"
	"strings"

	"github.com/ragtest/ragtest/internal/infer/kernel"
)

// weights is an open model.safetensors, and all that is needed to make layers of it.
type weights struct {
	path    string
	tensors map[string]tensor // by plainName
	config  *config
	kernels *kernel.Set
	memory  *arena
}

func newWeights(file *os.File, c *config, kernels *kernel.Set, memory *arena) (*weights, error) {
	stored, err := readHeader(file)
	if err != nil {
		return nil, err
	}
	tensors := make(map[string]tensor, len(stored))
	for name, t := range stored {
		name = plainName(name)
		if _, taken := tensors[name]; taken {
			return nil, fmt.Errorf("%w: %s has %q under two names", ErrCorrupt, file.Name(), name)
		}
		tensors[name] = t
	}
	return &weights{file.Name(), tensors, c, kernels, memory}, nil
}

var oldNames = strings.NewReplacer("LayerNorm.gamma", "LayerNorm.weight", "LayerNorm.beta", "LayerNorm.bias")

// plainName is a tensor's name as a model without a head has it today.
func plainName(name string) string {
	return oldNames.Replace(strings.TrimPrefix(strings.TrimPrefix(name, "bert."), "deberta."))
}

// A reader reads weights for one goroutine. After an error it returns zero
// values. It allocates nothing for a tensor until the file is known to hold it.
type reader struct {
	*weights
	err error

	raw    []byte
	floats []float32
	halves []kernel.Half
}

func (r *reader) tensor(name string, shape ...int) tensor {
	t, found := r.tensors[name]
	switch {
	case r.err != nil:
	case !found:
		r.err = fmt.Errorf("%w: %s has no tensor %s", ErrCorrupt, r.path, name)
	default:
		r.err = t.check(shape)
	}
	return t
}

// vector returns a tensor of one dimension, with room for padding.
func (r *reader) vector(name string, size int) []float32 {
	t := r.tensor(name, size)
	if r.err != nil {
		return nil
	}
	values := make([]float32, size, kernel.Padded(size))
	r.err = t.readFloats(values, 0, &r.raw)
	return values
}

// table returns rows of the hidden size, padded with zeros.
func (r *reader) table(name string, rows int) kernel.Matrix {
	size := r.config.HiddenSize
	t := r.tensor(name, rows, size)
	if r.err != nil {
		return kernel.Matrix{}
	}
	m := new(kernel.Buffer).Matrix(rows, size)
	for i := 0; i < rows && r.err == nil; i++ {
		r.err = t.readFloats(m.Row(i), int64(i*size), &r.raw)
	}
	return m
}

func (r *reader) layerNorm(name string) kernel.LayerNorm {
	gain, bias := r.vector(name+".weight", r.config.HiddenSize), r.vector(name+".bias", r.config.HiddenSize)
	if r.err != nil {
		return kernel.LayerNorm{}
	}
	return r.kernels.NewLayerNorm(gain, bias, r.config.Epsilon)
}

func (r *reader) linear(name string, inputs, outputs int, activation func(kernel.Matrix)) linear {
	t, bias := r.tensor(name+".weight", outputs, inputs), r.vector(name+".bias", outputs)
	if r.err != nil {
		return linear{}
	}
	l := linear{bias: bias[:cap(bias)], activation: activation}
	if t.Type == "F16" {
		r.halves = resized(r.halves, inputs*outputs)
		r.err = t.readHalves(r.halves)
		l.weights = r.kernels.PackHalves(allocate[kernel.Half](r.memory, inputs, outputs), r.halves, inputs)
	} else {
		r.floats = resized(r.floats, inputs*outputs)
		r.err = t.readFloats(r.floats, 0, &r.raw)
		l.weights = r.kernels.PackFloats(allocate[float32](r.memory, inputs, outputs), r.floats, inputs)
	}
	return l
}
