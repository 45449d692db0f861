// Package hub finds a model's files: in a folder, or on the Hugging Face hub by
// way of the cache that huggingface_hub keeps, under the same HF_* settings.
//
// A caller opens a [Snapshot], reads the small files that say what the model
// is, requires the large ones, and downloads and verifies those only when it
// must load them.
package hub

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/ragtest/ragtest/internal/base/progress"
	"github.com/ragtest/ragtest/internal/base/safetext"
)

// The files that every model has.
const (
	Config    = "config.json"
	Tokenizer = "tokenizer.json"
	Weights   = "model.safetensors"
)

// maxSmallFile bounds what is fetched unannounced and read into memory.
const maxSmallFile = 4 << 20

// A Snapshot is a folder, or one commit of a repository. ReadFile and Require
// add files to it, and must not overlap with any other call.
type Snapshot struct {
	// Dir holds the files, once they are downloaded.
	Dir string

	source
	name   string // for messages
	env    Environment
	cache  repoCache
	commit string
	known  []file                 // pinned, or told by the hub
	files  []file                 // read or required
	read   int64                  // the bytes of those that were read
	stamps map[string]string      // of those without a hash, by name
	seen   map[string]fs.FileInfo // what a folder had under each name asked for, or nil
}

// Open finds the model that name stands for: a folder, owner/name, or
// owner/name@revision. Without a revision it is the pinned commit if the model
// has one, and otherwise main. Only a branch or a tag costs a request.
func Open(ctx context.Context, env Environment, name string) (*Snapshot, error) {
	src, err := parseName(name)
	if err != nil {
		return nil, err
	}
	s := &Snapshot{Dir: src.folder, source: src, name: ShortName(name), env: env, stamps: map[string]string{}, seen: map[string]fs.FileInfo{}}
	if s.folder != "" {
		return s, nil
	}
	if s.cache, err = newRepoCache(env, s.repo); err != nil {
		return nil, err
	}
	if s.commit = s.revision; !s.Fixed() {
		if s.commit, err = s.resolve(ctx); err != nil {
			return nil, err
		}
	}
	if s.isPinned() {
		s.known = pinned[s.repo+"@"+s.commit]
	}
	s.Dir = s.cache.path("snapshots", s.commit)
	return s, nil
}

// Fixed reports whether the name always stands for the same files, as that of a
// folder or a branch does not.
func (s *Snapshot) Fixed() bool { return hashPattern.MatchString(s.revision) }

// Offline reports whether downloads are turned off.
func (s *Snapshot) Offline() bool { return s.env.offlineBy != "" }

func (s *Snapshot) isPinned() bool { return pinned[s.repo+"@"+s.commit] != nil }

func (s *Snapshot) path(name string) string { return filepath.Join(s.Dir, name) }

// connect returns a client, or the error for needing what in offline mode.
func (s *Snapshot) connect(what string) (*client, error) {
	if by := s.env.offlineBy; by != "" {
		if what == Config { // the first file that is asked for
			what = "the model"
		}
		return nil, fmt.Errorf("%w: %s is set, and the cache in %s lacks %s; run once without %s, or point HF_HUB_CACHE at a cache that has it",
			ErrOffline, by, s.cache.root, what, by)
	}
	return newClient(s.env, s.repo)
}

// resolve returns the commit of a branch or tag. If the hub is out of reach, it
// is the one last seen.
func (s *Snapshot) resolve(ctx context.Context) (commit string, err error) {
	last := s.cache.readRef(s.revision)
	if last != "" && s.Offline() {
		return last, nil
	}
	c, err := s.connect("the model's revision " + s.revision)
	if err != nil {
		return "", err
	}
	err = retry(ctx, func() error {
		var config file
		commit, config, err = c.head(ctx, s.revision, Config)
		if err == nil {
			s.known = []file{config}
		} else if failure, ok := errors.AsType[*transient](err); ok && last != "" && ctx.Err() == nil {
			progress.Say("%s; using the cached commit %.8s of %s", failure.what, last, s.name)
			commit = last
			return nil
		}
		return err
	})
	return commit, err
}

// ReadFile returns a small file, fetching it if need be. If the model has no
// such file, the error is [ErrMissingFile].
func (s *Snapshot) ReadFile(ctx context.Context, name string) ([]byte, error) {
	f, err := s.find(ctx, name)
	if err != nil {
		return nil, err
	}
	if f.size > maxSmallFile {
		return nil, fmt.Errorf("%w: %s has %s, which is too much for a file of settings", ErrCorrupt, name, progress.Size(f.size))
	}
	if err := (&download{Snapshot: s, clock: progress.Start()}).fetch(ctx, f); err != nil {
		return nil, err
	}
	if err := cmp.Or(s.add(f), s.verify(f)); err != nil {
		return nil, err
	}
	data, err := os.ReadFile(s.path(name))
	if err != nil {
		return nil, cannotRead(err)
	}
	s.read += f.size
	return data, nil
}

