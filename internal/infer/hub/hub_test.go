package hub

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/internal/base/progress"
	"github.com/ragtest/ragtest/internal/dev/fakehub"
)

const (
	repo        = "acme/tiny"
	optional    = "1_Pooling/config.json"
	weightsSize = 2_000_000
)

func TestMain(m *testing.M) {
	firstBackoff = time.Millisecond
	m.Run()
}

// rig is a hub with one model.
type rig struct {
	*fakehub.Hub
	files  fakehub.Files
	commit string
	notes  func() string
}

func newRig(t *testing.T) *rig {
	r := &rig{Hub: fakehub.Start(t), files: modelFiles(1), notes: progress.Capture(t)}
	r.commit = r.Push(repo, "main", r.files)
	return r
}

func modelFiles(seed byte) fakehub.Files {
	weights := make([]byte, weightsSize)
	_, _ = rand.NewChaCha8([32]byte{seed}).Read(weights)
	return fakehub.Files{Config: []byte(`{"model_type":"bert"}`), Tokenizer: []byte(`{"model":{}}`), Weights: weights, optional: []byte(`{}`)}
}

// pin makes the rig's commit a pinned one.
func (r *rig) pin(t *testing.T) {
	name := repo + "@" + r.commit
	for fileName, content := range r.files {
		pinned[name] = append(pinned[name], file{fileName, int64(len(content)), fmt.Sprintf("%x", sha256.Sum256(content)), fakehub.ETag(fileName, content)})
	}
	t.Cleanup(func() { delete(pinned, name) })
}

func (r *rig) path(elem ...string) string {
	return filepath.Join(r.Cache, "models--acme--tiny", filepath.Join(elem...))
}

func (r *rig) blob(name string) string { return r.path("blobs", fakehub.ETag(name, r.files[name])) }

// atStore intercepts the requests for the weights' content, and numbers them from 1.
func (r *rig) atStore(f func(n int, w http.ResponseWriter, req *http.Request, serve http.HandlerFunc)) {
	count := make(chan int, 1)
	count <- 0
	r.Intercept(func(w http.ResponseWriter, req *http.Request, seen fakehub.Request, serve http.HandlerFunc) {
		if !seen.AtStore {
			serve(w, req)
			return
		}
		n := <-count + 1
		count <- n
		f(n, w, req, serve)
	})
}

func (r *rig) answerAll(status int, code string) {
	r.Intercept(func(w http.ResponseWriter, _ *http.Request, _ fakehub.Request, _ http.HandlerFunc) {
		fakehub.Refuse(w, status, code)
	})
}

// describe does what a caller does before it needs the weights.
func describe(ctx context.Context, name string) (*Snapshot, error) {
	s, err := Open(ctx, CurrentEnvironment(), name)
	if err != nil {
		return nil, err
	}
	if _, err := s.ReadFile(ctx, Config); err != nil {
		return nil, err
	}
	if _, err := s.ReadFile(ctx, optional); err != nil && !errors.Is(err, ErrMissingFile) {
		return nil, err
	}
	return s, s.Require(ctx, Tokenizer, Weights)
}

func get(ctx context.Context, name string) (*Snapshot, error) {
	s, err := describe(ctx, name)
	if err == nil {
		err = s.Download(ctx)
	}
	if err == nil {
		err = s.Verify()
	}
	return s, err
}

func mustGet(t *testing.T, name string, want fakehub.Files) *Snapshot {
	t.Helper()
	s, err := get(t.Context(), name)
	require.NoError(t, err)
	for name, content := range want {
		got, err := os.ReadFile(filepath.Join(s.Dir, name))
		require.NoError(t, err)
		require.Equal(t, sha256.Sum256(content), sha256.Sum256(got), name)
	}
	return s
}

func write(t *testing.T, path string, content []byte) {
	t.Helper()
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
	require.NoError(t, os.WriteFile(path, content, 0o644))
}

