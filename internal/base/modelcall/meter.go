// Package modelcall carries facts about a model call through its context, between
// the suite that causes the call and the transport that makes it. Any SDK may
// sit between the two, so the context is all that they share.
package modelcall

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/ragtest/ragtest/internal/base/safetext"
)

// Usage counts model calls. Tokens and cost are those of Calls: a replay is free.
type Usage struct {
	Calls, Replayed, Unpriced, InputTokens, OutputTokens int
	CostUSD                                              float64
	OtherRequests                                        int // no model calls, and so passed through
}

// Plus returns the sum of u and v.
func (u Usage) Plus(v Usage) Usage {
	return Usage{
		Calls:         u.Calls + v.Calls,
		Replayed:      u.Replayed + v.Replayed,
		Unpriced:      u.Unpriced + v.Unpriced,
		InputTokens:   u.InputTokens + v.InputTokens,
		OutputTokens:  u.OutputTokens + v.OutputTokens,
		CostUSD:       u.CostUSD + v.CostUSD,
		OtherRequests: u.OtherRequests + v.OtherRequests,
	}
}

// Reading is what a [Meter] has seen.
type Reading struct {
	Usage    Usage
	Models   []string // as the replies report them, sorted
	Warnings []string // distinct and sorted
	// CutPrompt is set if a server read only a part of some prompt.
	CutPrompt bool
	// Blocked is the first error that wrapped ErrMiss, ErrBudget or ErrFatal.
	// It is kept here because a system may flatten or swallow the error.
	Blocked error
}

// Explain returns the error of work that was metered. A blocked call outranks
// whatever the work made of it: a fallback answer would pass on nothing.
// Keys are masked, since users print this error themselves.
func (r Reading) Explain(err error) error {
	if r.Blocked != nil && !Blocks(err) {
		err = r.Blocked
	}
	return safetext.MaskError(err)
}

// Meter observes the calls made under a context. What it is told also reaches
// the meters of enclosing contexts. A nil Meter ignores everything.
type Meter struct {
	parent *Meter
	mu     sync.Mutex
	seen   Reading
}

type meterKey struct{}

// WithMeter returns a context whose calls a new meter observes.
func WithMeter(ctx context.Context) (context.Context, *Meter) {
	m := &Meter{parent: MeterOf(ctx)}
	return m.Attach(ctx), m
}

// WithOwnMeter is [WithMeter] for calls that enclosing meters must not see.
func WithOwnMeter(ctx context.Context) (context.Context, *Meter) {
	m := &Meter{}
	return m.Attach(ctx), m
}

// Attach returns a context whose calls m observes.
func (m *Meter) Attach(ctx context.Context) context.Context {
	return context.WithValue(ctx, meterKey{}, m)
}

// MeterOf returns the innermost meter of ctx, or nil.
func MeterOf(ctx context.Context) *Meter {
	m, _ := ctx.Value(meterKey{}).(*Meter)
	return m
}

// Add counts usage.
func (m *Meter) Add(u Usage) { m.update(func(r *Reading) { r.Usage = r.Usage.Plus(u) }) }

// Model notes the model that a reply reports.
func (m *Meter) Model(name string) { m.update(func(r *Reading) { r.Models = insert(r.Models, name) }) }

// Warn notes something to tell the user once per run.
func (m *Meter) Warn(text string) {
	m.update(func(r *Reading) { r.Warnings = insert(r.Warnings, text) })
}

// NoteCutPrompt notes that a server read only a part of a prompt.
func (m *Meter) NoteCutPrompt() { m.update(func(r *Reading) { r.CutPrompt = true }) }

// Block notes an error that wraps ErrMiss, ErrBudget or ErrFatal.
func (m *Meter) Block(err error) {
	m.update(func(r *Reading) { r.Blocked = cmp.Or(r.Blocked, err) })
}

// Read returns what the meter has seen so far.
func (m *Meter) Read() Reading {
	if m == nil {
		return Reading{}
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	r := m.seen
	r.Models, r.Warnings = slices.Clone(r.Models), slices.Clone(r.Warnings)
	return r
}

func (m *Meter) update(change func(*Reading)) {
	for ; m != nil; m = m.parent {
		m.mu.Lock()
		change(&m.seen)
		m.mu.Unlock()
	}
}

func insert(sorted []string, s string) []string {
	i, found := slices.BinarySearch(sorted, s)
	if found || s == "" {
		return sorted
	}
	return slices.Insert(sorted, i, s)
}
