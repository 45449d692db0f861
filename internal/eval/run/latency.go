package run

import (
	"math"
	"slices"
	"time"

	"github.com/ragtest/ragtest/internal/base/metric"
)

// Latency returns the time within which a share of the questions, at least one,
// were answered. It is always that of one of them.
func Latency(questions []*Question, quantile float64) time.Duration {
	times := make([]time.Duration, len(questions))
	for i, q := range questions {
		times[i] = q.Latency
	}
	slices.Sort(times)
	return times[max(int(math.Ceil(quantile*float64(len(times))-metric.Tolerance)), 1)-1]
}

// NoticeableLatency is the p95 from which people are shown a run's latency.
const NoticeableLatency = 100 * time.Millisecond

// Latencies returns the median and the p95 of the questions that ran without
// error. It reports false unless all of them were really timed.
func (r *Result) Latencies() (median, p95 time.Duration, ok bool) {
	questions := r.Evaluated()
	if len(questions) == 0 || slices.ContainsFunc(questions, func(q *Question) bool { return q.Replayed || q.Latency <= 0 }) {
		return 0, 0, false
	}
	return Latency(questions, 0.5), Latency(questions, 0.95), true
}
