package hub

import (
	"context"
	"crypto/sha256"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gofrs/flock"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/internal/base/progress"
	"github.com/ragtest/ragtest/internal/dev/fakehub"
)

func ranges(requests []fakehub.Request) (all []string) {
	for _, r := range requests {
		all = append(all, r.Header.Get("Range"))
	}
	return all
}

func TestTheSizeIsSaidFirst(t *testing.T) {
	r := newRig(t)
	r.atStore(func(_ int, w http.ResponseWriter, req *http.Request, serve http.HandlerFunc) {
		assert.Contains(t, r.notes(), "downloading acme/tiny (2 MB)")
		serve(w, req)
	})
	mustGet(t, repo, r.files)
	assert.Len(t, r.Downloads(), 1)
}

func TestALongDownloadShowsProgress(t *testing.T) {
	r := newRig(t)
	s, err := describe(t.Context(), repo)
	require.NoError(t, err)
	synctest.Test(t, func(t *testing.T) {
		d := &download{Snapshot: s, clock: progress.Start(), total: weightsSize, missingAtStart: s.Missing()}
		write(t, r.blob(Weights)+".incomplete", r.files[Weights][:weightsSize/4])
		d.showProgress()
		time.Sleep(11 * time.Second)
		d.showProgress()
		d.showProgress()
	})
	assert.Equal(t, "ragtest: downloading acme/tiny: 500 kB of 2 MB, about 33s left\n", r.notes())
}

func TestABrokenConnectionResumesAsOftenAsItAdvances(t *testing.T) {
	r := newRig(t)
	r.atStore(func(_ int, w http.ResponseWriter, req *http.Request, serve http.HandlerFunc) {
		fakehub.SendPart(w, req, serve, 250_000)
	})
	mustGet(t, repo, r.files)
	asked := ranges(r.Downloads())
	require.Len(t, asked, 8)
	assert.Equal(t, []string{"", "bytes=250000-", "bytes=500000-"}, asked[:3])
}

func TestAServerThatIgnoresRanges(t *testing.T) {
	r := newRig(t)
	r.atStore(func(n int, w http.ResponseWriter, req *http.Request, serve http.HandlerFunc) {
		req.Header.Del("Range")
		if n > maxTries {
			serve(w, req)
			return
		}
		fakehub.SendPart(w, req, serve, 1000)
	})
	_, err := get(t.Context(), repo)
	assert.ErrorIs(t, err, ErrDownload, "the same bytes again are no advance")
	mustGet(t, repo, r.files)
}

func TestTheDownloadTimeoutIsForAStall(t *testing.T) {
	r := newRig(t)
	s, err := describe(t.Context(), repo)
	require.NoError(t, err)
	s.env.downloadTimeout = "1"
	r.atStore(func(n int, w http.ResponseWriter, req *http.Request, serve http.HandlerFunc) {
		rest := fakehub.SendPart(w, req, serve, 1000)
		if n == 1 {
			<-req.Context().Done()
			return
		}
		for len(rest) > 0 { // for longer than the timeout
			time.Sleep(10 * time.Millisecond)
			sent, err := w.Write(rest[:min(len(rest), 16_000)])
			if err != nil {
				return
			}
			rest = rest[sent:]
		}
	})
	require.NoError(t, s.Download(t.Context()))
	assert.Equal(t, []string{"", "bytes=1000-"}, ranges(r.Downloads()))
}

func TestASilentHubTimesOut(t *testing.T) {
	r := newRig(t)
	t.Setenv("HF_HUB_ETAG_TIMEOUT", "0.01")
	r.Intercept(func(_ http.ResponseWriter, req *http.Request, _ fakehub.Request, _ http.HandlerFunc) {
		<-req.Context().Done()
	})
	_, err := get(t.Context(), repo)
	assert.ErrorIs(t, err, ErrDownload)
	assert.ErrorContains(t, err, "HF_HUB_ETAG_TIMEOUT")
}

func TestWhatAnEarlierRunLeft(t *testing.T) {
	weights := modelFiles(1)[Weights]
	for name, c := range map[string]struct {
		left []byte
		want []string
	}{
		"a part":         {weights[:1234], []string{"bytes=1234-"}},
		"all of it":      {weights, nil},
		"a damaged part": {flipped(weights[:1234], 7), []string{"bytes=1234-", ""}},
		"too much":       {append(weights[:weightsSize:weightsSize], 0), []string{""}},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			write(t, r.blob(Weights)+".incomplete", c.left)
			mustGet(t, repo, r.files)
			assert.Equal(t, c.want, ranges(r.Downloads()))
		})
	}
}