func flipped(content []byte, at int) []byte {
	content = append([]byte(nil), content...)
	content[at] ^= 1
	return content
}

func skipWithoutSymlinks(t *testing.T) {
	if err := os.Symlink("a", filepath.Join(t.TempDir(), "b")); err != nil {
		t.Skip(err)
	}
}

// listing has the time of everything under dir, by its relative path.
func listing(t *testing.T, dir string) map[string]time.Time {
	times := map[string]time.Time{}
	require.NoError(t, fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		require.NoError(t, err)
		info, err := entry.Info()
		times[path] = info.ModTime()
		return err
	}))
	return times
}

func TestTheCacheHasPythonsLayout(t *testing.T) {
	skipWithoutSymlinks(t)
	r := newRig(t)
	s := mustGet(t, repo, r.files)

	assert.Equal(t, r.path("snapshots", r.commit), s.Dir)
	for name, content := range r.files {
		etag := fakehub.ETag(name, content)
		target, err := os.Readlink(filepath.Join(s.Dir, name))
		require.NoError(t, err)
		assert.Equal(t, strings.Repeat("../", 2+strings.Count(name, "/"))+"blobs/"+etag, filepath.ToSlash(target))
		assert.FileExists(t, filepath.Join(r.Cache, ".locks", "models--acme--tiny", etag+".lock"))
	}
	ref, _ := os.ReadFile(r.path("refs", "main"))
	assert.Equal(t, r.commit, string(ref))
	blobs, _ := os.ReadDir(r.path("blobs"))
	assert.Len(t, blobs, len(r.files), "nothing partial is left")
}

func TestAFilledCacheIsNeitherAskedAboutNorWritten(t *testing.T) {
	for _, kind := range []string{"commit", "pinned"} {
		t.Run(kind, func(t *testing.T) {
			r := newRig(t)
			name := repo + "@" + r.commit
			if kind == "pinned" {
				r.pin(t)
				name = repo
			}
			for name, content := range r.files { // as Python leaves it where there are no links
				write(t, r.path("snapshots", r.commit, name), content)
			}
			before := listing(t, r.Cache)
			assert.True(t, mustGet(t, name, r.files).Fixed())
			assert.Empty(t, r.Requests())
			assert.Empty(t, r.notes())
			assert.Equal(t, before, listing(t, r.Cache), "so it may be read-only")
		})
	}
}

func TestABareNameMeansThePinnedCommit(t *testing.T) {
	r := newRig(t)
	r.pin(t)
	newer := modelFiles(2)
	r.Push(repo, "main", newer)

	mustGet(t, "ACME/tiny", r.files)
	for _, req := range r.Requests() {
		assert.Equal(t, http.MethodGet, req.Method, "the table has all that HEAD would tell")
	}
	assert.NoFileExists(t, r.path("refs", "main"))
	mustGet(t, repo+"@main", newer)
}

func TestAPinnedModelHasOnlyItsListedFiles(t *testing.T) {
	r := newRig(t)
	r.pin(t)
	s := mustGet(t, repo, r.files)
	write(t, filepath.Join(s.Dir, "modules.json"), []byte("[]"))
	_, err := s.ReadFile(t.Context(), "modules.json")
	assert.ErrorIs(t, err, ErrMissingFile)
}

func TestThePinnedTableIsComplete(t *testing.T) {
	for _, name := range []string{Entailment, MultilingualEntailment, Reranking, Embedding, MultilingualEmbedding} {
		assert.Regexp(t, `@[0-9a-f]{40}$`, name)
		var names []string
		for _, f := range pinned[name] {
			names = append(names, f.name)
			assert.Regexp(t, `^[0-9a-f]{64}$`, f.sha256)
			assert.Regexp(t, hashPattern, f.blob())
			assert.Positive(t, f.size)
		}
		assert.Subset(t, names, []string{Config, Tokenizer, Weights})
	}
}

