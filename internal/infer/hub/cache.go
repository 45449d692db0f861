package hub

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/ragtest/ragtest/internal/base/atomicfile"
)

const lockPoll = 100 * time.Millisecond

// repoCache is one repository's part of the cache, laid out as huggingface_hub has it.
type repoCache struct {
	root, folder string
	noSymlinks   bool
}

func newRepoCache(env Environment, repo string) (repoCache, error) {
	root, err := env.cacheDir()
	return repoCache{root, "models--" + strings.ReplaceAll(repo, "/", "--"), env.noSymlinks}, err
}

func (c repoCache) path(elem ...string) string {
	return filepath.Join(c.root, c.folder, filepath.Join(elem...))
}

func (c repoCache) blobPath(f file) string { return c.path("blobs", f.blob()) }

// partialPath is the same for every process, so that one can finish what another began.
func (c repoCache) partialPath(f file) string { return c.blobPath(f) + ".incomplete" }

// received is how much of f is on disk, though not yet in a snapshot.
func (c repoCache) received(f file) int64 {
	if exists(c.blobPath(f)) {
		return f.size
	}
	if info, err := os.Stat(c.partialPath(f)); err == nil && info.Size() <= f.size {
		return info.Size()
	}
	return 0
}

// readRef returns the commit that a branch or tag last had, or "".
func (c repoCache) readRef(revision string) string {
	data, _ := os.ReadFile(c.path("refs", revision))
	if commit := strings.TrimSpace(string(data)); hashPattern.MatchString(commit) {
		return commit
	}
	return ""
}

// writeRef and markAbsent only serve later runs offline, so a read-only cache is no error.
func (c repoCache) writeRef(revision, commit string) {
	if revision != commit && c.readRef(revision) != commit {
		_ = atomicfile.Write(c.path("refs", revision), []byte(commit))
	}
}

func (c repoCache) markAbsent(commit, name string) {
	_ = atomicfile.Write(c.path(".no_exist", commit, name), nil)
}

func (c repoCache) knownAbsent(commit, name string) bool {
	return exists(c.path(".no_exist", commit, name))
}

// lock keeps other processes, Python's too, from downloading f. It calls
// waiting each time that it finds the lock held.
func (c repoCache) lock(ctx context.Context, f file, waiting func()) (unlock func(), err error) {
	path := filepath.Join(c.root, ".locks", c.folder, f.blob()+".lock")
	_ = os.MkdirAll(filepath.Dir(path), 0o777)
	lock := flock.New(path, flock.SetPermissions(0o664))
	for {
		// Some file systems have no locks. Two downloads then write the same
		// bytes to the same places, and the hash is checked all the same.
		if locked, err := lock.TryLock(); locked || err != nil {
			return func() { _ = lock.Close() }, nil //nolint:nilerr // see above
		}
		waiting()
		if err := sleep(ctx, lockPoll); err != nil {
			return nil, err
		}
	}
}

// link makes f's blob appear at path. Where links are not to be had, a fresh
// blob is moved there, and an older one, which other snapshots may use, is copied.
func (c repoCache) link(f file, path string, fresh bool) error {
	blob, dir := c.blobPath(f), filepath.Dir(path)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	if exists(path) {
		return nil // a link had lost its blob
	}
	if target, err := filepath.Rel(dir, blob); err == nil && !c.noSymlinks {
		_ = os.Remove(path)
		if symlink(target, path) == nil || exists(path) {
			return nil
		}
	}
	if fresh {
		return os.Rename(blob, path)
	}
	if err := copyFile(blob, c.partialPath(f)); err != nil {
		return err
	}
	return os.Rename(c.partialPath(f), path)
}

// symlink is a variable so that a test can be a system that refuses links.
var symlink = os.Symlink

func copyFile(from, to string) error {
	in, err := os.Open(from)
	if err != nil {
		return err
	}
	defer in.Close()
	out, err := os.Create(to)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, in)
	return errors.Join(err, out.Close())
}

// cachedFile describes the file at path in a snapshot. Its link names its hash.
func cachedFile(name, path string) (f file, ok bool) {
	info, err := os.Stat(path)
	if err != nil {
		return file{}, false
	}
	f = file{name: name, size: info.Size()}
	if target, err := os.Readlink(path); err == nil && hashPattern.MatchString(filepath.Base(target)) {
		f.etag = filepath.Base(target)
	}
	return f, true
}
