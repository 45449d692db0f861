package modelcall

import "context"

type attemptKey struct{}

// WithAttempt numbers a repeat of the same request, so that it is asked and
// recorded apart from the others.
func WithAttempt(ctx context.Context, n int) context.Context {
	return context.WithValue(ctx, attemptKey{}, n)
}

// Attempt returns the attempt number, which is 0 for a first asking.
func Attempt(ctx context.Context) int {
	n, _ := ctx.Value(attemptKey{}).(int)
	return n
}
