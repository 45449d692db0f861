package api

import (
	"encoding/json"

	"github.com/tidwall/gjson"
)

// Batch says how an embedding request and its reply come apart, input by input.
type Batch struct {
	Field  string // the member that lists the inputs
	Base64 bool   // vectors are asked for in base64, not as numbers
	// Inseparable is set if the request has to be recorded whole, though the first release took it apart.
	Inseparable bool

	Split func(reply gjson.Result) []Embedding
	Join  func(embeddings []Embedding, model string, tokens int) []byte
}

// Embedding is one input's part of a reply. All but Index is JSON.
type Embedding struct {
	Index      int // of the input
	Input      json.RawMessage
	Vector     json.RawMessage
	Statistics json.RawMessage // Google's
}

// Batch returns nil for a request that is always recorded whole.
func (r Request) Batch() *Batch {
	batch := routeOf(r.Operation).batch
	if batch == nil {
		return nil
	}
	b := batch(r.members)
	if b != nil && r.Operation == Embeddings {
		b.Inseparable = anyProvider(func(p provider) bool { return p.inseparable != nil && p.inseparable(r.members) })
	}
	return b
}

// listAt returns a Split for a reply that lists its embeddings in order at a
// path. Each has its vector at a path of its own.
func listAt(list, vector string) func(gjson.Result) []Embedding {
	return func(reply gjson.Result) []Embedding {
		var embeddings []Embedding
		for i, item := range reply.Get(list).Array() {
			e := Embedding{Index: i, Vector: []byte(item.Get(vector).Raw)}
			if item.IsObject() {
				e.Statistics = []byte(item.Get("statistics").Raw)
				if index := item.Get("index"); index.Type == gjson.Number {
					e.Index = int(index.Int())
				}
			}
			embeddings = append(embeddings, e)
		}
		return embeddings
	}
}

// each returns a JSON list with a part of each embedding.
func each[T any](embeddings []Embedding, part func(Embedding) T) json.RawMessage {
	parts := make([]T, len(embeddings))
	for i, e := range embeddings {
		parts[i] = part(e)
	}
	return Marshal(parts)
}

func vectorOf(e Embedding) json.RawMessage { return e.Vector }

// Marshal is for values that cannot fail to encode.
func Marshal[T any](value T) json.RawMessage {
	data, _ := json.Marshal(value)
	return data
}
