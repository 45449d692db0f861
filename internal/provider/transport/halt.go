package transport

import (
	"crypto/sha256"
	"net/http"
	"strings"
	"sync"

	"github.com/ragtest/ragtest/internal/provider/api"
)

// haltLayer turns a fatal failure into an error, and answers later calls with
// that error without sending them.
type haltLayer struct {
	next   http.RoundTripper
	halted sync.Map // haltKey to error
}

// haltKey is what an error holds for: another key or model may still work.
type haltKey struct {
	host, path, model string
	credentials       [sha256.Size]byte
}

func (t *haltLayer) RoundTrip(req *http.Request) (*http.Response, error) {
	credentials := strings.Join(api.Credentials(req), "\n")
	to := haltKey{req.URL.Host, req.URL.Path, api.Of(req).Model, sha256.Sum256([]byte(credentials))}
	if err, ok := t.halted.Load(to); ok {
		return nil, err.(error)
	}
	resp, err := t.next.RoundTrip(req)
	if err != nil {
		return nil, err
	}
	if failure := api.ReplyOf(resp).Failure; failure != nil {
		if err := failure.Fatal(req); err != nil {
			// Calls in flight get the first one's words, so that there is one message.
			first, _ := t.halted.LoadOrStore(to, err)
			return nil, first.(error)
		}
	}
	return resp, nil
}
