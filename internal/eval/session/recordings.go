package session

import (
	"fmt"
	"maps"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/ragtest/ragtest/internal/base/gotest"
	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/base/settings"
	"github.com/ragtest/ragtest/internal/eval/wording"
	"github.com/ragtest/ragtest/internal/provider/api"
	"github.com/ragtest/ragtest/internal/provider/record"
	"github.com/ragtest/ragtest/internal/provider/transport"
)

// HTTPClient returns a recording client, whose calls are accounted for when t ends.
func HTTPClient(t testing.TB, paths api.Paths) *http.Client {
	t.Helper()
	gotest.Uncache()
	if err := settings.CheckTransport(); err != nil {
		t.Fatal(err)
	}
	root, err := os.Getwd()
	if err != nil {
		t.Fatalf("finding the folder for recordings: %v", err)
	}
	s := Of(t)
	folder, err := s.folder(root)
	if err != nil {
		t.Fatal(err)
	}
	rt := transport.New(s.network, folder, &limits)
	rt.Paths = paths
	t.Cleanup(func() {
		t.Helper()
		outcome := rt.Close()
		reportUnmetered(t, outcome, s.ranSuite(t))
		reportOthers(t, outcome.Others)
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
	if u := seen.Usage; u != (modelcall.Usage{}) {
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

// reportOthers says where the requests went that were not known as model calls.
func reportOthers(t testing.TB, counts map[string]int) {
	t.Helper()
	var parts []string
	for _, target := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, fmt.Sprintf("%s (%d)", target, counts[target]))
	}
	if len(parts) > 0 {
		t.Log("other requests: " + safetext.Line(strings.Join(parts, ", ")) + ". If any is a model call, add the end of its path to evaltest.Recorder.Paths.")
	}
}

func (s *Session) folder(root string) (folder *record.Folder, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.folders[root] == nil {
		s.folders[root] = record.NewFolder(root, s.test)
		if pruning() {
			err = s.shareUses(s.folders[root], root)
		}
	}
	return s.folders[root], err
}

// clientDone is called as the test or subtest that made a client ends.
func (s *Session) clientDone(t testing.TB) {
	t.Helper()
	if pool, ok := s.network.(*http.Transport); ok {
		pool.CloseIdleConnections()
	}
	if t.Skipped() {
		s.keepRecordings(t.Name() + " was skipped")
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, folder := range s.folders {
		if notice := folder.DefaultModel.NoticeOnce(); notice != "" {
			t.Log("warning: " + safetext.Line(notice))
		}
	}
	if pruning() && !s.watched {
		t.Logf("recordings not pruned: a subtest cannot tell when its siblings are done; call evaltest.HTTPClient(t) once in %s itself", s.test)
		if s.whyKeep(t) == "" {
			s.finishMove(t)
		}
	}
}

// notices returns what the test's reports should say about its default model.
func (s *Session) notices() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	var notices []string
	for _, folder := range s.folders {
		if notice := folder.DefaultModel.Notice(); notice != "" {
			notices = append(notices, notice)
		}
	}
	return notices
}
