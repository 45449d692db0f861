package model

import (
	"context"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/infer/resultcache"
	"github.com/ragtest/ragtest/internal/infer/tokenizer"
)

// batchTokens is about what the encoder gives a core at once. Results are saved
// by the batch, so a killed process loses a second or so of work on each core.
const batchTokens = 288

// A flight is one input that one caller computes for all who want it.
type flight struct {
	key    resultcache.Key
	input  Pair
	done   chan struct{}
	output []float32 // once done; nil if its caller gave up
	ended  bool      // for its caller alone
}

var flights sync.Map // of *flight, by key

// outputs returns each input's output, from the cache, another caller or the network.
func (d *description) outputs(ctx context.Context, inputs []Pair) ([][]float32, error) {
	outputs := make([][]float32, len(inputs))
	for {
		var own []*flight
		awaited := map[int]*flight{}
		for i, input := range inputs {
			if outputs[i] != nil {
				continue
			}
			key := d.results.Key(input.First, input.Second)
			if outputs[i] = d.results.Get(key); outputs[i] != nil {
				modelcall.ClockOf(ctx).NoteStored()
				continue
			}
			f, taken := flights.LoadOrStore(key, &flight{key: key, input: input, done: make(chan struct{})})
			if awaited[i] = f.(*flight); !taken {
				own = append(own, awaited[i])
			}
		}
		if len(awaited) == 0 {
			return outputs, nil
		}
		if err := d.compute(ctx, own); err != nil {
			return nil, err
		}
		for i, f := range awaited {
			select {
			case <-f.done:
				outputs[i] = slices.Clone(f.output)
			case <-ctx.Done():
				return nil, ctx.Err()
			}
		}
	}
}

// compute ends every flight, with an output or without.
func (d *description) compute(ctx context.Context, own []*flight) error {
	if len(own) == 0 {
		return nil
	}
	work.add(len(own))
	defer func() {
		for _, f := range own {
			if !f.ended {
				f.end(nil)
			}
		}
	}()
	n, err := d.load(ctx)
	if err != nil {
		return err
	}
	work.begin()

	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0) + 1) // so that a batch is ready when a core is
	var next batch
	start := func() {
		full := next
		next = batch{}
		group.Go(func() error { return d.computeBatch(groupCtx, n, full) })
	}
	for _, f := range own {
		if groupCtx.Err() != nil {
			break
		}
		// Another process, or a flight that has just ended, may have stored it since.
		if output := d.results.Get(f.key); output != nil {
			f.end(output)
			continue
		}
		encoding := d.encode(n, f.input)
		if next.tokens > 0 && next.tokens+len(encoding.IDs) > batchTokens {
			start()
		}
		next = batch{append(next.flights, f), append(next.encodings, encoding), next.tokens + len(encoding.IDs)}
	}
	if len(next.flights) > 0 {
		start()
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return ctx.Err()
}

type batch struct {
	flights   []*flight
	encodings []tokenizer.Encoding
	tokens    int
}

func (d *description) encode(n *network, input Pair) tokenizer.Encoding {
	if d.labels == nil {
		return n.tokenizer.Encode(d.embedding.prepare(input.First), d.maxTokens)
	}
	return n.tokenizer.EncodePair(input.First, input.Second, d.maxTokens)
}

func (d *description) computeBatch(ctx context.Context, n *network, b batch) error {
	outputs, err := d.forward(ctx, n, b.encodings)
	if err != nil {
		return err
	}
	kept := true
	for i, f := range b.flights {
		kept = d.results.Put(f.key, outputs[i]) && kept
		f.end(outputs[i])
	}
	work.computed(len(b.flights), kept)
	return nil
}

func (d *description) forward(ctx context.Context, n *network, encodings []tokenizer.Encoding) ([][]float32, error) {
	if d.labels != nil {
		return n.encoder.Classify(ctx, encodings)
	}
	vectors, err := n.encoder.Embed(ctx, encodings, d.embedding.pooling)
	if err != nil {
		return nil, err
	}
	for _, vector := range vectors {
		if err := normalize(vector); err != nil {
			return nil, err
		}
	}
	return vectors, nil
}

func (f *flight) end(output []float32) {
	f.output, f.ended = output, true
	flights.Delete(f.key)
	close(f.done)
	work.add(-1)
}