func TestACorruptDownloadIsNotKept(t *testing.T) {
	for name, damage := range map[string]func([]byte) []byte{
		"a flipped bit": func(b []byte) []byte { return flipped(b, len(b)-1) },
		"a login page":  func([]byte) []byte { return []byte("<html>") },
	} {
		for _, fileName := range []string{Tokenizer, Weights} {
			t.Run(name+" for "+fileName, func(t *testing.T) {
				r := newRig(t)
				r.Intercept(func(w http.ResponseWriter, req *http.Request, seen fakehub.Request, serve http.HandlerFunc) {
					if seen.File == fileName && seen.Method == http.MethodGet {
						_, _ = w.Write(damage(r.files[fileName]))
						return
					}
					serve(w, req)
				})
				_, err := get(t.Context(), repo)
				assert.ErrorIs(t, err, ErrCorrupt)
				assert.NoFileExists(t, r.blob(fileName))
				r.Intercept(nil)
				mustGet(t, repo, r.files)
			})
		}
	}
}

func TestAPinnedHashOutranksTheHubs(t *testing.T) {
	r := newRig(t)
	r.pin(t)
	r.files[Weights] = modelFiles(2)[Weights]
	for _, name := range []string{repo, repo + "@main"} {
		_, err := get(t.Context(), name)
		assert.ErrorIs(t, err, ErrCorrupt)
	}
}

func TestASmallFileOfASHA256Repository(t *testing.T) {
	path := filepath.Join(t.TempDir(), "f")
	write(t, path, []byte("{}"))
	ok, err := file{size: 2, etag: fmt.Sprintf("%x", sha256.Sum256([]byte("blob 2\x00{}")))}.matches(path)
	require.NoError(t, err)
	assert.True(t, ok)
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct {
		status int
		code   string
		want   error
		tries  int
	}{
		{401, "", ErrDenied, 1}, {401, "GatedRepo", ErrDenied, 1}, {403, "", ErrDenied, 1}, {429, "EgressLimitReached", ErrDenied, 1},
		{401, "RepoNotFound", ErrNotFound, 1}, {404, "RevisionNotFound", ErrNotFound, 1}, {404, "", ErrNotFound, 1},
		{404, "EntryNotFound", ErrMissingFile, 1},
		{200, "", ErrDownload, 1}, {302, "", ErrDownload, 1}, {400, "", ErrDownload, 1},
		{429, "", ErrDownload, maxTries}, {503, "", ErrDownload, maxTries},
	} {
		t.Run(fmt.Sprint(c.status, c.code), func(t *testing.T) {
			r := newRig(t)
			r.answerAll(c.status, c.code)
			_, err := get(t.Context(), repo)
			assert.ErrorIs(t, err, c.want)
			assert.Len(t, r.Requests(), c.tries)
			assert.NoDirExists(t, r.Cache)
		})
	}
}

func TestAModelWithoutARequiredFile(t *testing.T) {
	for _, name := range []string{Tokenizer, Weights} {
		r := newRig(t)
		delete(r.files, name)
		_, err := get(t.Context(), repo)
		assert.ErrorIs(t, err, ErrMissingFile)
		assert.ErrorContains(t, err, name)
		assert.Empty(t, r.Downloads())
	}
}

func TestHeadersThatAreNoHashesNameNoFiles(t *testing.T) {
	for _, header := range []string{"X-Repo-Commit", "ETag"} {
		r := newRig(t)
		r.Intercept(func(w http.ResponseWriter, _ *http.Request, _ fakehub.Request, _ http.HandlerFunc) {
			w.Header().Set("X-Repo-Commit", r.commit)
			w.Header().Set("ETag", r.commit)
			w.Header().Set("Content-Length", "2")
			w.Header().Set(header, "../elsewhere")
		})
		_, err := get(t.Context(), repo)
		assert.ErrorIs(t, err, ErrDownload)
		assert.NoDirExists(t, r.Cache)
	}
}

func TestRedirectsWithinTheHub(t *testing.T) {
	r := newRig(t)
	t.Setenv("HF_TOKEN", "t")
	r.Intercept(func(w http.ResponseWriter, req *http.Request, seen fakehub.Request, serve http.HandlerFunc) {
		if seen.AtStore || req.URL.RawQuery != "" {
			serve(w, req)
			return
		}
		w.Header().Set("X-Linked-Etag", fakehub.ETag(seen.File, r.files[seen.File])) // without a size
		w.Header().Set("ETag", "of-the-redirect")
		http.Redirect(w, req, req.URL.Path+"?moved", http.StatusTemporaryRedirect)
	})
	mustGet(t, repo, r.files)
	for _, req := range r.Requests() {
		assert.Equal(t, !req.AtStore, req.Header.Get("Authorization") == "Bearer t")
	}
}

