package gotest

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/ragtest/ragtest/internal/base/settings"
)

// Uncache keeps this run out of Go's test cache, which cannot see that a
// remote system has broken.
func Uncache() {
	// go test names a log of the test's inputs only for a run that it may
	// cache, and caches nothing if the log is gone. That leaves no file
	// behind, and works in a read-only checkout.
	log := settings.Flag("test.testlogfile")
	if log == "" {
		return
	}
	if err := os.Remove(log); err != nil && !errors.Is(err, fs.ErrNotExist) {
		stamp(".ragtest") // Windows cannot remove an open file
	}
}

// stamp opens a file that is dated ahead: Go does not cache a test that read
// a file of the module so new that it may still be changing.
func stamp(dir string) {
	if os.MkdirAll(dir, 0o755) != nil {
		return
	}
	path := filepath.Join(dir, ".gitignore")
	if os.WriteFile(path, []byte("*\n"), 0o644) == nil {
		ahead := time.Now().Add(24 * time.Hour)
		_ = os.Chtimes(path, ahead, ahead)
	}
}
