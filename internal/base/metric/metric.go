// Package metric is the one table of metrics: each one's scale, direction,
// thresholds and place in a baseline. Gates, calibration and reports read a
// metric's row rather than ask which metric it is.
package metric

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/ragtest/ragtest/internal/base/safetext"
)

// A judge's scale. 0 means not measured.
const (
	MinScore = 1.0
	MaxScore = 10.0
)

// IsScore reports whether v is on a judge's scale, with no tolerance. NaN is not.
func IsScore(v float64) bool { return MinScore <= v && v <= MaxScore }

// Tolerance absorbs rounding: ten scores of 0.8 average below 0.8.
const Tolerance = 1e-9

// Name names a metric. One that is not in the table is a judge's criterion or a
// scorer. Users and files know it by its String; see [Own] for the way back.
type Name string

// Definition is a row of the table.
type Definition struct {
	Name         Name
	Title, Short string // for a report, and for a column of the log
	Source       Source
	Needs        Need
	Part         Part

	Min, Max      float64
	YesOrNo       bool // one verdict gives 0 or 1
	Count         bool // it has no top, and is a price rather than a quality
	LowerIsBetter bool
	Limits        *Limits // nil: it has no target or warning line

	Baseline    Storage
	Tracked     bool    // it is tested for drift, and shown beside each question
	Quiet       bool    // but shown only where it has news
	FailingFall float64 // a fall this large on one question is a regression; 0: none is
	Fallible    bool    // a question can be misread, so it takes several such falls
}

// Part is what of a system a metric looks at. Each has its own table in the log.
type Part int

// The parts, in the order in which they are shown.
const (
	Whole Part = iota
	Retrieval
	Answer
)

// Source is where a metric's scores come from.
type Source int

// Only Judged scores have noise.
const (
	Computed  Source = iota // by ragtest, from the pair and the answer
	Judged                  // by a verdict
	Composite               // from other metrics' means, by a case of its own in run.Result.Values
)

// Need is the part of a pair without which a metric does not apply, as messages name it.
type Need string

// A metric with no Need applies to every pair.
const (
	ExpectedAnswer Need = "an expected answer"
	Evidence       Need = "evidence"
	Relevant       Need = "sources or evidence"
	Answerable     Need = "an answerable question"
	Unanswerable   Need = "an unanswerable question"
	Phrases        Need = "phrases to check"
	Citations      Need = "citations" // of the answer, so it applies wherever it was measured
)

// Storage is a metric's place in a baseline.
type Storage int

// A new metric must not be Required, or every stored baseline would fail.
const (
	Optional  Storage = iota // stored; a baseline that lacks it gives a note
	Required                 // stored; a baseline that lacks it fails
	NotStored                // it has no score of its own for a question
)

// Limits are the lines that NoWarningSigns and MeetsTargets hold a mean to.
// Both gate every metric that has them.
type Limits struct {
	Target, Warning float64
	Meaning         string // of a warning sign
}

func (n Name) position() int {
	for i := range table {
		if table[i].Name == n {
			return i
		}
	}
	return len(table)
}

// BuiltIn reports whether the table has the name.
func (n Name) BuiltIn() bool { return n.position() < len(table) }

// Def returns the metric's row, which must not be changed.
func (n Name) Def() *Definition {
	if i := n.position(); i < len(table) {
		return &table[i]
	}
	if strings.HasPrefix(string(n), scorerMark) {
		return &scorer
	}
	return &criterion
}

// All returns the built-in metrics.
func All() []Name {
	names := make([]Name, len(table))
	for i, d := range table {
		names[i] = d.Name
	}
	return names
}

// WithLimits returns the metrics that have a target and a warning line.
func WithLimits() []Name {
	return slices.DeleteFunc(All(), func(n Name) bool { return n.Def().Limits == nil })
}

// Sorted returns a map's metrics: those of the table in its order, then the rest by name.
func Sorted[V float64 | bool](set map[Name]V) []Name {
	names := make([]Name, 0, len(set))
	for n := range set {
		names = append(names, n)
	}
	slices.SortFunc(names, func(a, b Name) int { return cmp.Or(a.position()-b.position(), cmp.Compare(a.String(), b.String())) })
	return names
}

// Scale is "1 to 10".
func (n Name) Scale() string {
	if n.Def().Count {
		return "0 or more"
	}
	return fmt.Sprintf("%v to %v", n.Def().Min, n.Def().Max)
}

// Best is the better end of the scale.
func (n Name) Best() float64 {
	if n.Def().LowerIsBetter {
		return n.Def().Min
	}
	return n.Def().Max
}

// IsWorst reports whether v is at the other end.
func (n Name) IsWorst(v float64) bool { return n.Meets(n.Def().Min+n.Def().Max-n.Best(), v) }

// OnScale is false for NaN too.
func (n Name) OnScale(v float64) bool {
	d := n.Def()
	return v >= d.Min-Tolerance && v <= d.Max+Tolerance
}

// Gain is the change from before to after, positive when it is for the better.
func (n Name) Gain(before, after float64) float64 {
	if n.Def().LowerIsBetter {
		return before - after
	}
	return after - before
}

// Meets reports whether v is as good as limit.
func (n Name) Meets(v, limit float64) bool { return n.Gain(limit, v) >= -Tolerance }

// MeetsTarget is false for a metric without one.
func (n Name) MeetsTarget(v float64) bool {
	l := n.Def().Limits
	return l != nil && n.Meets(v, l.Target)
}

// Warns reports whether v is a warning sign.
func (n Name) Warns(v float64) bool {
	l := n.Def().Limits
	return l != nil && !n.Meets(v, l.Warning)
}

// Label is the name, safe to print: a custom one comes from a judge.
func (n Name) Label() string { return safetext.Clip(n.String(), 40) }

// Short heads the metric's column.
func (n Name) Short() string { return cmp.Or(n.Def().Short, n.Label()) }

// Decimals is how many a mean is shown with.
func (n Name) Decimals() int {
	switch d := n.Def(); {
	case d.Count:
		return 0
	case d.Max <= 1 && !d.YesOrNo:
		return 3
	default:
		return 2
	}
}

// Format writes a mean.
func (n Name) Format(mean float64) string { return strconv.FormatFloat(mean, 'f', n.Decimals(), 64) }

// Brief writes one question's score.
func (n Name) Brief(score float64) string {
	switch yesOrNo := n.Def().YesOrNo; {
	case yesOrNo && score == 0:
		return "no"
	case yesOrNo && score == 1:
		return "yes"
	default:
		return strconv.FormatFloat(math.Round(score*100)/100, 'f', -1, 64)
	}
}