func TestPassingFaultsAreTriedAgain(t *testing.T) {
	r := newRig(t)
	r.atStore(func(n int, w http.ResponseWriter, req *http.Request, serve http.HandlerFunc) {
		if faults := []int{429, 500, 403}; n <= len(faults) {
			w.WriteHeader(faults[n-1])
			return
		}
		serve(w, req)
	})
	mustGet(t, repo, r.files)
}

func TestWaitsThatTheHubAsksFor(t *testing.T) {
	for _, c := range []struct {
		header, value string
		want          time.Duration // 0: it gives up at once
	}{
		{"RateLimit", `"resolvers";r=0;t=55`, 55 * time.Second},
		{"Retry-After", "7", 7 * time.Second},
		{"Retry-After", "Sat, 01 Jan 2000 00:00:30 GMT", 30 * time.Second},
		{"Retry-After", "301", 0},
		{"Retry-After", "99999999999999999999", 0},
	} {
		synctest.Test(t, func(t *testing.T) {
			notes := progress.Capture(t)
			header, start := http.Header{}, time.Now()
			header.Set(c.header, c.value)
			err := retry(t.Context(), func() error {
				if time.Since(start) > 0 {
					return nil
				}
				return &transient{wait: askedWait(header)}
			})
			assert.Equal(t, c.want, time.Since(start), c.value)
			if c.want == 0 {
				assert.ErrorIs(t, err, ErrDownload)
			} else {
				assert.NoError(t, err)
				assert.Contains(t, notes(), c.want.String())
			}
		})
	}
}

func TestSecretsStayWithTheHub(t *testing.T) {
	const token = "hf_Qx7Lm2Vb9Rt4Kd8Ws1Zp"
	for name, fail := range map[string]http.HandlerFunc{
		"refusal": func(w http.ResponseWriter, req *http.Request) {
			http.Error(w, req.URL.String()+token, http.StatusForbidden)
		},
		"hang-up": func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
		"bad redirect": func(w http.ResponseWriter, req *http.Request) {
			http.Redirect(w, req, "/%zz?"+req.URL.RawQuery, http.StatusFound)
		},
		"loop": func(w http.ResponseWriter, req *http.Request) {
			http.Redirect(w, req, req.URL.String(), http.StatusFound)
		},
		"no HTTP": func(w http.ResponseWriter, req *http.Request) {
			conn, _, _ := http.NewResponseController(w).Hijack()
			_, _ = fmt.Fprintf(conn, "%s\r\n", req.URL)
			conn.Close()
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			t.Setenv("HF_TOKEN", token)
			r.atStore(func(_ int, w http.ResponseWriter, req *http.Request, _ http.HandlerFunc) { fail(w, req) })
			_, err := get(t.Context(), repo)
			require.ErrorIs(t, err, ErrDownload)

			written := err.Error() + r.notes()
			for path := range listing(t, r.Cache) {
				content, _ := os.ReadFile(filepath.Join(r.Cache, path))
				written += path + string(content)
			}
			for _, req := range r.Requests() {
				if req.AtStore {
					written += fmt.Sprint(req.Header)
				} else {
					assert.Equal(t, "Bearer "+token, req.Header.Get("Authorization"))
				}
			}
			assert.NotContains(t, written, token)
			assert.NotContains(t, written, fakehub.Signature)
		})
	}
}

func TestAWaiterSaysSoAndCanBeStopped(t *testing.T) {
	r := newRig(t)
	s, err := describe(t.Context(), repo)
	require.NoError(t, err)
	pythons := flock.New(filepath.Join(r.Cache, ".locks", "models--acme--tiny", filepath.Base(r.blob(Weights))+".lock"))
	require.NoError(t, pythons.Lock())
	defer pythons.Close()

	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan error)
	go func() { done <- s.Download(ctx) }()
	waitFor(t, func() bool { return strings.Contains(r.notes(), "waiting for another process") })
	cancel()
	assert.ErrorIs(t, <-done, context.Canceled)
	assert.Empty(t, r.Downloads())
}

func waitFor(t *testing.T, condition func() bool) {
	t.Helper()
	require.Eventually(t, condition, time.Minute, 2*time.Millisecond)
}