// Require makes sure that the model has these files, and leaves them for [Snapshot.Download].
func (s *Snapshot) Require(ctx context.Context, names ...string) error {
	for _, name := range names {
		f, err := s.find(ctx, name)
		if err == nil {
			err = s.add(f)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *Snapshot) add(f file) (err error) {
	if f.digest() == "" {
		s.stamps[f.name], err = stamp(s.path(f.name))
	}
	s.files = append(s.files, f)
	return err
}

// find learns a file's size and hash, and asks the hub only as a last resort.
func (s *Snapshot) find(ctx context.Context, name string) (f file, err error) {
	if !pathPattern.MatchString(name) {
		return file{}, missingFile(name)
	}
	if s.folder != "" {
		info, err := os.Stat(s.path(name))
		s.seen[name] = info
		switch {
		case errors.Is(err, fs.ErrNotExist), err == nil && !info.Mode().IsRegular():
			return file{}, missingFile(name)
		case err != nil:
			return file{}, cannotRead(err)
		case isLFSPointer(s.path(name), info.Size()):
			return file{}, fmt.Errorf("%w: %s is only a Git LFS pointer; run git lfs pull, or in GitHub Actions check out with lfs: true",
				ErrCorrupt, s.path(name))
		}
		return file{name: name, size: info.Size()}, nil
	}
	if i := slices.IndexFunc(s.known, func(f file) bool { return f.name == name }); i >= 0 {
		return s.known[i], nil
	}
	if s.isPinned() {
		return file{}, missingFile(name)
	}
	if f, ok := cachedFile(name, s.path(name)); ok {
		return f, nil
	}
	if s.cache.knownAbsent(s.commit, name) {
		return file{}, missingFile(name)
	}

	c, err := s.connect(name)
	if err != nil {
		return file{}, err
	}
	err = retry(ctx, func() error {
		_, f, err = c.head(ctx, s.commit, name)
		return err
	})
	// Without a required file there is no run to spare a request, and a mirror may yet get it.
	if errors.Is(err, ErrMissingFile) && !slices.Contains([]string{Config, Tokenizer, Weights}, name) {
		s.cache.markAbsent(s.commit, name)
	}
	return f, err
}

func missingFile(name string) error {
	advice := ""
	switch name {
	case Config:
		advice = "; name a model in the format of Hugging Face's transformers"
	case Tokenizer:
		advice = "; choose a model that has one, or save this one to a folder with a fast tokenizer's save_pretrained"
	case Weights:
		advice = "; PyTorch, ONNX and sharded weights are not read, so choose a model that has one, or save this one to a folder with save_pretrained"
	}
	return fmt.Errorf("%w: %s%s", ErrMissingFile, safetext.Clip(name, 100), advice)
}

// Fingerprint changes with the content of the files read and required. It
// reads none of them, and they need not have been downloaded.
func (s *Snapshot) Fingerprint() string {
	h := sha256.New()
	for _, f := range s.files {
		_, _ = fmt.Fprintln(h, f.name, cmp.Or(f.digest(), s.stamps[f.name]))
	}
	return hex.EncodeToString(h.Sum(nil))
}

// Changed reports whether a folder's files have been written, added or removed
// since they were looked for. It opens none.
func (s *Snapshot) Changed() bool {
	for name, before := range s.seen {
		now, _ := os.Stat(s.path(name))
		if (now == nil) != (before == nil) {
			return true
		}
		if now != nil && (!os.SameFile(now, before) || now.Size() != before.Size() || !now.ModTime().Equal(before.ModTime())) {
			return true
		}
	}
	return false
}

// Verify checks that the files on disk are those of the fingerprint. It reads
// every byte of those that have a hash: no size or time shows a flipped bit.
func (s *Snapshot) Verify() error {
	for _, f := range s.files {
		if err := s.verify(f); err != nil {
			return err
		}
	}
	return nil
}

func (s *Snapshot) verify(f file) error {
	path := s.path(f.name)
	if f.digest() == "" {
		now, err := stamp(path)
		if err == nil && now != s.stamps[f.name] {
			return fmt.Errorf("%w: %s changed while it was in use; run again", ErrCorrupt, path)
		}
		return err
	}
	if ok, err := f.matches(path); ok || err != nil {
		return err
	}
	if blob, err := filepath.EvalSymlinks(path); err == nil {
		path = blob
	}
	return fmt.Errorf("%w: the cached %s does not have the hash %s; delete %s, and the next run downloads it again",
		ErrCorrupt, f.name, f.digest(), path)
}
