package api

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"

	"github.com/ragtest/ragtest/internal/base/modelcall"
)

const (
	maxReply      = 16 << 20
	maxEmbeddings = 256 << 20 // 2,048 vectors of 3,072 numbers, written out
	// MaxError is how many bytes of an error are read.
	MaxError = 64 << 10
)

// ErrTooLarge means that a reply was over the size limit.
var ErrTooLarge = errors.New("too large")

// ReadBody returns the body of the response to a call of op, within a size
// limit. A redirect is a [modelcall.ErrFatal].
func (s Secrets) ReadBody(op Operation, req *http.Request, resp *http.Response) ([]byte, error) {
	if resp.StatusCode/100 == 3 {
		return nil, Errorf(modelcall.ErrFatal, "%s redirects to %s, and a key is never sent after a redirect: correct the base URL",
			req.URL.Host, s.InErrors.Quote(resp.Header.Get("Location")))
	}
	if resp.StatusCode/100 != 2 {
		// The status is what matters, so an error that breaks off is still one.
		data, _ := io.ReadAll(io.LimitReader(resp.Body, MaxError))
		return data, nil
	}
	limit := int64(maxReply)
	if r := routeOf(op); r.task == Embed || r.anyReply {
		limit = maxEmbeddings
	}
	data, err := io.ReadAll(io.LimitReader(resp.Body, limit+1))
	if err != nil {
		return nil, fmt.Errorf("reading the reply: %w", err)
	}
	if int64(len(data)) > limit {
		return nil, Errorf(ErrTooLarge, "the reply is larger than the limit of %d MiB", limit>>20)
	}
	return data, nil
}

// Inspect is [Inspect] of a response and its body, with the secrets masked.
func (s Secrets) Inspect(op Operation, resp *http.Response, data []byte) Reply {
	r := Inspect(op, resp.StatusCode, data)
	r.addHeader(resp.Header)
	// Masked any earlier, a placeholder key could hide the words that classify a failure.
	if f, mask := r.Failure, s.InErrors.String; f != nil {
		f.Type, f.Code, f.Message = mask(f.Type), mask(f.Code), mask(f.Message)
		f.allText, r.Body = s.InReplies.String(s.InText.String(f.allText)), s.InErrors.Bytes(data)
		return r
	}
	if masked := s.InReplies.Bytes(data); !bytes.Equal(masked, data) && !r.IsBinary() { // whose checksums would break
		r = Inspect(op, resp.StatusCode, masked)
		r.addHeader(resp.Header)
	}
	if s.InReplies.String(r.Text) != r.Text || r.IsBinary() && !bytes.Equal(s.InReplies.Bytes(data), data) {
		r.Flaw = "spells out a key" // in pieces or escapes
	}
	return r
}

// body is a response body that is wholly in memory and already inspected.
type body struct {
	*bytes.Reader
	reply Reply
}

func (body) Close() error { return nil }

// Respond returns reply as a response to req. The header may be nil.
func Respond(req *http.Request, reply Reply, header http.Header) *http.Response {
	if header = header.Clone(); header == nil {
		header = http.Header{"Content-Type": {cmp.Or(reply.Stream, "application/json")}}
	}
	header.Set("Content-Length", strconv.Itoa(len(reply.Body)))
	return &http.Response{
		Status:        fmt.Sprintf("%d %s", reply.Status, http.StatusText(reply.Status)),
		StatusCode:    reply.Status,
		Proto:         "HTTP/1.1",
		ProtoMajor:    1,
		ProtoMinor:    1,
		Header:        header,
		Body:          body{bytes.NewReader(reply.Body), reply},
		ContentLength: int64(len(reply.Body)),
		Request:       req,
	}
}

// ReplyOf returns the reply in a response that came from [Respond]. Such a
// response holds no connection, so a layer may drop it unclosed.
func ReplyOf(resp *http.Response) Reply {
	b, _ := resp.Body.(body)
	return b.reply
}
