// Package send makes one try of a model call, and returns the reply whole:
// within a deadline, within a size, and with no key in it.
package send

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/base/settings"
	"github.com/ragtest/ragtest/internal/provider/api"
	"github.com/ragtest/ragtest/internal/provider/transport/secret"
)

const (
	maxReply      = 16 << 20
	maxEmbeddings = 256 << 20 // 2,048 vectors of 3,072 numbers, written out
	maxErrorRead  = 64 << 10
	maxErrorKept  = 2 << 10
)

var (
	// ErrTimeout means that one try ran out of time, while its caller had more.
	ErrTimeout = errors.New("timed out")
	// ErrTooLarge means that a reply was over the size limit.
	ErrTooLarge = errors.New("too large")
)

// Transport is the layer next to the network.
type Transport struct{ Next http.RoundTripper }

// RoundTrip returns a response that [api.ReplyOf] can read.
func (t Transport) RoundTrip(req *http.Request) (*http.Response, error) {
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
		return nil, api.Errorf(ErrTimeout, "%s did not reply in %v; RAGTEST_TIMEOUT allows more", req.URL.Host, timeout)
	}
	return nil, secret.Of(req).Error(err)
}

func (t Transport) try(ctx context.Context, req *http.Request) (*http.Response, error) {
	out := req.Clone(ctx)
	out.Body, _ = req.GetBody()
	// Without this header net/http asks for gzip itself, and unpacks it.
	out.Header.Del("Accept-Encoding")
	resp, err := t.Next.RoundTrip(out)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()

	op, secrets := api.Of(req).Operation, secret.Of(req)
	distinctive := secrets.Distinctive()
	var reply api.Reply
	switch resp.StatusCode / 100 {
	case 2:
		reply, err = readReply(op, resp, distinctive)
	case 3:
		err = api.Errorf(modelcall.ErrFatal, "%s redirects to %s, and a key is never sent after a redirect: correct the base URL",
			req.URL.Host, safetext.Clip(secrets.String(resp.Header.Get("Location")), 200))
	default:
		// The status is what matters, so an error that breaks off is still one.
		data, _ := io.ReadAll(io.LimitReader(resp.Body, maxErrorRead))
		reply = api.Inspect(op, resp.StatusCode, secrets.Bytes(data))
	}
	if err != nil {
		return nil, err
	}
	if reply.Failure != nil && !reply.Stream && len(reply.Body) > maxErrorKept {
		reply.Body = abridge(reply.Failure)
	}
	header := http.Header{}
	for name, values := range resp.Header {
		for _, value := range values {
			header.Add(name, distinctive.String(value))
		}
	}
	return api.Respond(req, reply, header), nil
}

func readReply(op api.Operation, resp *http.Response, secrets secret.Set) (api.Reply, error) {
	limit := int64(maxReply)
	if op == api.Embeddings {
		limit = maxEmbeddings
	}
	data, err := io.ReadAll(io.LimitReader(resp.Body, limit+1))
	if err != nil {
		return api.Reply{}, fmt.Errorf("reading the reply: %w", err)
	}
	if int64(len(data)) > limit {
		return api.Reply{}, api.Errorf(ErrTooLarge, "the reply is larger than the limit of %d MiB", limit>>20)
	}
	reply := api.Inspect(op, resp.StatusCode, secrets.Bytes(data))
	if secrets.String(reply.Text) != reply.Text {
		reply.Flaw = "spells out a key" // in pieces or escapes that masking cannot reach
	}
	return reply, nil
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
