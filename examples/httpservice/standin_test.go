package httpservice_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/ragtest/ragtest/evaltest/rag"
	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/strategies"
)

// startStandIn serves a small RAG system in the place of yours, so that the
// example runs anywhere. It returns the URL.
func startStandIn(t *testing.T) string {
	t.Helper()
	pipeline := &rag.Pipeline{Docs: golden.Docs(t, "testdata/helpdesk"), Chunker: strategies.Recursive{Size: 60}, TopK: 2}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request struct{ Question string }
		if err := json.NewDecoder(r.Body).Decode(&request); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		answer, err := pipeline.Answer(r.Context(), rag.Query{Text: request.Question})
		if err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
		reply := struct {
			Answer  string   `json:"answer"`
			Sources []string `json:"sources"`
		}{Answer: answer.Text}
		for _, chunk := range answer.Contexts {
			reply.Sources = append(reply.Sources, chunk.Text)
		}
		if err := json.NewEncoder(w).Encode(reply); err != nil {
			t.Errorf("writing the reply: %v", err)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL
}
