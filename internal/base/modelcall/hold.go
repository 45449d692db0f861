package modelcall

import (
	"context"
	"errors"
	"sync"
)

// Hold delays the recording of replies until the judge that asked for them
// has succeeded, so that an unreadable reply is asked for again by the next run.
type Hold struct {
	parent  *Hold
	mu      sync.Mutex
	pending []func(keep bool) error
	settled bool
	kept    bool
}

type holdKey struct{}

// WithHold returns a context whose replies wait for [Hold.Settle].
func WithHold(ctx context.Context) (context.Context, *Hold) {
	h := &Hold{parent: holdOf(ctx)}
	return context.WithValue(ctx, holdKey{}, h), h
}

func holdOf(ctx context.Context) *Hold {
	h, _ := ctx.Value(holdKey{}).(*Hold)
	return h
}

// Judging reports whether a call under ctx is made for a judge.
func Judging(ctx context.Context) bool { return holdOf(ctx) != nil }

// WhenSettled calls settle once it is known whether a reply fetched under ctx
// is to be kept. Outside any hold, that is at once.
func WhenSettled(ctx context.Context, settle func(keep bool) error) error {
	return holdOf(ctx).add(settle)
}

// Settle drops the held replies, or keeps them if every enclosing hold does.
func (h *Hold) Settle(keep bool) error {
	h.mu.Lock()
	pending := h.pending
	h.pending, h.settled, h.kept = nil, true, keep
	h.mu.Unlock()

	var errs []error
	for _, settle := range pending {
		errs = append(errs, h.add(settle))
	}
	return errors.Join(errs...)
}

func (h *Hold) add(settle func(keep bool) error) error {
	if h == nil {
		return settle(true)
	}
	h.mu.Lock()
	settled, kept := h.settled, h.kept
	if !settled {
		h.pending = append(h.pending, settle)
	}
	h.mu.Unlock()

	switch {
	case !settled:
		return nil
	case kept:
		return h.parent.add(settle)
	default:
		return settle(false)
	}
}

// Held keeps the replies that work fetches only if it succeeds, so that the
// next run asks again.
func Held[T any](ctx context.Context, work func(context.Context) (T, error)) (T, error) {
	ctx, hold := WithHold(ctx)
	v, err := work(ctx)
	if saveErr := hold.Settle(err == nil); saveErr != nil {
		var zero T
		return zero, errors.Join(err, saveErr)
	}
	return v, err
}
