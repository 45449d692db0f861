package record

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"net/http"

	"github.com/ragtest/ragtest/internal/provider/api"
)

// batch is an embedding request, taken apart so that each input has a
// recording of its own, whatever it was batched with.
type batch struct {
	fields map[string]json.RawMessage
	inputs []json.RawMessage
	byKey  map[string]json.RawMessage
	base64 bool
}

// parseBatch returns nil for a request that has to be recorded whole.
func parseBatch(body []byte) *batch {
	b := &batch{byKey: map[string]json.RawMessage{}}
	if json.Unmarshal(body, &b.fields) != nil {
		return nil
	}
	switch string(b.fields["encoding_format"]) {
	case `"base64"`:
		b.base64 = true
	case "", "null", `""`, `"float"`:
	default:
		return nil
	}
	input := b.fields["input"]
	var tokens []int
	if json.Unmarshal(input, &b.inputs) != nil && len(input) > 0 || json.Unmarshal(input, &tokens) == nil && len(tokens) > 0 {
		b.inputs = []json.RawMessage{input} // one text, or the tokens of one
	}
	if len(b.inputs) == 0 {
		return nil
	}
	return b
}

// identities returns one for each input, as if it had been sent alone.
func (b *batch) identities(asked api.Request, attempt int) []identity {
	fields := maps.Clone(b.fields)
	delete(fields, "encoding_format") // the vector is the same either way
	ids := make([]identity, len(b.inputs))
	for i, input := range b.inputs {
		fields["input"] = input
		ids[i] = identify(asked, attempt, marshal(fields))
		b.byKey[ids[i].Key] = input
	}
	return ids
}

// request returns a body that asks only for the inputs of entries.
func (b *batch) request(entries []*inflight) []byte {
	if len(b.inputs) == 1 {
		return marshal(b.fields)
	}
	inputs := make([]json.RawMessage, len(entries))
	for i, entry := range entries {
		inputs[i] = b.byKey[entry.Key]
	}
	fields := maps.Clone(b.fields)
	fields["input"] = marshal(inputs)
	return marshal(fields)
}

type embedding struct {
	Object    string          `json:"object"`
	Index     *int            `json:"index"`
	Embedding json.RawMessage `json:"embedding"`
}

// reply puts the recordings together in the encoding that was asked for.
func (b *batch) reply(recordings []*recording, tokens int) api.Reply {
	data := make([]embedding, len(recordings))
	for i, r := range recordings {
		data[i] = embedding{Object: "embedding", Index: &i}
		if b.base64 {
			data[i].Embedding = marshal(r.Vector)
		} else {
			data[i].Embedding = marshal(floats(r.Vector))
		}
	}
	return api.Reply{Status: http.StatusOK, Body: marshal(struct {
		Object string         `json:"object"`
		Data   []embedding    `json:"data"`
		Model  string         `json:"model"`
		Usage  map[string]int `json:"usage"`
	}{"list", data, recordings[0].Model, map[string]int{"prompt_tokens": tokens, "total_tokens": tokens}})}
}

// splitVectors returns a recording for each of entries, from the reply to them all.
func splitVectors(entries []*inflight, reply api.Reply) ([]*recording, error) {
	var list struct{ Data []embedding }
	if err := json.Unmarshal(reply.Body, &list); err != nil {
		return nil, fmt.Errorf("the reply is not a list of embeddings: %w", err)
	}
	if len(list.Data) != len(entries) {
		return nil, fmt.Errorf("the server sent %d embeddings for %d inputs", len(list.Data), len(entries))
	}
	recordings, size := make([]*recording, len(entries)), 0
	for i, e := range list.Data {
		if e.Index != nil {
			i = *e.Index
		}
		if i < 0 || i >= len(entries) || recordings[i] != nil {
			return nil, fmt.Errorf("the server sent an embedding whose index, %d, is repeated or out of range", i)
		}
		vector, err := decodeVector(e.Embedding)
		if err != nil {
			return nil, fmt.Errorf("the server sent a bad embedding at index %d: %w", i, err)
		}
		if size != 0 && len(vector) != size {
			return nil, fmt.Errorf("the server sent embeddings of both %d and %d dimensions", size/4, len(vector)/4)
		}
		size = len(vector)
		recordings[i] = &recording{identity: entries[i].identity, Model: reply.Model, Vector: vector}
	}
	return recordings, nil
}

// decodeVector takes numbers or base64, since a server may ignore which was asked for.
func decodeVector(value json.RawMessage) (vector []byte, err error) {
	if len(value) > 0 && value[0] == '"' {
		err = json.Unmarshal(value, &vector)
	} else {
		var numbers []float32
		err = json.Unmarshal(value, &numbers)
		if bytes.Contains(value, []byte("null")) { // how some servers write NaN; it would decode as 0
			err = errors.New("its vector holds a null")
		}
		vector, _ = binary.Append(nil, binary.LittleEndian, numbers)
	}
	if err != nil {
		return nil, err
	}
	return vector, checkVector(vector)
}

func checkVector(vector []byte) error {
	if len(vector) == 0 || len(vector)%4 != 0 {
		return errors.New("its vector is empty or cut short")
	}
	for _, x := range floats(vector) {
		if math.IsNaN(float64(x)) || math.IsInf(float64(x), 0) {
			return errors.New("its vector holds a value that is not finite")
		}
	}
	return nil
}

func floats(vector []byte) []float32 {
	numbers := make([]float32, len(vector)/4)
	_, _ = binary.Decode(vector, binary.LittleEndian, numbers)
	return numbers
}
