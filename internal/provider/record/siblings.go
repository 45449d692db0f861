package record

import (
	"os"
	"path/filepath"
	"slices"
	"sync"
)

// packages maps the path of a testdata/ragtest to its *siblings, for the whole process.
var packages sync.Map

// siblings is the folders of all the tests of a package. A test that takes
// another's reply saves a copy, so no folder ever depends on another.
type siblings struct {
	dir     string
	flights flights // by key and server

	list    sync.Once
	mu      sync.Mutex
	holders map[string][]holder // by file name, the last saved first; never changed in place
}

// holder is a folder that had some file when it was last seen.
type holder struct {
	folder    string
	refreshed server // where this process asked for it anew, if it did
}

func siblingsIn(dir string) *siblings {
	s, _ := packages.LoadOrStore(dir, &siblings{dir: dir, holders: map[string][]holder{}})
	return s.(*siblings)
}

// holdersOf lists the folders at its first call, and never again.
func (s *siblings) holdersOf(name string) []holder {
	s.list.Do(s.listFolders)
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.holders[name]
}

func (s *siblings) listFolders() {
	folders, _ := os.ReadDir(s.dir) // what cannot be read is asked for
	for _, folder := range folders {
		for _, name := range recordingsIn(filepath.Join(s.dir, folder.Name()), "") {
			s.holders[name] = append(s.holders[name], holder{folder: folder.Name()})
		}
	}
}

// saved notes that folder now has the reply of entry.
func (s *siblings) saved(folder string, entry *inflight) {
	s.list.Do(s.listFolders)
	s.mu.Lock()
	defer s.mu.Unlock()
	name := entry.fileName()
	holders := []holder{{folder: folder}}
	if entry.refresh {
		holders[0].refreshed = entry.recording.Server
	}
	for _, h := range s.holders[name] {
		if h.folder != folder {
			holders = append(holders, h)
		}
	}
	s.holders[name] = holders
}

// expire makes what has been refreshed of a file count as stale again.
func (s *siblings) expire(name string, from server) {
	s.mu.Lock()
	defer s.mu.Unlock()
	holders := slices.Clone(s.holders[name])
	for i, h := range holders {
		if h.refreshed == from {
			holders[i].refreshed = ""
		}
	}
	s.holders[name] = holders
}

// borrow returns another test's sound recording of id from the same server, or
// nil. A refresh takes only what this process has refreshed, and a test that
// runs again refreshes again.
func (f *Folder) borrow(id identity, from server, wantVector, refresh bool) *recording {
	holders := f.siblings.holdersOf(id.fileName())
	if refresh && slices.Contains(holders, holder{f.name(), from}) {
		f.siblings.expire(id.fileName(), from)
		return nil
	}
	for _, h := range holders {
		if h.folder == f.name() || refresh && h.refreshed != from {
			continue
		}
		r, err := read(filepath.Join(f.siblings.dir, h.folder, id.fileName()))
		if err == nil && from.mayHaveSent(r) && r.check(id, wantVector) == nil {
			r.identity = id
			return r
		}
	}
	return nil
}

// elsewhere returns the path of a file of that name in another test's folder, or "".
func (f *Folder) elsewhere(name string) string {
	for _, h := range f.siblings.holdersOf(name) {
		if h.folder != f.name() && exists(filepath.Join(f.siblings.dir, h.folder, name)) {
			return filepath.Join(filepath.Dir(f.shown), h.folder, name)
		}
	}
	return ""
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
