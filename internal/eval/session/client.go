package session

import (
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/base/settings"
	"github.com/ragtest/ragtest/internal/eval/wording"
	"github.com/ragtest/ragtest/internal/provider/transport"
)

// HTTPClient returns a recording client, whose calls are accounted for when t ends.
func HTTPClient(t testing.TB) *http.Client {
	t.Helper()
	if err := settings.CheckTransport(); err != nil {
		t.Fatal(err)
	}
	root, err := os.Getwd()
	if err != nil {
		t.Fatalf("finding the folder for recordings: %v", err)
	}
	s := Of(t)
	rt := transport.New(s.network, s.folder(root), &limits)
	t.Cleanup(func() {
		t.Helper()
		outcome := rt.Close()
		reportUnmetered(t, outcome, s.ranSuite(t))
		if outcome.Failed {
			s.keepRecordings("a model call failed")
		}
		s.clientDone(t)
	})
	return &http.Client{Transport: rt, CheckRedirect: transport.CheckRedirect}
}

// reportUnmetered accounts for the calls that no suite saw.
func reportUnmetered(t testing.TB, outcome transport.Outcome, ranSuite bool) {
	t.Helper()
	seen := outcome.Unmetered
	if u := seen.Usage; u.Calls+u.Replayed > 0 {
		line := "model calls outside a suite's context: " + wording.Usage(u)
		if len(seen.Models) > 0 {
			line += "; answered by " + safetext.Line(strings.Join(seen.Models, ", "))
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
