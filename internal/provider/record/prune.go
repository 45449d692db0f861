package record

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/ragtest/ragtest/internal/base/atomicfile"
)

// Uses is what is known to be needed in one folder. It may outlast a [Folder]:
// a test can run again, and a cleanup or a kept client can call after its end.
// Nothing tells when the last of those is over, so pruning can be undone. The
// zero value is ready.
type Uses struct {
	mu      sync.Mutex
	used    map[string]bool   // by file name
	pruned  map[string][]byte // by file name
	unknown string            // why a recording that is not in used may be needed
}

// KeepAll notes that some run of the test left out calls, unless why is empty.
// It returns the first such reason.
func (u *Uses) KeepAll(why string) string {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.unknown = cmp.Or(u.unknown, why)
	return u.unknown
}

// use keeps a recording from being pruned, or puts it back.
func (f *Folder) use(name string) error {
	u := f.Uses
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.used == nil {
		u.used = map[string]bool{}
	}
	u.used[name] = true
	return f.restore(name)
}

// Unprune puts back what an earlier run of the test pruned.
func (f *Folder) Unprune() error {
	f.Uses.mu.Lock()
	defer f.Uses.mu.Unlock()
	var errs []error
	for name := range f.Uses.pruned {
		errs = append(errs, f.restore(name))
	}
	return cmp.Or(errs...)
}

// restore needs f.Uses.mu.
func (f *Folder) restore(name string) error {
	data, ok := f.Uses.pruned[name]
	if !ok {
		return nil
	}
	if err := atomicfile.Write(filepath.Join(f.dir, name), data); err != nil {
		return fmt.Errorf("cannot put a pruned recording back in %s: %w", f.shown, err)
	}
	delete(f.Uses.pruned, name)
	return nil
}

// Prune removes the recordings that no request has used, and returns how many.
// The caller must know that the test ran in full.
func (f *Folder) Prune() (removed int, err error) {
	u := f.Uses
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.pruned == nil {
		u.pruned = map[string][]byte{}
	}
	for _, name := range f.names("") {
		if u.used[name] {
			continue
		}
		path := filepath.Join(f.dir, name)
		data, err := os.ReadFile(path)
		if err == nil && f.belongsElsewhere(data) || errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err == nil {
			err = os.Remove(path)
		}
		if err != nil {
			return removed, err
		}
		u.pruned[name] = data
		removed++
	}
	if removed > 0 {
		_ = os.Remove(f.dir) // succeeds only if it is now empty
	}
	return removed, nil
}

// belongsElsewhere reports whether a file is a newer ragtest's, or another
// test's: on Windows and macOS, TestRAG and TestRag share a folder.
func (f *Folder) belongsElsewhere(data []byte) bool {
	r, err := decode(data)
	return errors.Is(err, errNewer) || r != nil && r.Test != f.test && strings.EqualFold(r.Test, f.test)
}
