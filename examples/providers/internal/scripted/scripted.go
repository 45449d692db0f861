// Package scripted plays the providers' APIs, as their SDKs' types describe
// them. Every chat model gives the same answer.
package scripted

import (
	"encoding/json"
	"fmt"
	"net/http"
)

// Answer is what every chat model says.
const Answer = answerStart + answerEnd

// A stream gives the answer in these two pieces.
const answerStart, answerEnd = "Bicycles travel", " free."

// What the providers accept from the one account that they know.
const (
	key     = "scripted-key-4f9a1c7e2b8d"
	project = "harbour-ferries-prod"
)

// A Provider is an API, and the environment variables that lead an SDK to it.
type Provider struct {
	Handler http.Handler
	// BaseURLs holds, for each variable, the path that follows the server's URL.
	BaseURLs map[string]string
	// Account holds the key, project and region. A local server has none.
	Account map[string]string
}

// routes serves each pattern of an [http.ServeMux] with its handler.
func routes(handlers map[string]http.HandlerFunc) http.Handler {
	mux := http.NewServeMux()
	for pattern, handler := range handlers {
		mux.Handle(pattern, handler)
	}
	return mux
}

// requireHeader refuses a request that lacks the credential.
func requireHeader(name, value string, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get(name) != value {
			http.Error(w, "wrong or missing "+name, http.StatusUnauthorized)
			return
		}
		next.ServeHTTP(w, r)
	})
}

// decoded hands a handler the request's JSON body.
func decoded[Body any](handle func(http.ResponseWriter, *http.Request, Body)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var body Body
		if err := json.NewDecoder(r.Body).Decode(&body); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		handle(w, r, body)
	}
}

// texts is a request's input, which may be one text or a list.
type texts []string

func (t *texts) UnmarshalJSON(data []byte) error {
	if data[0] != '"' {
		return json.Unmarshal(data, (*[]string)(t))
	}
	*t = texts{""}
	return json.Unmarshal(data, &(*t)[0])
}

// marshal returns v as one line of JSON.
func marshal(v any) string {
	data, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return string(data)
}

// jsonf formats a JSON text, for a reply whose type in the SDK can only be decoded.
func jsonf(format string, args ...any) json.RawMessage {
	return fmt.Appendf(nil, format, args...)
}

func writeJSON(w http.ResponseWriter, v any) {
	w.Header().Set("Content-Type", "application/json")
	fmt.Fprint(w, marshal(v))
}

// writeStream sends each piece by itself.
func writeStream(w http.ResponseWriter, contentType string, pieces ...string) {
	w.Header().Set("Content-Type", contentType)
	for _, piece := range pieces {
		fmt.Fprint(w, piece)
		w.(http.Flusher).Flush()
	}
}

// writeEvents sends server-sent events, each named for its member "type".
func writeEvents(w http.ResponseWriter, events []json.RawMessage) {
	var pieces []string
	for _, event := range events {
		var head struct{ Type string }
		if err := json.Unmarshal(event, &head); err != nil {
			panic(err)
		}
		pieces = append(pieces, "event: "+head.Type+"\ndata: "+marshal(event)+"\n\n")
	}
	writeStream(w, "text/event-stream", pieces...)
}
