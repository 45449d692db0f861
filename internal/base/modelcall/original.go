package modelcall

import "context"

type originalKey struct{}

// WithOriginal marks the request under ctx as a fallback for body, the request
// that was wanted first. Its reply is recorded under body, so that a checkout
// with no endpoint replays it without knowing what the server refused.
func WithOriginal(ctx context.Context, body []byte) context.Context {
	return context.WithValue(ctx, originalKey{}, body)
}

// Original returns the body that the request under ctx stands in for, or nil.
func Original(ctx context.Context) []byte {
	body, _ := ctx.Value(originalKey{}).([]byte)
	return body
}