func TestABranchIsLookedUpEachTime(t *testing.T) {
	r := newRig(t)
	first := mustGet(t, repo, r.files)
	assert.False(t, first.Fixed())
	r.Requests()
	assert.Equal(t, first.Fingerprint(), mustGet(t, repo, r.files).Fingerprint())
	assert.Len(t, r.Requests(), 1)

	newer := modelFiles(2)
	r.Push(repo, "main", newer)
	assert.NotEqual(t, first.Fingerprint(), mustGet(t, repo, newer).Fingerprint())

	r.Push(repo, "refs/pr/1", r.files)
	r.Requests()
	mustGet(t, repo+"@refs/pr/1", r.files)
	assert.Empty(t, r.Downloads(), "commits share their blobs")
	assert.FileExists(t, r.path("refs", "refs", "pr", "1"))
}

func TestTheLastCompleteCommitServesWhileTheHubIsDown(t *testing.T) {
	r := newRig(t)
	delete(r.files, optional)
	mustGet(t, repo, r.files)
	r.Push(repo, "main", modelFiles(2))
	_, err := describe(t.Context(), repo)
	require.NoError(t, err)

	r.answerAll(http.StatusServiceUnavailable, "")
	r.Requests()
	mustGet(t, repo, r.files)
	assert.Len(t, r.Requests(), 1)
	assert.Contains(t, r.notes(), r.commit[:8])
}

func TestOffline(t *testing.T) {
	for variable, value := range map[string]string{"HF_HUB_OFFLINE": "Yes", "TRANSFORMERS_OFFLINE": "1"} {
		t.Run(variable, func(t *testing.T) {
			r := newRig(t)
			delete(r.files, optional) // that it is absent must be remembered too
			refused := func(name string) {
				t.Setenv(variable, value)
				r.Requests()
				_, err := get(t.Context(), name)
				assert.ErrorIs(t, err, ErrOffline)
				assert.ErrorContains(t, err, variable)
				assert.Empty(t, r.Requests())
				t.Setenv(variable, "0")
			}
			refused(repo)
			refused(Embedding)
			_, err := describe(t.Context(), repo)
			require.NoError(t, err)
			refused(repo + "@" + r.commit)

			mustGet(t, repo, r.files)
			t.Setenv(variable, value)
			r.Requests()
			mustGet(t, repo, r.files)
			assert.Empty(t, r.Requests())
		})
	}
}

func TestACorruptFileInTheCacheIsNamed(t *testing.T) {
	skipWithoutSymlinks(t)
	for _, pin := range []bool{false, true} {
		for _, name := range []string{Config, Tokenizer, Weights} {
			t.Run(fmt.Sprint(name, " pinned ", pin), func(t *testing.T) {
				r := newRig(t)
				if pin {
					r.pin(t)
				}
				mustGet(t, repo, r.files)
				blob, _ := filepath.EvalSymlinks(r.blob(name))
				info, _ := os.Stat(blob)
				write(t, blob, flipped(r.files[name], 5))
				require.NoError(t, os.Chtimes(blob, info.ModTime(), info.ModTime()))

				_, err := get(t.Context(), repo)
				assert.ErrorIs(t, err, ErrCorrupt)
				assert.ErrorContains(t, err, "delete "+blob)
				require.NoError(t, os.Remove(blob))
				mustGet(t, repo, r.files)
			})
		}
	}
}

func TestCopiesStandInForLinks(t *testing.T) {
	refuseLinks := map[string]func(*testing.T){
		"by setting": func(t *testing.T) { t.Setenv("HF_HUB_DISABLE_SYMLINKS", "1") },
		"by the system": func(t *testing.T) {
			symlink = func(string, string) error { return fs.ErrPermission }
			t.Cleanup(func() { symlink = os.Symlink })
		},
	}
	for name, refuse := range refuseLinks {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			refuse(t)
			write(t, r.blob(Tokenizer), r.files[Tokenizer])
			s := mustGet(t, repo, r.files)
			for name := range r.files {
				info, _ := os.Lstat(filepath.Join(s.Dir, name))
				assert.True(t, info.Mode().IsRegular(), name)
			}
			assert.NoFileExists(t, r.blob(Weights), "it is not stored twice")
			assert.FileExists(t, r.blob(Tokenizer), "another snapshot may link to it")
			r.Requests()
			mustGet(t, repo+"@"+r.commit, r.files)
			assert.Empty(t, r.Requests())
		})
	}
}

