// Package fakehub is a model hub on loopback. As the real one does, it serves
// small files itself, and redirects large ones to a signed URL on another host.
package fakehub

import (
	"bytes"
	"crypto/sha1"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

// Signature is in the query of every URL on the store.
const Signature = "signed-4f9a27c1d8e3"

// Files are the contents of a commit, by name.
type Files map[string][]byte

// Request is one that the hub or its store received.
type Request struct {
	Method, File string
	Header       http.Header
	AtStore      bool
}

// An Interceptor may answer a request itself, or call serve.
type Interceptor func(w http.ResponseWriter, r *http.Request, seen Request, serve http.HandlerFunc)

// Hub is a running hub, and an empty cache for its models.
type Hub struct {
	URL, Cache string

	store     string
	mu        sync.Mutex
	commits   map[string]Files  // by repo@commit
	refs      map[string]string // by repo@revision
	requests  []Request
	intercept Interceptor
}

// Start sets the test's HF_* variables to a new hub and cache, and clears the others.
func Start(t testing.TB) *Hub {
	h := &Hub{commits: map[string]Files{}, refs: map[string]string{}}
	hub, store := httptest.NewServer(h.handler(false)), httptest.NewServer(h.handler(true))
	t.Cleanup(hub.Close)
	t.Cleanup(store.Close)
	for _, entry := range os.Environ() {
		name, _, _ := strings.Cut(entry, "=")
		if strings.HasPrefix(name, "HF_") || strings.HasPrefix(name, "HUGGING") || name == "TRANSFORMERS_OFFLINE" {
			t.Setenv(name, "")
		}
	}
	home := t.TempDir()
	h.URL, h.store, h.Cache = hub.URL, store.URL, filepath.Join(home, "hub")
	t.Setenv("HF_HOME", home)
	t.Setenv("HF_ENDPOINT", h.URL)
	return h
}

// Push adds a commit to a branch, and returns its hash.
func (h *Hub) Push(repo, branch string, files Files) (commit string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	commit = fmt.Sprintf("%x", sha1.Sum(fmt.Append(nil, repo, len(h.commits))))
	h.commits[repo+"@"+commit], h.refs[repo+"@"+branch], h.refs[repo+"@"+commit] = files, commit, commit
	return commit
}

// Intercept has every later request go to f, or to the hub again if f is nil.
func (h *Hub) Intercept(f Interceptor) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.intercept = f
}

// Requests returns those received since the last call.
func (h *Hub) Requests() []Request {
	h.mu.Lock()
	defer h.mu.Unlock()
	requests := h.requests
	h.requests = nil
	return requests
}

// Downloads is [Hub.Requests] for those that fetch a large file's content.
func (h *Hub) Downloads() []Request {
	return slices.DeleteFunc(h.Requests(), func(r Request) bool { return !r.AtStore })
}

// ETag returns the hub's hash of a file.
func ETag(name string, content []byte) string {
	if isLarge(name) {
		return fmt.Sprintf("%x", sha256.Sum256(content))
	}
	return fmt.Sprintf("%x", sha1.Sum(fmt.Appendf(nil, "blob %d\x00%s", len(content), content)))
}

func isLarge(name string) bool { return strings.HasSuffix(name, ".safetensors") }

func (h *Hub) handler(atStore bool) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		repo, rest, _ := strings.Cut(strings.TrimPrefix(r.URL.EscapedPath(), "/"), "/resolve/")
		revision, name, _ := strings.Cut(rest, "/")
		revision, _ = url.PathUnescape(revision)
		seen := Request{r.Method, name, r.Header.Clone(), atStore}

		h.mu.Lock()
		h.requests = append(h.requests, seen)
		commit, intercept := h.refs[repo+"@"+revision], h.intercept
		content, found := h.commits[repo+"@"+commit][name]
		_, hasRepo := h.refs[repo+"@main"]
		h.mu.Unlock()

		serve := func(w http.ResponseWriter, r *http.Request) {
			switch {
			case commit == "" && !hasRepo:
				Refuse(w, http.StatusUnauthorized, "RepoNotFound")
			case commit == "":
				Refuse(w, http.StatusNotFound, "RevisionNotFound")
			case !found:
				Refuse(w, http.StatusNotFound, "EntryNotFound")
			case atStore:
				w.Header().Set("ETag", `"the-store's-own"`)
				http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(content))
			case isLarge(name):
				w.Header().Set("X-Repo-Commit", commit)
				w.Header().Set("X-Linked-Etag", `"`+ETag(name, content)+`"`)
				w.Header().Set("X-Linked-Size", strconv.Itoa(len(content)))
				http.Redirect(w, r, h.store+r.URL.EscapedPath()+"?Signature="+Signature, http.StatusFound)
			default:
				w.Header().Set("X-Repo-Commit", commit)
				w.Header().Set("ETag", `W/"`+ETag(name, content)+`"`)
				http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(content))
			}
		}
		if intercept == nil {
			serve(w, r)
			return
		}
		intercept(w, r, seen, serve)
	}
}

// Refuse answers with one of the hub's errors.
func Refuse(w http.ResponseWriter, status int, code string) {
	w.Header().Set("X-Error-Code", code)
	w.WriteHeader(status)
}

// SendPart answers as serve would, but only with the first n bytes of the body.
func SendPart(w http.ResponseWriter, r *http.Request, serve http.HandlerFunc, n int) (rest []byte) {
	whole := httptest.NewRecorder()
	serve(whole, r)
	for name, values := range whole.Header() {
		w.Header()[name] = values
	}
	w.WriteHeader(whole.Code)
	_, _ = w.Write(whole.Body.Next(n))
	_ = http.NewResponseController(w).Flush()
	return whole.Body.Bytes()
}
