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

	"github.com/tidwall/gjson"

	"github.com/ragtest/ragtest/internal/provider/api"
)

// batch is an embedding request, taken apart so that each input has a
// recording of its own, whatever it was batched with.
type batch struct {
	*api.Batch
	fields map[string]json.RawMessage
	inputs []json.RawMessage
	places map[string]int // of each input, by key
}

// parseBatch returns nil for a request that has to be recorded whole.
func parseBatch(asked api.Request) *batch {
	b := &batch{Batch: asked.Batch(), places: map[string]int{}}
	if b.Batch == nil || json.Unmarshal(asked.Body, &b.fields) != nil {
		return nil
	}
	input := b.fields[b.Field]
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
		fields[b.Field] = input
		ids[i] = identify(asked, attempt, api.Marshal(fields))
		b.places[ids[i].Key] = i
		if earlier := ids[i].earlier; earlier != nil {
			b.places[earlier.Key] = i
		}
	}
	return ids
}

// request returns req as it should be sent for entries: with only their
// inputs, unless it is signed.
func (b *batch) request(req *http.Request, entries []*inflight) *http.Request {
	if len(b.inputs) == 1 || api.Signed(req) {
		return req
	}
	inputs := make([]json.RawMessage, len(entries))
	for i, entry := range entries {
		inputs[i] = b.inputs[b.places[entry.Key]]
	}
	fields := maps.Clone(b.fields)
	fields[b.Field] = api.Marshal(inputs)
	return api.WithBody(req, api.Marshal(fields))
}

// reply puts the recordings together in the encoding that was asked for.
func (b *batch) reply(recordings []*recording, tokens int) api.Reply {
	embeddings := make([]api.Embedding, len(recordings))
	for i, r := range recordings {
		embeddings[i] = api.Embedding{Index: i, Input: b.inputs[i], Statistics: r.Statistics}
		if b.Base64 {
			embeddings[i].Vector = api.Marshal(r.Vector)
		} else {
			embeddings[i].Vector = api.Marshal(floats(r.Vector))
		}
	}
	return api.Reply{Status: http.StatusOK, Body: b.Join(embeddings, recordings[0].Model, tokens)}
}

// split returns a recording for each of entries, from the reply to req.
func (b *batch) split(req *http.Request, entries []*inflight, reply api.Reply) ([]*recording, error) {
	sent, signed := len(entries), api.Signed(req)
	if signed {
		sent = len(b.inputs)
	}
	answered, err := readEmbeddings(b.Split(gjson.ParseBytes(reply.Body)), sent)
	if err != nil {
		return nil, err
	}
	recordings := make([]*recording, len(entries))
	for i, entry := range entries {
		if recordings[i] = answered[i]; signed {
			recordings[i] = answered[b.places[entry.Key]]
		}
		recordings[i].identity = entry.identity
	}
	return recordings, nil
}

// readEmbeddings checks the embeddings of so many inputs, and puts them in order.
func readEmbeddings(embeddings []api.Embedding, inputs int) ([]*recording, error) {
	if len(embeddings) != inputs {
		return nil, fmt.Errorf("the server sent %d embeddings for %d inputs", len(embeddings), inputs)
	}
	recordings, size := make([]*recording, inputs), 0
	for _, e := range embeddings {
		if e.Index < 0 || e.Index >= inputs || recordings[e.Index] != nil {
			return nil, fmt.Errorf("the server sent an embedding whose index, %d, is repeated or out of range", e.Index)
		}
		vector, err := decodeVector(e.Vector)
		if err != nil {
			return nil, fmt.Errorf("the server sent a bad embedding at index %d: %w", e.Index, err)
		}
		if size != 0 && len(vector) != size {
			return nil, fmt.Errorf("the server sent embeddings of both %d and %d dimensions", size/4, len(vector)/4)
		}
		size = len(vector)
		recordings[e.Index] = &recording{Vector: vector, Statistics: compact(e.Statistics)}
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
