package api

import (
	"cmp"
	"fmt"

	"github.com/ragtest/ragtest/internal/base/settings"
)

// Tokens is what a call used.
type Tokens struct {
	Input, Output      int
	Cached, CacheWrite int // parts of Input
	HourWrite          int // the part of CacheWrite that Anthropic keeps for an hour
	Searches           int // what Cohere bills a ranking in
}

// raise takes in what an event says: the counts in a stream are running totals.
func (t *Tokens) raise(to Tokens) {
	t.Input, t.Output, t.Searches = max(t.Input, to.Input), max(t.Output, to.Output), max(t.Searches, to.Searches)
	t.Cached = min(max(t.Cached, to.Cached), t.Input)
	t.CacheWrite = min(max(t.CacheWrite, to.CacheWrite), t.Input-t.Cached)
	t.HourWrite = min(max(t.HourWrite, to.HourWrite), t.CacheWrite)
}

// Dollars returns what t costs at the price p.
func (t Tokens) Dollars(p settings.Price) float64 {
	fresh := t.Input - t.Cached - t.CacheWrite + hourWriteFactor*t.HourWrite
	return (float64(fresh)*p.Input+float64(t.Cached)*p.Cached+
		float64(t.CacheWrite-t.HourWrite)*p.CacheWrite+float64(t.Output)*p.Output)/1e6 + float64(t.Searches)*p.Search
}

const (
	// assumedOutput stands in for the token limit of a request that gives none.
	assumedOutput = 16384
	bytesPerToken = 4 // as in English prose
)

// Most returns the most that r could use. It needs no tokenizer: a token is at least a byte long.
func (r Request) Most() Tokens {
	switch r.Task {
	case Embed:
		return Tokens{Input: len(r.Body)}
	case Rank:
		return r.ranking(1)
	}
	return Tokens{Input: len(r.Body), Output: cmp.Or(r.MaxOutput, assumedOutput)}
}

// Estimate goes by length, for a reply of a kind that often has no counts: a
// stream, embeddings or a ranking. It cannot see hidden reasoning.
func (r Request) Estimate(reply Reply) (likely, most Tokens, ok bool) {
	if reply.written < 0 || r.Task == Generate && reply.Stream == "" {
		return likely, most, false
	}
	most = r.Most()
	most.Output = min(most.Output, reply.written)
	if r.Task == Rank {
		return r.ranking(bytesPerToken), most, true
	}
	return Tokens{Input: ceilDiv(most.Input, bytesPerToken), Output: min(most.Output, ceilDiv(reply.written, bytesPerToken))}, most, true
}

// EstimateWarning tells the user that the cost of calls like r is estimated.
func (r Request) EstimateWarning() string {
	warning := fmt.Sprintf("replies from model %q do not say what they used, so their tokens and cost are estimated from their length", r.Model)
	if r.Operation == Chat || r.Operation == completions {
		warning += "; set stream_options.include_usage to have them counted"
	}
	return warning
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }
