package evaltest

import (
	"cmp"
	"net/http"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/base/settings"
	"github.com/ragtest/ragtest/internal/provider/record"
	"github.com/ragtest/ragtest/internal/provider/transport"
)

// testRecordings is what the clients of one top-level test and its subtests share.
type testRecordings struct {
	test    string
	network http.RoundTripper

	mu      sync.Mutex
	folders map[string]*record.Folder // by working directory
	watched bool                      // the top-level test has a cleanup that prunes
	partial string                    // why an unused recording may still be needed
	suites  []string                  // the tests and subtests that ran a suite
}

// openRecordings maps the name of a top-level test to its *testRecordings.
// An entry outlives the subtest that made it, since the next one needs to know
// what was used.
var openRecordings sync.Map

func recordingsOf(t testing.TB) *testRecordings {
	t.Helper()
	test, _, isSubtest := strings.Cut(t.Name(), "/")
	found, _ := openRecordings.LoadOrStore(test,
		&testRecordings{test: test, network: transport.Network(), folders: map[string]*record.Folder{}})
	r := found.(*testRecordings)

	r.mu.Lock()
	defer r.mu.Unlock()
	if !isSubtest && !r.watched {
		r.watched = true
		t.Cleanup(func() {
			t.Helper()
			openRecordings.Delete(test) // -count runs the test afresh
			r.prune(t)
		})
	}
	return r
}

// noteRun tells the clients of t's top-level test that t ran a suite. A run
// that is not whole stops that test from pruning.
func noteRun(t testing.TB, whole bool) {
	t.Helper()
	r := recordingsOf(t)
	if !whole {
		r.keep("a run was partial or had errors")
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.suites = append(r.suites, t.Name())
}

// ranSuite reports whether t or one of its subtests has run a suite.
func (r *testRecordings) ranSuite(t testing.TB) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.ContainsFunc(r.suites, func(name string) bool { return strings.HasPrefix(name+"/", t.Name()+"/") })
}

func (r *testRecordings) keep(why string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.partial = cmp.Or(r.partial, why)
}

func (r *testRecordings) folder(root string) *record.Folder {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.folders[root] == nil {
		r.folders[root] = record.NewFolder(root, r.test)
	}
	return r.folders[root]
}

// clientDone is called as the test or subtest that made a client ends.
func (r *testRecordings) clientDone(t testing.TB) {
	t.Helper()
	if pool, ok := r.network.(*http.Transport); ok {
		pool.CloseIdleConnections()
	}
	if t.Skipped() {
		r.keep(t.Name() + " was skipped")
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, folder := range r.folders {
		if notice := folder.DefaultModel.NoticeOnce(); notice != "" {
			t.Log("warning: " + safetext.Line(notice))
		}
	}
	if mode, _ := settings.CurrentMode(); mode == settings.Prune && !r.watched {
		t.Logf("recordings not pruned: a subtest cannot tell when its siblings are done; call evaltest.HTTPClient(t) once in %s itself", r.test)
		if cmp.Or(incomplete(t), r.partial) == "" {
			r.finishMove(t)
		}
	}
}

// notices returns what the test's reports should say about its default model.
func (r *testRecordings) notices() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	var notices []string
	for _, folder := range r.folders {
		if notice := folder.DefaultModel.Notice(); notice != "" {
			notices = append(notices, notice)
		}
	}
	return notices
}

// finishMove needs r.mu.
func (r *testRecordings) finishMove(t testing.TB) {
	t.Helper()
	for _, folder := range r.folders {
		if err := folder.DefaultModel.FinishMove(); err != nil {
			t.Error(safetext.Line(err.Error()))
		}
	}
}

func (r *testRecordings) prune(t testing.TB) {
	t.Helper()
	r.mu.Lock()
	defer r.mu.Unlock()
	if mode, _ := settings.CurrentMode(); mode != settings.Prune || len(r.folders) == 0 {
		return
	}
	if why := cmp.Or(incomplete(t), r.partial); why != "" {
		t.Log("recordings not pruned: " + why)
		return
	}
	for _, folder := range r.folders {
		removed, err := folder.Prune()
		if err != nil {
			t.Errorf("pruning %s: %v", folder, err)
		}
		t.Logf("unused recordings pruned from %s: %d", folder, removed)
	}
	r.finishMove(t)
}

// incomplete says why the top-level test t may have left out some of its
// calls, or returns "".
func incomplete(t testing.TB) string {
	shard, err := settings.CurrentShard()
	switch {
	case t.Failed(), panicking():
		return "the test failed"
	case t.Skipped():
		return "the test was skipped"
	case err != nil, shard.Partial():
		return "RAGTEST_SHARD is set"
	case strings.Contains(settings.Flag("test.run")+settings.Flag("test.bench"), "/"):
		return "-run selects subtests"
	case settings.Flag("test.skip") != "":
		return "-skip is set"
	case settings.Flag("test.short") == "true":
		return "-short is set"
	case settings.Flag("test.failfast") == "true":
		return "-failfast is set"
	}
	return ""
}

// panicking reports whether a panic is unwinding this goroutine. The testing
// package runs cleanups before it marks such a test as failed.
func panicking() bool {
	callers := make([]uintptr, 128)
	frames := runtime.CallersFrames(callers[:runtime.Callers(0, callers)])
	for {
		frame, more := frames.Next()
		if frame.Function == "runtime.gopanic" {
			return true
		}
		if !more {
			return false
		}
	}
}
