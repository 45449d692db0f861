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

type originalKey struct{}

// WithOriginal marks the request under ctx as standing in for body, which has
// other parameters. Its reply is recorded under body, so that a checkout with
// no endpoint replays it without knowing which of them were sent.
func WithOriginal(ctx context.Context, body []byte) context.Context {
	return context.WithValue(ctx, originalKey{}, body)
}

// Original returns the body that a request under ctx stands in for, or else its own.
func Original(ctx context.Context, own []byte) []byte {
	if body, ok := ctx.Value(originalKey{}).([]byte); ok {
		return body
	}
	return own
}
