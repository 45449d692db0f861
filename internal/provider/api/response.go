package api

import (
	"bytes"
	"fmt"
	"net/http"
	"strconv"
)

// body is a response body that is wholly in memory and already inspected.
type body struct {
	*bytes.Reader
	reply Reply
}

func (body) Close() error { return nil }

// Respond returns reply as a response to req. The header may be nil.
func Respond(req *http.Request, reply Reply, header http.Header) *http.Response {
	if header = header.Clone(); header == nil {
		header = http.Header{"Content-Type": {"application/json"}}
		if reply.Stream {
			header.Set("Content-Type", "text/event-stream")
		}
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
