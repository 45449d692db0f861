package pool

import "context"

// A Turn is a mutex that a waiter can give up on.
type Turn chan struct{}

// NewTurn returns a turn that nobody holds.
func NewTurn() Turn { return make(Turn, 1) }

// Take waits for the turn, or for ctx to end.
func (t Turn) Take(ctx context.Context) error {
	select {
	case t <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Release gives up a turn that was taken.
func (t Turn) Release() { <-t }

type turnKey struct{}

// WithTurns returns a context under which calls of [InTurn] do not overlap.
// Turns belong to a context and not to the process, so that work that hangs
// holds up only its own run.
func WithTurns(ctx context.Context) context.Context {
	return context.WithValue(ctx, turnKey{}, NewTurn())
}

// InTurn calls work once no other work under the same [WithTurns] is running,
// or at once if there is none. It gives up waiting when ctx ends.
func InTurn[T any](ctx context.Context, work func(context.Context) (T, error)) (T, error) {
	turn, ok := ctx.Value(turnKey{}).(Turn)
	if !ok {
		return work(ctx)
	}
	if err := turn.Take(ctx); err != nil {
		var zero T
		return zero, err
	}
	defer turn.Release()
	return work(WithTurns(ctx)) // so that work inside it does not wait for this turn
}
