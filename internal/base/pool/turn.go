package pool

import "context"

type turnKey struct{}

// WithTurns returns a context under which calls of [InTurn] do not overlap.
// Turns belong to a context and not to the process, so that work that hangs
// holds up only its own run.
func WithTurns(ctx context.Context) context.Context {
	return context.WithValue(ctx, turnKey{}, make(chan struct{}, 1))
}

// InTurn calls work once no other work under the same [WithTurns] is running,
// or at once if there is none. It gives up waiting when ctx ends.
func InTurn[T any](ctx context.Context, work func(context.Context) (T, error)) (T, error) {
	turn, ok := ctx.Value(turnKey{}).(chan struct{})
	if !ok {
		return work(ctx)
	}
	select {
	case turn <- struct{}{}:
	case <-ctx.Done():
		var zero T
		return zero, ctx.Err()
	}
	defer func() { <-turn }()
	return work(WithTurns(ctx)) // so that work inside it does not wait for this turn
}
