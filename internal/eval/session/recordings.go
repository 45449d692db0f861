package session

import (
	"cmp"
	"net/http"
	"testing"

	"github.com/ragtest/ragtest/internal/base/gotest"
	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/base/settings"
	"github.com/ragtest/ragtest/internal/provider/record"
)

// keepRecordings stops the test from pruning.
func (s *Session) keepRecordings(why string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.partial = cmp.Or(s.partial, why)
}

func (s *Session) folder(root string) *record.Folder {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.folders[root] == nil {
		s.folders[root] = record.NewFolder(root, s.test)
	}
	return s.folders[root]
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
	if mode, _ := settings.CurrentMode(); mode == settings.Prune && !s.watched {
		t.Logf("recordings not pruned: a subtest cannot tell when its siblings are done; call evaltest.HTTPClient(t) once in %s itself", s.test)
		if cmp.Or(gotest.Incomplete(t), s.partial) == "" {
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

// finishMove needs s.mu.
func (s *Session) finishMove(t testing.TB) {
	t.Helper()
	for _, folder := range s.folders {
		if err := folder.DefaultModel.FinishMove(); err != nil {
			t.Error(safetext.Line(err.Error()))
		}
	}
}

func (s *Session) prune(t testing.TB) {
	t.Helper()
	s.mu.Lock()
	defer s.mu.Unlock()
	if mode, _ := settings.CurrentMode(); mode != settings.Prune || len(s.folders) == 0 {
		return
	}
	if why := cmp.Or(gotest.Incomplete(t), s.partial); why != "" {
		t.Log("recordings not pruned: " + why)
		return
	}
	for _, folder := range s.folders {
		removed, err := folder.Prune()
		if err != nil {
			t.Errorf("pruning %s: %v", folder, err)
		}
		t.Logf("unused recordings pruned from %s: %d", folder, removed)
	}
	s.finishMove(t)
}
