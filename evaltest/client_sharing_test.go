package evaltest

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/evaltest/rag"
	"github.com/ragtest/ragtest/internal/dev/fakeapi"
	"github.com/ragtest/ragtest/strategies"
)

func TestTestsShareOnlyTheRepliesOfOneServer(t *testing.T) {
	p := &fakeapi.Provider{}
	serveModels(t, p)
	for _, test := range []string{"TestA", "TestB"} {
		runClientT(t, test, func(t *clientT) { mustChat(t, "q") })
		assert.Len(t, recordedFiles(t, test), 1)
	}
	if runtime.GOOS == "linux" { // elsewhere a test's server is not known from another on its port
		assert.Len(t, p.Calls(), 1)
	}

	address := "127.0.0.1:0"
	for i := range 2 {
		own := &fakeapi.Provider{}
		listener, err := net.Listen("tcp", address)
		require.NoError(t, err)
		address = listener.Addr().String() // a system may give the next server the same port
		server := &httptest.Server{Listener: listener, Config: &http.Server{Handler: own}}
		server.Start()
		t.Setenv("OPENAI_BASE_URL", server.URL+"/v1")
		runClientT(t, fmt.Sprint("TestOwn", i), func(t *clientT) { mustChat(t, "q") })
		server.Close()
		assert.Len(t, own.Calls(), 1)
	}
}

// answerAndJudge returns the errors of an answerer and a judge that are given contexts.
func answerAndJudge(t testing.TB, answer string, contexts ...string) [2]error {
	config := OpenAI(t)
	var chunks []strategies.Chunk
	for _, text := range contexts {
		chunks = append(chunks, strategies.Chunk{Text: text})
	}
	_, answerErr := rag.LLM{API: config}.Generate(t.Context(), rag.Query{Text: "When?"}, chunks)
	_, judgeErr := judge.LLM{API: config}.Judge(t.Context(), judge.Sample{Question: "When?", Expected: "At noon.", Generated: answer, Contexts: contexts})
	return [2]error{answerErr, judgeErr}
}

func serveVerdicts(t *testing.T) string {
	const verdict = `{"reasoning":"Fine.","context_relevance":9,"answer_similarity":9,"faithfulness":9,"hallucination":false}`
	return serveModels(t, fakeapi.Always(http.StatusOK, fakeapi.Chat("gpt-4o-mini", verdict)))
}

func TestAMissSaysThatContextsWereReordered(t *testing.T) {
	const a, b, c, hint = "The ferry leaves at noon.", "Dogs ride free.", "It takes an hour. Bring a coat.", "another order"
	serveVerdicts(t)
	runClientT(t, "TestBot", func(t *clientT) {
		assert.Zero(t, answerAndJudge(t, "Noon.", a, b, c))
		assert.Zero(t, answerAndJudge(t, "Noon.", c, a, b, "No smoking.")) // the nearest to c, a, b
	})
	t.Setenv("RAGTEST_MODE", "replay")
	runClientT(t, "TestBot", func(t *clientT) {
		for _, err := range answerAndJudge(t, "Noon.", c, a, b) {
			assert.ErrorIs(t, err, ErrNoRecording)
			assert.ErrorContains(t, err, hint)
		}
		assert.NotContains(t, answerAndJudge(t, "Dusk.", c, a, b)[1].Error(), hint)
		for _, contexts := range [][]string{{c, a, "Cats ride free."}, {b, a}} {
			for _, err := range answerAndJudge(t, "Noon.", contexts...) {
				require.ErrorIs(t, err, ErrNoRecording)
				assert.NotContains(t, err.Error(), hint)
			}
		}
	})
}

func TestRecordingsFromAzuresPortalURLReplayWithNothing(t *testing.T) {
	t.Setenv("OPENAI_BASE_URL", serveVerdicts(t)+"/openai/deployments/prod/chat/completions?api-version=2024-10-21")
	for range 2 {
		runClientT(t, "TestBot", func(t *clientT) { assert.Zero(t, answerAndJudge(t, "Noon.", "The ferry leaves at noon.")) })
		assert.Len(t, recordedFiles(t, "TestBot"), 2)
		t.Setenv("OPENAI_BASE_URL", "")
		t.Setenv("RAGTEST_MODE", "prune")
	}
}
