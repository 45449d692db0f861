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
func (h *History) end(r *run.Result) report.Gating {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.t = nil
	g := h.gating
	g.Unchecked = wording.Distinct(slices.Insert(g.Unchecked, 0, h.ungated(r)))
	return g
}

// tellUnchecked logs what was left unchecked. Under RAGTEST_STRICT, it fails a test that would pass.
func tellUnchecked(t *testing.T, results []*run.Result, gating map[*run.Result]report.Gating) {
	t.Helper()
	unchecked := strings.Join(report.UncheckedIn(results, gating), "\n")
	err := gate.Strict(unchecked)
	if err == nil || t.Failed() {
		if unchecked != "" {
			t.Log(safetext.Block(unchecked))
		}
		return
	}
	t.Error(safetext.Block(err.Error()))
	for r, g := range gating {
		if err := gate.Strict(strings.Join(g.Unchecked, "\n")); err != nil {
			g.Gates = append(g.Gates, report.GateOf(gate.Outcome{Name: "RAGTEST_STRICT", Err: err}))
			gating[r] = g
		}
	}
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
		return "Nothing was checked on " + safetext.Clip(r.Name, 60) + ": no gate saw it before its test ended." + warningSigns(r) +
			" Give it to Assert or Check."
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
