package model

import (
	"context"
	"path/filepath"
	"slices"
	"sync"

	"github.com/ragtest/ragtest/internal/base/pool"
	"github.com/ragtest/ragtest/internal/base/progress"
	"github.com/ragtest/ragtest/internal/infer/encoder"
	"github.com/ragtest/ragtest/internal/infer/hub"
	"github.com/ragtest/ragtest/internal/infer/kernel"
	"github.com/ragtest/ragtest/internal/infer/tokenizer"
)

// preparing is held while several models download, so that their total is said once.
var preparing = pool.NewTurn()

// Prepare downloads what the cache lacks of several models, saying their total
// size first. It loads none, and costs next to nothing once they are there.
func Prepare(ctx context.Context, models ...*Model) error {
	type pending struct {
		*description
		model *Model
	}
	var todo []pending
	for _, m := range models {
		d, err := m.describe(ctx, anyKind)
		if err != nil {
			return m.explain(ctx, err)
		}
		if last := d.downloaded.peek(); last == nil || last.err != nil {
			todo = append(todo, pending{d, m})
		}
	}
	if len(todo) == 0 {
		return nil
	}
	if err := preparing.Take(ctx); err != nil {
		return err
	}
	defer preparing.Release()

	var dirs []string // two names may stand for one model
	var total int64
	for _, p := range todo {
		if last := p.downloaded.peek(); last != nil && last.err != nil {
			return p.model.explain(ctx, last.err)
		}
		if missing := p.snapshot.Missing(); missing > 0 && !p.snapshot.Offline() && !slices.Contains(dirs, p.snapshot.Dir) {
			dirs, total = append(dirs, p.snapshot.Dir), total+missing
		}
	}
	if len(dirs) > 1 {
		progress.Say("%d models to download, %s in all; later runs use the cache", len(dirs), progress.Size(total))
	}
	for _, p := range todo {
		if err := p.download(ctx); err != nil {
			return p.model.explain(ctx, err)
		}
	}
	return nil
}

func (d *description) download(ctx context.Context) error {
	_, err := d.downloaded.do(ctx, func(ctx context.Context) (struct{}, error) { return struct{}{}, d.snapshot.Download(ctx) })
	return err
}

// A network is a model in memory.
type network struct {
	fingerprint string
	tokenizer   *tokenizer.Tokenizer
	encoder     *encoder.Model
}

var (
	// loading guards networks. One load at a time also keeps the peak of memory low.
	loading = pool.NewTurn()
	// networks are by folder, so that names and environments share them.
	networks = map[string]*network{}
)

func (d *description) load(ctx context.Context) (*network, error) {
	if err := d.download(ctx); err != nil {
		return nil, err
	}
	return d.loaded.do(ctx, func(ctx context.Context) (*network, error) {
		if err := loading.Take(ctx); err != nil {
			return nil, err
		}
		defer loading.Release()
		if n := networks[d.snapshot.Dir]; n != nil && n.fingerprint == d.snapshot.Fingerprint() {
			return n, nil
		}
		n, err := loadNetwork(d.snapshot)
		if err == nil {
			networks[d.snapshot.Dir] = n
		}
		return n, err
	})
}

func loadNetwork(snapshot *hub.Snapshot) (n *network, err error) {
	if err := snapshot.Verify(); err != nil {
		return nil, err
	}
	n = &network{fingerprint: snapshot.Fingerprint()}
	if n.tokenizer, err = tokenizer.Load(filepath.Join(snapshot.Dir, hub.Tokenizer)); err != nil {
		return nil, err
	}
	if n.encoder, err = encoder.Load(snapshot.Dir); err != nil {
		return nil, err
	}
	warnOfSlowKernels()
	return n, nil
}

var warnOfSlowKernels = sync.OnceFunc(func() {
	if len(kernel.Available()) == 1 {
		progress.Say("models will run many times slower than usual, with the same results: " +
			"this processor, or this build, has no AVX2, AVX-512 or NEON")
	}
})
