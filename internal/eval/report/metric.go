package report

import (
	"math"
	"slices"
	"strconv"

	"github.com/ragtest/ragtest/internal/base/metric"
)

const tolerance = metric.Tolerance

// Metric says how to read one kind of score.
type Metric struct {
	Key           string   `json:"key"`
	Label         string   `json:"label"`
	Max           float64  `json:"max"` // 10 for judged scores, 1 for shares; for a count, the largest of any answer
	LowerIsBetter bool     `json:"lower_is_better,omitempty"`
	Composite     bool     `json:"composite,omitempty"` // its score is not the mean of the answers' scores
	Count         bool     `json:"count,omitempty"`     // it is a price, and says nothing of quality
	Part          string   `json:"part,omitempty"`      // "retrieval" or "answer"; empty for the rubric's
	Hidden        bool     `json:"hidden,omitempty"`    // people are shown it only where it moved
	Target        *float64 `json:"target,omitempty"`
	Warning       *float64 `json:"warning,omitempty"`
}

// shown returns the metrics that people see for every system.
func (r *Report) shown() []Metric {
	return slices.DeleteFunc(slices.Clone(r.Metrics), func(m Metric) bool { return m.Hidden })
}

// gain is how much better a is than b.
func (m Metric) gain(a, b float64) float64 {
	if m.LowerIsBetter {
		return b - a
	}
	return a - b
}

// grade places a mean against the metric's target and warning sign.
type grade struct{ class, mark, words string }

var (
	onTarget    = grade{"good", "✓", "meets the target"}
	warningSign = grade{"bad", "✗", "warning sign"}
)

func (m Metric) grade(mean float64) grade {
	switch {
	case m.Warning != nil && m.gain(mean, *m.Warning) < -tolerance:
		return warningSign
	case m.Target != nil && m.gain(mean, *m.Target) >= -tolerance:
		return onTarget
	}
	return grade{}
}

// format rounds a score, but never onto a limit that it is not on.
func (m Metric) format(score float64) string {
	if m.Count {
		return grouped(int(math.Round(score)))
	}
	digits := m.digits()
	for _, limit := range []*float64{m.Target, m.Warning} {
		for limit != nil && math.Abs(score-*limit) > tolerance && fixed(score, digits) == fixed(*limit, digits) {
			digits++
		}
	}
	return fixed(score, digits)
}

func (m Metric) formatChange(change float64) string {
	size := fixed(math.Abs(change), m.digits())
	switch {
	case math.Abs(change) <= tolerance:
		return "0"
	case change < 0:
		return "−" + size
	}
	return "+" + size
}

func (m Metric) digits() int {
	if m.Max > 1 {
		return 2
	}
	return 3
}

func fixed(x float64, digits int) string { return strconv.FormatFloat(x, 'f', digits, 64) }

func shortest(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }
