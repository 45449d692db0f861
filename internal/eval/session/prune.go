package session

import (
	"cmp"
	"fmt"
	"path/filepath"
	"sync"
	"testing"

	"github.com/ragtest/ragtest/internal/base/gotest"
	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/base/settings"
	"github.com/ragtest/ragtest/internal/provider/record"
)

// folderUses maps a folder's real path to its *record.Uses, for the whole test binary.
var folderUses sync.Map

func pruning() bool {
	mode, _ := settings.CurrentMode()
	return mode == settings.Prune
}

// shareUses ties a new folder to the earlier runs of its test. It needs s.mu.
func (s *Session) shareUses(folder *record.Folder, root string) error {
	s.partial = cmp.Or(s.partial, namesake(s.test, root))
	if resolved, err := filepath.EvalSymlinks(root); err == nil {
		root = resolved
	}
	uses, _ := folderUses.LoadOrStore(filepath.Join(root, folder.String()), folder.Uses)
	folder.Uses = uses.(*record.Uses)
	return folder.Unprune()
}

// namesake says which other test may have recordings in the same folder, or returns "".
func namesake(test, root string) string {
	files := gotest.Declarations(test, root)
	if len(files) < 2 {
		return ""
	}
	for i, file := range files {
		if below, err := filepath.Rel(gotest.StartDir, file); err == nil {
			files[i] = below
		}
	}
	return fmt.Sprintf("%s and %s both declare %s, and neither can tell what the other needs; rename one, and copy the folder for it",
		files[0], files[1], test)
}

// keepRecordings stops the test from pruning.
func (s *Session) keepRecordings(why string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.partial = cmp.Or(s.partial, why)
}

// whyKeep says why a recording that t did not use may be needed, or returns "". It needs s.mu.
func (s *Session) whyKeep(t testing.TB) string {
	_, isBenchmark := t.(*testing.B)
	switch why := cmp.Or(gotest.Incomplete(t), s.partial); {
	case why != "":
		return why
	case s.callsUnmade():
		return "a call of Evaluate had errors while the test ran"
	case isBenchmark, settings.Flag("test.fuzz") != "":
		return "the calls of a benchmark or of fuzzing differ from run to run"
	}
	return ""
}

// prune is called as the top-level test ends.
func (s *Session) prune(t testing.TB) {
	t.Helper()
	s.mu.Lock()
	defer s.mu.Unlock()
	if !pruning() || len(s.folders) == 0 {
		return
	}
	why := s.whyKeep(t)
	for _, folder := range s.folders {
		earlier := folder.Uses.KeepAll(why)
		why = cmp.Or(why, earlier)
	}
	if why != "" {
		t.Log("recordings not pruned: " + safetext.Line(why))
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

// finishMove needs s.mu.
func (s *Session) finishMove(t testing.TB) {
	t.Helper()
	for _, folder := range s.folders {
		if err := folder.DefaultModel.FinishMove(); err != nil {
			t.Error(safetext.Line(err.Error()))
		}
	}
}
