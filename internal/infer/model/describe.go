package model

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/ragtest/ragtest/internal/base/gotest"
	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/base/settings"
	"github.com/ragtest/ragtest/internal/infer/encoder"
	"github.com/ragtest/ragtest/internal/infer/hub"
	"github.com/ragtest/ragtest/internal/infer/resultcache"
)

// numericsVersion is part of every cached result's key. Raise it when a change
// to the tokenizer, the encoder or this package could change a bit of any output.
const numericsVersion = 1

// environment is all that decides where a model's files and results are.
type environment struct {
	hub      hub.Environment
	cacheDir string
	cacheOn  bool
}

// instance is a model in one environment. A test that changes a setting gets a
// new one, with none of the old one's failures.
type instance struct {
	env       environment
	described *once[*description]
}

// A description is what a model's small files tell, which is enough to find its
// results in the cache.
type description struct {
	snapshot  *hub.Snapshot
	labels    []string // nil for an embedder
	maxTokens int
	embedding embedding

	results    *resultcache.Cache
	downloaded *once[struct{}]
	loaded     *once[*network]

	// inner is the same network, read as an embedder at an inner layer. Its file of
	// results is made only for a model that is used so.
	inner func() *description
}

// kind is the job that a caller has for a model.
type kind int

const (
	anyKind kind = iota
	embedder
	classifier
	scorer
	innerLayer
)

func (m *Model) describe(ctx context.Context, job kind) (*description, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	in := m.instance()
	d, err := in.described.do(ctx, func(ctx context.Context) (*description, error) { return newDescription(ctx, in.env, m.name) })
	if err != nil {
		return nil, err
	}
	if !d.snapshot.Fixed() {
		gotest.Uncache() // Go's test cache sees neither a branch move nor a folder outside the module change
	}
	if job == innerLayer {
		return d.inner(), nil
	}
	return d, d.suits(job)
}

func (m *Model) instance() *instance {
	env := environment{hub: hub.CurrentEnvironment()}
	env.cacheDir, env.cacheOn = settings.Cache()
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.current == nil || m.current.env != env || m.current.stale(m.name) {
		m.current = &instance{env, newOnce[*description]()}
	}
	return m.current
}

// stale reports whether a folder may be other than it was. Looking again costs next to nothing.
func (in *instance) stale(name string) bool {
	last := in.described.peek()
	switch {
	case last == nil:
		return false
	case last.err != nil:
		return !hub.IsRemote(name)
	}
	return last.value.snapshot.Changed()
}

// newDescription refuses what it can before anything large is downloaded.
func newDescription(ctx context.Context, env environment, name string) (*description, error) {
	snapshot, err := hub.Open(ctx, env.hub, name)
	if err != nil {
		return nil, err
	}
	if _, err := snapshot.ReadFile(ctx, hub.Config); err != nil {
		return nil, err
	}
	config, err := encoder.Describe(snapshot.Dir)
	if err != nil {
		return nil, err
	}
	d := &description{
		snapshot: snapshot, labels: config.Labels, maxTokens: config.MaxTokens,
		downloaded: newOnce[struct{}](), loaded: newOnce[*network](),
	}
	width := len(d.labels)
	if d.labels == nil {
		if d.embedding, err = readEmbedding(ctx, snapshot); err != nil {
			return nil, err
		}
		width, d.maxTokens = config.Dimensions, min(d.maxTokens, d.embedding.maxTokens)
	}
	if err := snapshot.Require(ctx, hub.Tokenizer, hub.Weights); err != nil {
		return nil, err
	}
	d.results = resultcache.Open(env.resultsDir(), fmt.Sprint(numericsVersion, " ", snapshot.Fingerprint()), width)
	d.inner = sync.OnceValue(func() *description {
		inner := *d
		inner.labels, inner.embedding.pooling = nil, encoder.InnerMeanPooling
		inner.results = resultcache.Open(env.resultsDir(), fmt.Sprint(numericsVersion, " inner ", snapshot.Fingerprint()), config.Dimensions)
		return &inner
	})
	return d, nil
}

// resultsDir returns "" if results are not to be kept, or have no place.
func (e environment) resultsDir() string {
	dir := e.cacheDir
	switch {
	case !e.cacheOn:
		return ""
	case dir == "":
		if user, err := os.UserCacheDir(); err == nil {
			return filepath.Join(user, "ragtest")
		}
		return ""
	case strings.HasPrefix(dir, "~/"): // a CI file's value meets no shell
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, dir[2:])
		}
		return ""
	case !filepath.IsAbs(dir):
		return filepath.Join(gotest.ModuleRoot(), dir)
	}
	return dir
}

func (d *description) suits(job kind) error {
	switch {
	case job == anyKind:
		return nil
	case job == embedder && d.labels != nil:
		return fmt.Errorf("%w: it is a classifier or a reranker, whose vectors mean nothing; to embed, name a model such as %s",
			ErrWrongKind, hub.ShortName(Embedding))
	case job == classifier && d.labels == nil:
		return fmt.Errorf("%w: it has no classification head, and only embeds", ErrWrongKind)
	case job == scorer && d.labels == nil:
		return fmt.Errorf("%w: it has no head to score a pair of texts, and only embeds; to rerank, name a cross-encoder such as %s",
			ErrWrongKind, hub.ShortName(Reranking))
	case job == scorer && len(d.labels) > 1:
		return fmt.Errorf("%w: it has %d labels (%s), where a reranker has one score; name a cross-encoder such as %s",
			ErrWrongKind, len(d.labels), safetext.Clip(strings.Join(d.labels, ", "), 80), hub.ShortName(Reranking))
	}
	return nil
}
