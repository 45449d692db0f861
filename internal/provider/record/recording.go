package record

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/ragtest/ragtest/internal/provider/api"
)

const (
	version    = 1
	nameDigits = 20 // of the key, in a file's name
)

var errNewer = errors.New("written by a newer ragtest")

// recording is one file. It has one of Reply, Stream, Binary and Vector.
type recording struct {
	Version int    `json:"version"`
	Test    string `json:"test"`
	identity
	Server server          `json:"server,omitempty"`
	Model  string          `json:"model,omitempty"` // as the reply reports it
	Reply  json.RawMessage `json:"reply,omitempty"`
	Stream []string        `json:"stream,omitempty"` // the lines of a streamed reply
	Binary []byte          `json:"binary,omitempty"` // a reply that is no text
	Vector []byte          `json:"vector,omitempty"` // little-endian float32s

	Statistics json.RawMessage `json:"statistics,omitempty"` // what Google says of a vector
}

// identity is what makes two requests the same.
type identity struct {
	Key        string          `json:"key"` // a hash of the other fields
	Operation  api.Operation   `json:"operation"`
	Deployment string          `json:"deployment,omitempty"`
	Attempt    int             `json:"attempt,omitempty"`
	Request    json.RawMessage `json:"request"`

	earlier *identity // what the first release made of it, if that held a project or an account
}

func identify(asked api.Request, attempt int, body []byte) identity {
	portable := api.WithoutLocation(body)
	id := identifyAsItIs(asked, attempt, portable)
	if asked.Operation.InFirstRelease() && len(portable) != len(body) {
		id.earlier = new(identifyAsItIs(asked, attempt, body))
	}
	return id
}

func identifyAsItIs(asked api.Request, attempt int, body []byte) identity {
	id := identity{Operation: asked.Operation, Deployment: asked.Deployment, Attempt: attempt, Request: canonical(body)}
	// A deployment that repeats the body's model adds nothing, and a checkout
	// with no endpoint could not know that the recording came from Azure.
	if id.Deployment != "" && id.Deployment == id.askedModel() {
		id.Deployment = ""
	}
	hash := sha256.New()
	fmt.Fprintf(hash, "%s\n%s\n%d\n", id.Operation, id.Deployment, id.Attempt)
	hash.Write(id.Request)
	id.Key = hex.EncodeToString(hash.Sum(nil))
	return id
}

func (id identity) askedModel() string { return gjson.GetBytes(id.Request, "model").Str }

func (id identity) fileName() string { return filePrefix(id.Operation) + id.Key[:nameDigits] + ".json" }

func filePrefix(op api.Operation) string {
	if op == api.Chat {
		return "chat-"
	}
	const maxLetters = 40
	name := strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || '0' <= r && r <= '9' {
			return r
		}
		return '_'
	}, strings.ToLower(string(op)))
	return name[:min(len(name), maxLetters)] + "-"
}

// isRecording reports whether a file's name is one that fileName gives.
func isRecording(name string) bool {
	name, isJSON := strings.CutSuffix(name, ".json")
	_, digits, _ := strings.Cut(name, "-")
	_, err := hex.DecodeString(digits)
	return isJSON && err == nil && len(digits) == nameDigits
}

func fromReply(id identity, reply api.Reply) *recording {
	r := &recording{identity: id}
	switch {
	case reply.IsBinary():
		r.Binary = reply.Body
	case reply.Stream != "":
		r.Stream = strings.Split(string(api.WithoutLocation(reply.Body)), "\n")
	default:
		r.Reply = compact(api.WithoutLocation(reply.Body))
	}
	return r
}

func (r *recording) reply() api.Reply {
	body := r.Binary
	if r.Stream != nil {
		body = []byte(strings.Join(r.Stream, "\n"))
	}
	if body == nil {
		return api.Reply{Status: http.StatusOK, Body: r.Reply}
	}
	return api.Reply{Status: http.StatusOK, Body: body, Stream: api.StreamType(body)}
}

func (r *recording) encode() ([]byte, error) {
	var out strings.Builder
	enc := json.NewEncoder(&out)
	enc.SetEscapeHTML(false)
	if err := enc.Encode(r); err != nil {
		return nil, err
	}
	indented := make([]byte, 0, out.Len()*5/4)
	return append(layout(indented, gjson.Parse(strings.TrimSpace(out.String())), 0), '\n'), nil
}

// decode avoids encoding/json, which would take a third of a replay's time.
func decode(data []byte) (*recording, error) {
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	text := string(data)
	if !gjson.Valid(text) {
		return nil, errors.New("it is not valid JSON")
	}
	r := new(recording)
	for name, value := range gjson.Parse(text).ForEach {
		switch name.Str {
		case "version":
			r.Version = int(value.Int())
		case "test":
			r.Test = value.Str
		case "key":
			r.Key = value.Str
		case "operation":
			r.Operation = api.Operation(value.Str)
		case "deployment":
			r.Deployment = value.Str
		case "attempt":
			r.Attempt = int(value.Int())
		case "request":
			r.Request = data[value.Index:][:len(value.Raw)]
		case "server":
			r.Server = server(value.Str)
		case "model":
			r.Model = strings.Clone(value.Str) // it outlives the rest of the file
		case "reply":
			r.Reply = compact([]byte(value.Raw))
		case "stream":
			for _, line := range value.ForEach {
				r.Stream = append(r.Stream, line.Str)
			}
		case "binary":
			r.Binary, _ = base64.StdEncoding.DecodeString(value.Str) // what is left of it fails its check
		case "statistics":
			r.Statistics = compact([]byte(value.Raw))
		case "vector":
			if vector, err := base64.StdEncoding.DecodeString(value.Str); err == nil {
				r.Vector = vector
			}
		}
	}
	switch {
	case r.Version > version:
		return nil, fmt.Errorf("%w: its format is version %d, and this one reads version %d", errNewer, r.Version, version)
	case r.Version < 1:
		return nil, errors.New("it has no version")
	}
	return r, nil
}

// check reports why r cannot answer a request.
func (r *recording) check(id identity, wantVector bool) error {
	switch {
	case r.Key != id.Key, r.Operation != id.Operation:
		return errors.New("it holds another request")
	case wantVector:
		return checkVector(r.Vector)
	}
	if reply := api.Inspect(r.Operation, http.StatusOK, r.reply().Body); reply.Broken {
		return errors.New("its reply " + reply.Flaw)
	}
	return nil
}

func compact(data []byte) []byte {
	var out bytes.Buffer
	_ = json.Compact(&out, data) // what is not JSON comes out empty, and fails its check
	return out.Bytes()
}
