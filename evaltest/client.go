package evaltest

import (
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/base/settings"
	"github.com/ragtest/ragtest/internal/provider/transport"
)

// Rate limits and the budget hold for the whole test binary.
var sharedTransport transport.Shared

// HTTPClient returns a client that records, replays, retries and paces the
// model calls of any SDK.
//
// A model call is a POST to a path that ends in /chat/completions,
// /embeddings, /responses or /messages. Other requests pass through. Replies
// are saved in testdata/ragtest/<top-level test>/, to be committed. A request
// with no recording is asked if it has a credential, or a host other than a
// provider's default; otherwise it fails with an error that says what changed.
//
// These variables apply:
//
//	RAGTEST_MODE     auto (default), replay (never ask), refresh (ask anew), or
//	                 prune (as auto, then drop what a complete, passing test did not use)
//	RAGTEST_BUDGET   the most US dollars that the test binary may spend
//	RAGTEST_PRICES   model=input/output,... in US dollars per million tokens
//	RAGTEST_TIMEOUT  the time allowed for one try of a call; 2m by default
//
// Pass on the context that a [Suite] provides, so that calls count toward
// their question. Calls under any other context are logged when t ends, and t
// fails if one of them met a missing recording or a spent budget, even if the
// code under test hid the error. If t ran a suite, the same goes for a bad key,
// an unknown model and spent credit.
//
// Do not call the service under test through this client if its path has one
// of those endings: its answers would replay.
func HTTPClient(t testing.TB) *http.Client {
	t.Helper()
	if err := settings.CheckTransport(); err != nil {
		t.Fatal(err)
	}
	root, err := os.Getwd()
	if err != nil {
		t.Fatalf("finding the folder for recordings: %v", err)
	}
	recs := recordingsOf(t)
	rt := transport.New(recs.network, recs.folder(root), &sharedTransport)
	t.Cleanup(func() {
		t.Helper()
		outcome := rt.Close()
		reportUnmetered(t, outcome, recs.ranSuite(t))
		if outcome.Failed {
			recs.keep("a model call failed")
		}
		recs.clientDone(t)
	})
	return &http.Client{Transport: rt, CheckRedirect: transport.CheckRedirect}
}

// reportUnmetered accounts for the calls that no suite saw.
func reportUnmetered(t testing.TB, outcome transport.Outcome, ranSuite bool) {
	t.Helper()
	seen := outcome.Unmetered
	if u := seen.Usage; u.Calls+u.Replayed > 0 {
		line := fmt.Sprintf("model calls outside a suite's context: %d asked, %d replayed, %d tokens in, %d out, $%.4f",
			u.Calls, u.Replayed, u.InputTokens, u.OutputTokens, u.CostUSD)
		if u.Unpriced > 0 {
			line += fmt.Sprintf(" plus %d of unknown cost", u.Unpriced)
		}
		if len(seen.Models) > 0 {
			line += "; answered by " + strings.Join(seen.Models, ", ")
		}
		t.Log(line)
	}
	for _, warning := range seen.Warnings {
		t.Log("warning: " + safetext.Line(warning))
	}
	const failed = "a model call outside a suite's context failed: "
	switch {
	case outcome.Refused != nil:
		t.Error(failed + safetext.Block(outcome.Refused.Error()))
	case seen.Blocked == nil || t.Failed():
	case ranSuite: // whose gates may have passed on a fallback
		t.Error(failed + safetext.Block(seen.Blocked.Error()))
	default: // the test may use a bad key on purpose
		t.Log("warning: " + safetext.Line(seen.Blocked.Error()))
	}
}
