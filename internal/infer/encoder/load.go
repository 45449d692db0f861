package encoder

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime"

	"github.com/ragtest/ragtest/internal/infer/kernel"
)

const (
	configFile  = "config.json"
	weightsFile = "model.safetensors"
)

// Load reads the config.json and model.safetensors of a folder.
func Load(dir string) (*Model, error) { return load(dir, kernel.Available()[0]) }

func load(dir string, kernels *kernel.Set) (*Model, error) {
	c, err := readConfig(filepath.Join(dir, configFile))
	if err != nil {
		return nil, err
	}
	file, err := os.Open(filepath.Join(dir, weightsFile))
	if err != nil {
		return nil, err
	}
	m, memory := &Model{maxTokens: c.MaxTokens}, new(arena)
	err = withWorker(context.Background(), func(w *worker) error {
		source, err := newWeights(file, c, kernels, memory)
		if err != nil {
			return err
		}
		return (&reader{weights: source}).fill(w, m)
	})
	if err != nil {
		memory.free()
		file.Close()
		return nil, err
	}
	runtime.AddCleanup(m, (*arena).free, memory)
	return m, nil
}

func (r *reader) fill(w *worker, m *Model) error {
	c := r.config
	m.embeddings = r.embeddings()
	if c.hasHead() {
		m.labels = c.labelsInOrder()
		m.head = r.head(len(m.labels))
	}
	var relative relativeEmbeddings
	if c.ModelType == deberta {
		relative = r.relativeEmbeddings()
	}
	if r.err != nil {
		return r.err
	}
	if _, more := r.tensors[layerName(c.Layers)+"output.dense.weight"]; more {
		return fmt.Errorf("%w: %s has more layers than the %d of %s", ErrCorrupt, r.path, c.Layers, configFile)
	}

	m.layers = make([]layer, c.Layers)
	errs := make([]error, c.Layers)
	w.share(c.Layers, leastShare, func(w *worker, from, to int) {
		r := reader{weights: r.weights}
		for i := from; i < to; i++ {
			m.layers[i] = r.layer(layerName(i))
			if c.ModelType == deberta && r.err == nil {
				m.layers[i].attention.relative = relative.project(w, &m.layers[i].attention, r.memory)
			}
		}
		errs[from] = r.err
	})
	return cmp.Or(errs...)
}

func layerName(i int) string { return fmt.Sprintf("encoder.layer.%d.", i) }

func (r *reader) embeddings() embeddings {
	c := r.config
	e := embeddings{
		words: r.tensor("embeddings.word_embeddings.weight", c.Vocabulary, c.HiddenSize),
		norm:  r.layerNorm("embeddings.LayerNorm"),
	}
	if c.Types > 0 {
		e.types = r.table("embeddings.token_type_embeddings.weight", c.Types)
	}
	if c.ModelType == bert {
		e.positions = r.table("embeddings.position_embeddings.weight", c.MaxTokens)
	}
	return e
}

func (r *reader) head(labels int) *head {
	size, activation := r.config.HiddenSize, r.kernels.Tanh
	if r.config.ModelType == deberta {
		activation = r.kernels.GELU
	}
	return &head{
		pooler:     r.linear("pooler.dense", size, size, activation),
		classifier: r.linear("classifier", size, labels, nil),
	}
}

func (r *reader) layer(name string) layer {
	c := r.config
	size, headSize := c.HiddenSize, c.HiddenSize/c.Heads
	suffix, scoreTerms := "", 1
	if c.ModelType == deberta {
		suffix, scoreTerms = "_proj", 3
	}
	return layer{
		attention: selfAttention{
			kernels:  r.kernels,
			query:    r.linear(name+"attention.self.query"+suffix, size, size, nil),
			key:      r.linear(name+"attention.self.key"+suffix, size, size, nil),
			value:    r.linear(name+"attention.self.value"+suffix, size, size, nil),
			heads:    c.Heads,
			headSize: headSize,
			scale:    float32(1 / math.Sqrt(float64(headSize*scoreTerms))),
		},
		attentionOutput: r.linear(name+"attention.output.dense", size, size, nil),
		attentionNorm:   r.layerNorm(name + "attention.output.LayerNorm"),
		intermediate:    r.linear(name+"intermediate.dense", size, c.IntermediateSize, r.kernels.GELU),
		output:          r.linear(name+"output.dense", c.IntermediateSize, size, nil),
		outputNorm:      r.layerNorm(name + "output.LayerNorm"),
	}
}

// relativeEmbeddings has a row for each bucket of distances. All layers share it.
type relativeEmbeddings struct {
	rows    kernel.Matrix
	buckets buckets
}

func (r *reader) relativeEmbeddings() relativeEmbeddings {
	c := r.config
	rows, norm := r.table("encoder.rel_embeddings.weight", 2*c.Buckets), r.layerNorm("encoder.LayerNorm")
	if r.err != nil {
		return relativeEmbeddings{}
	}
	norm.Forward(rows, new(kernel.Buffer).Matrix(rows.Rows, rows.Columns))
	return relativeEmbeddings{rows, newBuckets(c.Buckets, c.Reach, c.MaxTokens)}
}

// project returns the embeddings as each head's keys and queries.
func (e relativeEmbeddings) project(w *worker, a *selfAttention, memory *arena) []relativePositions {
	keys, queries := a.key.Forward(w, e.rows, &w.narrow), a.query.Forward(w, e.rows, &w.wide)
	heads := make([]relativePositions, a.heads)
	for head := range heads {
		pack := func(m kernel.Matrix) kernel.Packed {
			return a.kernels.PackTransposed(allocate[float32](memory, a.headSize, m.Rows), m.ColumnRange(head*a.headSize, (head+1)*a.headSize))
		}
		heads[head] = relativePositions{pack(keys), pack(queries), e.buckets}
	}
	return heads
}
