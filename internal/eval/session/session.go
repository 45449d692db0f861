// Package session owns all that lasts for a test: its recordings, its runs,
// what their gates came to, and the reports that are written when it ends.
package session

import (
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"weak"

	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/provider/record"
	"github.com/ragtest/ragtest/internal/provider/transport"
)

// Session is what one top-level test and its subtests share.
type Session struct {
	test    string
	network http.RoundTripper

	callsUnmade func() bool // since the session began

	runNames, attrKeys counter[nameInTest]

	mu      sync.Mutex
	folders map[string]*record.Folder // by working directory
	watched bool                      // the top-level test has a cleanup that prunes
	partial string                    // why an unused recording may still be needed
	suites  []string                  // the tests and subtests that ran a suite
}

// These last for the whole test binary.
var (
	// sessions maps the name of a top-level test to its *Session. An entry outlives
	// the subtest that made it, since the next one needs to know what was used.
	sessions sync.Map
	// limits holds the rate limits and the budget.
	limits transport.Shared
	// Stems come again under -count, and when a test compares the same systems twice.
	reportStems counter[string]
)

// Of returns the session of t's top-level test.
func Of(t testing.TB) *Session {
	t.Helper()
	test, _, isSubtest := strings.Cut(t.Name(), "/")
	found, ok := sessions.Load(test)
	if !ok {
		found, _ = sessions.LoadOrStore(test,
			&Session{test: test, network: transport.Network(), callsUnmade: modelcall.WatchUnmade(), folders: map[string]*record.Folder{}})
	}
	s := found.(*Session)

	s.mu.Lock()
	defer s.mu.Unlock()
	if !isSubtest && !s.watched {
		s.watched = true
		t.Cleanup(func() {
			t.Helper()
			sessions.Delete(test) // -count runs the test afresh
			s.prune(t)
		})
	}
	return s
}

// NextRunName returns run1, run2 and so on, counting for t alone.
func (s *Session) NextRunName(t *testing.T) string {
	return "run" + strconv.Itoa(s.runNames.next(nameInTest{t: weak.Make(t)}))
}

// NoteRun tells the test's clients that t ran a suite. A run that is not whole
// stops the test from pruning.
func (s *Session) NoteRun(t testing.TB, whole bool) {
	if !whole {
		s.keepRecordings("a run was partial or had errors")
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.suites = append(s.suites, t.Name())
}

// ranSuite reports whether t or one of its subtests has run a suite.
func (s *Session) ranSuite(t testing.TB) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.ContainsFunc(s.suites, func(name string) bool { return strings.HasPrefix(name+"/", t.Name()+"/") })
}

// nameInTest is a name within one run of one test or subtest, which it does not keep alive.
type nameInTest struct {
	t    weak.Pointer[testing.T]
	name string
}

// counter numbers the uses of each key.
type counter[K comparable] struct {
	mu   sync.Mutex
	uses map[K]int
}

func (c *counter[K]) next(key K) int {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.uses == nil {
		c.uses = map[K]int{}
	}
	c.uses[key]++
	return c.uses[key]
}

// suffix is "" for the first use of a key, then "-2", "-3" and so on.
func (c *counter[K]) suffix(key K) string {
	if n := c.next(key); n > 1 {
		return "-" + strconv.Itoa(n)
	}
	return ""
}
