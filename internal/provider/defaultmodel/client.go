package defaultmodel

import (
	"context"
	"net/http"
	"sync"

	"github.com/sashabaranov/go-openai"
)

// Recorder is the recording transport of one test.
type Recorder interface{ DefaultModel() *Choice }

// open holds, as keys, each Recorder whose test is under way.
var open sync.Map

// Open lets r be found behind a user's own client, until done is called.
func Open(r Recorder) (done func()) {
	open.Store(r, true)
	return func() { open.Delete(r) }
}

// recordedDefault returns the default of the test that client records for, or
// "" if there is none. A judge's ID needs it before any call is made, and has
// only the client to go by.
func recordedDefault(client openai.HTTPDoer, atOpenAI bool) string {
	if client == nil {
		return ""
	}
	if standard, ok := client.(*http.Client); ok && standard != nil {
		switch transport := standard.Transport.(type) {
		case nil, *http.Transport:
			return ""
		case Recorder:
			return transport.DefaultModel().model(atOpenAI)
		}
	}

	// The user's own client may wrap any recorder. It is spared a probe, which it
	// might log or count, unless the tests under way have different defaults.
	agreed := ""
	for r := range open.Range {
		name := r.(Recorder).DefaultModel().model(atOpenAI)
		if agreed != "" && name != agreed {
			return probe(client, atOpenAI)
		}
		agreed = name
	}
	return agreed
}

// probeScheme is one that no real transport sends anywhere.
const probeScheme = "ragtest"

type probeKey struct{}

// probe sends a request through client, for the recorder behind it to answer.
func probe(client openai.HTTPDoer, atOpenAI bool) string {
	var found *Choice
	ctx := context.WithValue(context.Background(), probeKey{}, &found)
	req, _ := http.NewRequestWithContext(ctx, http.MethodGet, probeScheme+":default-model", http.NoBody) // the URL is valid
	if resp, err := client.Do(req); err == nil {
		resp.Body.Close()
	}
	if found == nil {
		return ""
	}
	return found.model(atOpenAI)
}

// AnswerProbe reports whether req only asks which test it has reached, and if
// so tells it. The recorder should then reply without sending it on.
func (c *Choice) AnswerProbe(req *http.Request) bool {
	found, ok := req.Context().Value(probeKey{}).(**Choice)
	if ok {
		*found = c
	}
	return ok
}
