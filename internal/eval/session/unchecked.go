package session

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/ragtest/ragtest/internal/base/metric"
	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/eval/baseline"
	"github.com/ragtest/ragtest/internal/eval/gate"
	"github.com/ragtest/ragtest/internal/eval/report"
	"github.com/ragtest/ragtest/internal/eval/run"
	"github.com/ragtest/ragtest/internal/eval/wording"
)

// end parts the history from its test, and returns what the gates came to.
// Under RAGTEST_STRICT, it fails t if anything was left unchecked.
func (h *History) end(t testing.TB, r *run.Result) report.Gating {
	t.Helper()
	h.mu.Lock()
	defer h.mu.Unlock()
	h.t = nil
	g := h.gating
	g.Unchecked = wording.Distinct(slices.Insert(g.Unchecked, 0, h.ungated(r)))
	switch err := gate.Strict(strings.Join(g.Unchecked, " ")); {
	case err == nil:
		return g
	case !slices.ContainsFunc(g.Gates, func(g report.Gate) bool { return g.Status == report.Failed }) || !t.Failed():
		g.Gates = append(g.Gates, report.GateOf(gate.Outcome{Name: "RAGTEST_STRICT", Err: err}))
		t.Error(safetext.Block(err.Error()))
	}
	return g
}

// ungated says what of r no gate decided on, and how bad that looks. It is "" if gates decided on all.
func (h *History) ungated(r *run.Result) string {
	leftOut := gate.LeftOut(r)
	switch {
	case r.Facts.Shard.Partial():
		return leftOut + wording.WhatFell(falls(h.gating.Comparison)) + warningSigns(r)
	case h.seen || len(r.Evaluated()) == 0:
		return leftOut
	default:
		return "Nothing was checked on " + safetext.Clip(r.Name, 60) + ": no gate saw it before its test ended." + warningSigns(r)
	}
}

func falls(c *baseline.Comparison) []string {
	if c == nil {
		return nil
	}
	return c.Falls()
}

func warningSigns(r *run.Result) string {
	var signs []string
	means := r.Means()
	for _, m := range metric.Sorted(means) {
		if m.Warns(means[m]) {
			signs = append(signs, fmt.Sprintf("%s is %s", m.Label(), m.Format(means[m])))
		}
	}
	if len(signs) == 0 {
		return ""
	}
	return " Warning signs: " + strings.Join(signs, "; ") + "."
}
