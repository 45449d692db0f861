package transport

import (
	"context"
	"encoding/json"
	"errors"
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
	// Without this header net/http asks for gzip itself, and unpacks it.
	out.Header.Del("Accept-Encoding")
	resp, err := t.next.RoundTrip(out)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()

	op, secrets := api.Of(req).Operation, api.SecretsOf(req)
	body, err := secrets.ReadBody(op, req, resp)
	if err != nil {
		return nil, err
	}
	reply := secrets.Inspect(op, resp.StatusCode, body)
	if reply.Failure != nil && !reply.Stream && len(reply.Body) > maxErrorKept {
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
