package session

import (
	"strings"
	"testing"

	"github.com/ragtest/ragtest/internal/base/actions"
	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/base/settings"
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
	h.gating.Comparisons = nil // a result may outlive its test
	g.Unchecked = wording.Distinct(append(h.ungated(r), g.Unchecked...))
	return g
}

// tellUnchecked logs what was left unchecked. Under RAGTEST_STRICT, it fails a test that would pass.
func tellUnchecked(t *testing.T, results []*run.Result, gating map[*run.Result]report.Gating) {
	t.Helper()
	unchecked := strings.Join(report.BriefUnchecked(report.UncheckedIn(results, gating), len(results)), "\n")
	err := gate.Strict(unchecked)
	if err == nil || t.Failed() {
		if unchecked != "" {
			t.Log(safetext.Block(unchecked))
		}
		return
	}
	t.Error(safetext.Block(err.Error()))
	for r, g := range gating {
		if err := gate.Strict(g.Unchecked...); err != nil {
			g.Gates = append(g.Gates, report.GateOf(gate.Outcome{Name: "RAGTEST_STRICT", Err: err}))
			gating[r] = g
		}
	}
}

// ungated says what of r no gate decided on, and how bad that looks. It needs h.mu.
func (h *History) ungated(r *run.Result) []string {
	nothing := "Nothing was checked on " + safetext.Clip(r.Name, 60)
	switch leftOut := gate.LeftOut(r); {
	case r.Facts.Shard.Partial():
		return []string{h.shardSentence(r)}
	case len(h.gating.Gates) > 0 && h.checked && r.Facts.Update == settings.UpdateNothing && gate.Unsound(r) == nil:
		return append([]string{leftOut}, h.coverage.Gaps(r)...)
	case h.checked || len(r.Evaluated()) == 0 || len(h.gating.Unchecked) > 0:
		return []string{leftOut}
	case len(h.gating.Gates) > 0:
		return []string{nothing + ": its gates had nothing to check." + gate.WarningSigns(r), leftOut}
	default:
		return []string{nothing + ": no gate saw it before its test ended." + gate.WarningSigns(r) + " Give it to Assert or Check.", leftOut}
	}
}

func (h *History) shardSentence(r *run.Result) string {
	return gate.LeftOut(r) + wording.WhatFell(h.shardFalls) + gate.WarningSigns(r)
}

// Announce warns in CI of what a check left unchecked, if no test will report on the result. t may be nil.
func (h *History) Announce(t testing.TB, r *run.Result, o gate.Outcome) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.t != nil || r == nil || r.Of != nil || o.Err != nil {
		return
	}
	sentences := o.Unchecked
	if r.Facts.Shard.Partial() {
		sentences = []string{h.shardSentence(r)}
	}
	for _, sentence := range sentences {
		actions.WarnUnchecked(t, sentence)
	}
}