func TestAnUnwritableCacheIsAnError(t *testing.T) {
	r := newRig(t)
	write(t, r.Cache, nil)
	_, err := get(t.Context(), repo)
	assert.ErrorIs(t, err, ErrDisk)
}

func TestAFileOfSettingsIsSmall(t *testing.T) {
	r := newRig(t)
	r.files[Config] = make([]byte, maxSmallFile+1)
	_, err := get(t.Context(), repo)
	assert.ErrorIs(t, err, ErrCorrupt)
	assert.Len(t, r.Requests(), 1)
}

func TestAFolderIsUsedAsItIs(t *testing.T) {
	r := newRig(t)
	t.Chdir(t.TempDir())
	for name, content := range r.files {
		write(t, filepath.Join(repo, name), content)
	}
	s := mustGet(t, repo, r.files)
	assert.False(t, s.Fixed())
	assert.Zero(t, s.Missing())
	assert.Empty(t, r.Requests())
	assert.NoDirExists(t, r.Cache)
	assert.Equal(t, s.Fingerprint(), mustGet(t, "./"+repo, r.files).Fingerprint())

	seen := map[string]bool{s.Fingerprint(): true}
	change := func(name string, at int, later time.Duration) {
		path := filepath.Join(repo, name)
		info, _ := os.Stat(path)
		write(t, path, flipped(r.files[name], at))
		require.NoError(t, os.Chtimes(path, time.Time{}, info.ModTime().Add(later)))
		assert.ErrorIs(t, s.Verify(), ErrCorrupt, "results would be kept under the old fingerprint")
		s = mustGet(t, repo, nil)
		assert.False(t, seen[s.Fingerprint()], "byte %d of %s", at, name)
		seen[s.Fingerprint()] = true
	}
	change(Config, 3, 0)
	change(optional, 0, 0)
	change(Weights, 0, 0)
	change(Weights, weightsSize-1, 0)
	change(Weights, sampleSize+1, time.Minute)

	require.NoError(t, os.Remove(filepath.Join(repo, Weights)))
	_, err := get(t.Context(), repo)
	assert.ErrorIs(t, err, ErrMissingFile)
}

func TestNamesThatAreNotSentToTheHub(t *testing.T) {
	r := newRig(t)
	t.Chdir(t.TempDir())
	write(t, "testdata/model.safetensors", nil)
	for want, names := range map[error][]string{
		ErrNotFound: {"./models/x", "../x", "~/no/such/model", "models/x/", "a/b/c", `models\x`, "testdata/typo", "acme/../../x", t.TempDir() + "/x"},
		ErrName: {
			"", " ", "@main", "acme/tiny@", "acme/tiny@../../x", "acme/tiny@/x", `acme/tiny@a\b`, "acme/tiny@a@b", "acme/..", "acme--tiny", "acme/ti ny",
			"acme/tiny?x=1", "acme/%2e%2e", "acme/tiny\n", "https://hub.invalid/acme/tiny", "testdata/model.safetensors",
		},
	} {
		for _, name := range names {
			_, err := Open(t.Context(), CurrentEnvironment(), name)
			assert.ErrorIs(t, err, want, "%q", name)
		}
	}
	assert.Empty(t, r.Requests())

	s := mustGet(t, repo, r.files)
	_, err := s.ReadFile(t.Context(), "../../refs/main")
	assert.ErrorIs(t, err, ErrMissingFile)
}
