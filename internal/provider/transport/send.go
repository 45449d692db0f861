package transport

import (
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/base/settings"
	"github.com/ragtest/ragtest/internal/provider/api"
)

const maxErrorKept = 2 << 10 // bytes

// errTimeout means that one try ran out of time, while its caller had more.
var errTimeout = errors.New("timed out")

// sendLayer makes one try, and returns the reply whole: within a deadline,
// within a size, and with no key in it.
type sendLayer struct{ next http.RoundTripper }

// RoundTrip returns a response that [api.ReplyOf] can read.
func (t sendLayer) RoundTrip(req *http.Request) (*http.Response, error) {
	timeout, err := settings.Timeout()
	if err != nil {
		return nil, api.Errorf(modelcall.ErrFatal, "%w", err)
	}
	ctx, cancel := context.WithTimeout(req.Context(), timeout)
	defer cancel()

	resp, err := t.try(ctx, req)
	switch {
	case err == nil:
		return resp, nil
	case req.Context().Err() != nil:
		return nil, req.Context().Err()
	case ctx.Err() != nil:
		return nil, api.Errorf(errTimeout, "%s did not reply in %v; RAGTEST_TIMEOUT allows more", req.URL.Host, timeout)
	}
	return nil, api.SecretsOf(req).InErrors.Error(err)
}

func (t sendLayer) try(ctx context.Context, req *http.Request) (*http.Response, error) {
	out := req.Clone(ctx)
	out.Body, _ = req.GetBody()
	if !api.Signed(req) {
		// Without this header net/http asks for gzip itself, and unpacks it.
		out.Header.Del("Accept-Encoding")
	}
	resp, err := t.next.RoundTrip(out)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	if resp.Header.Get("Content-Encoding") == "gzip" { // as a signed request asked
		resp.Header.Del("Content-Encoding")
		if resp.Body, err = gzip.NewReader(resp.Body); err != nil {
			return nil, fmt.Errorf("unpacking the reply: %w", err)
		}
	}

	op, secrets := api.Of(req).Operation, api.SecretsOf(req)
	body, err := secrets.ReadBody(op, req, resp)
	if err != nil {
		return nil, err
	}
	reply := secrets.Inspect(op, resp, body)
	if reply.Failure != nil && reply.Stream == "" && len(reply.Body) > maxErrorKept {
		reply.Body = abridge(reply.Failure)
	}
	header := http.Header{}
	for name, values := range resp.Header {
		for _, value := range values {
			header.Add(name, secrets.InReplies.String(value))
		}
	}
	return api.Respond(req, reply, header), nil
}

// abridge rewrites a long error as a short one, which SDKs can still decode.
func abridge(f *api.Failure) []byte {
	data, _ := json.Marshal(map[string]map[string]string{"error": {
		"message": safetext.Clip(f.Message, 500),
		"type":    safetext.Clip(f.Type, 60),
		"code":    safetext.Clip(f.Code, 60),
	}})
	return data
}

// Network returns a pool of connections with the settings of
// [http.DefaultTransport], or that transport itself if a test has replaced it.
func Network() http.RoundTripper {
	standard, ok := http.DefaultTransport.(*http.Transport)
	if !ok {
		return http.DefaultTransport
	}
	pool := standard.Clone()
	// The default of two would make most calls of each round dial anew.
	pool.MaxIdleConns, pool.MaxIdleConnsPerHost = 0, 256
	return pool
}

// CheckRedirect is for an [http.Client] over a [Transport]. A model call is
// never redirected. Any other request is, unless that would take a credential
// elsewhere: net/http does not know that headers such as Api-Key hold one.
func CheckRedirect(req *http.Request, via []*http.Request) error {
	const maxRedirects = 10
	first := via[0]
	switch {
	case len(via) >= maxRedirects:
		return errors.New("stopped after 10 redirects")
	case (req.URL.Host != first.URL.Host || req.URL.Scheme != first.URL.Scheme) && len(api.Credentials(first)) > 0:
		return http.ErrUseLastResponse
	}
	return nil
}
