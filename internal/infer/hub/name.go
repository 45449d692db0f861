package hub

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/ragtest/ragtest/internal/base/safetext"
)

// All three become parts of paths in the cache, so none can start with a dot
// or hold a backslash.
var (
	repoPattern = regexp.MustCompile(`^(\w[\w.-]{0,95}/)?\w[\w.-]{0,95}$`)
	pathPattern = regexp.MustCompile(`^\w[\w.+-]*(/\w[\w.+-]*)*$`) // a revision, or a file in a repository
	hashPattern = regexp.MustCompile(`^([0-9a-f]{40}|[0-9a-f]{64})$`)
)

// source is where a model's files are: in a folder, or else in a repository.
type source struct{ folder, repo, revision string }

func parseName(name string) (source, error) {
	repo, revision, hasRevision := strings.Cut(name, "@")
	for pin := range pinned {
		pinRepo, commit, _ := strings.Cut(pin, "@")
		if strings.EqualFold(repo, pinRepo) && (!hasRevision || revision == commit) {
			return source{repo: pinRepo, revision: commit}, nil
		}
	}

	// A typo in testdata/model is nothing to ask the hub about.
	parent, _, hasParent := strings.Cut(name, "/")
	inFolder := hasParent && !hasRevision && isDir(parent)
	if inFolder || looksLikePath(repo) || isDir(name) {
		folder, err := absolute(name)
		switch {
		case err != nil:
			return source{}, fmt.Errorf("%w: %w", ErrName, err)
		case isDir(folder):
			return source{folder: folder}, nil
		case exists(folder):
			return source{}, fmt.Errorf("%w: %s is a file; name the folder that holds the model's files", ErrName, folder)
		case repoPattern.MatchString(name):
			return source{}, fmt.Errorf("%w: there is no folder %s; for the hub's model of that name, write %s@main", ErrNotFound, folder, name)
		}
		return source{}, fmt.Errorf("%w: there is no folder %s", ErrNotFound, safetext.Line(folder))
	}

	if !hasRevision {
		revision = "main"
	}
	// With "--", two repositories could share a folder of the cache.
	if !repoPattern.MatchString(repo) || strings.Contains(repo, "--") || !pathPattern.MatchString(revision) || strings.Contains(name, "..") {
		return source{}, fmt.Errorf("%w: want owner/name, owner/name@revision or a folder", ErrName)
	}
	return source{repo: repo, revision: revision}, nil
}

func looksLikePath(name string) bool {
	if strings.Contains(name, "://") {
		return false
	}
	return filepath.IsAbs(name) || strings.IndexAny(name, "./~") == 0 || strings.Contains(name, `\`) ||
		strings.Count(name, "/") > 1 || strings.HasSuffix(name, "/")
}

// IsRemote reports whether name stands for a model on the hub.
func IsRemote(name string) bool {
	src, _ := parseName(name)
	return src.repo != ""
}

// ShortName is name as messages show it: a pinned model goes without its commit.
func ShortName(name string) string {
	if pinned[name] != nil {
		name, _, _ = strings.Cut(name, "@")
	}
	return safetext.Clip(name, 300)
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// exists follows links, so one whose blob is gone does not count.
func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
