package evaltest

import (
	"github.com/ragtest/ragtest/internal/base/metric"
	"github.com/ragtest/ragtest/internal/eval/gate"
)

// NoWarningSigns fails if mean context relevance or answer similarity is below
// 6, faithfulness is below 7, or the hallucination rate is above 0.2. All four
// must have been measured, so the pairs need expected answers.
func NoWarningSigns() Gate { return exported(gate.NoWarningSigns()) }

// MeetsTargets fails unless mean context relevance and answer similarity reach
// 8, faithfulness reaches 9, and the hallucination rate is at most 0.1.
func MeetsTargets() Gate { return exported(gate.MeetsTargets()) }

// AtLeast fails if the metric's mean is below minimum. It also fails if no
// score could be, as with 0.8 on a scale of 1 to 10.
func AtLeast(m Metric, minimum float64) Gate { return exported(gate.AtLeast(metric.Name(m), minimum)) }

// AtMost fails if the metric's mean is above maximum. It also fails if no
// score could be, as with 20 for a rate.
func AtMost(m Metric, maximum float64) Gate { return exported(gate.AtMost(metric.Name(m), maximum)) }
