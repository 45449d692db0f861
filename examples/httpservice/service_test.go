// Package httpservice shows how to gate a RAG system that is not written in Go:
// by calling it over HTTP, or by reading the answers that it saved.
//
//	go test -v ./examples/httpservice
package httpservice_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/golden"
)

func helpDeskSuite(t *testing.T) evaltest.Suite {
	t.Helper()
	return evaltest.Suite{
		Pairs:       golden.Pairs(t, "testdata/questions.csv"),
		Docs:        golden.Docs(t, "testdata/helpdesk"),
		Judge:       judge.Offline{},
		Concurrency: 8, // as many requests at once as the service can take
	}
}

func TestLiveService(t *testing.T) {
	suite := helpDeskSuite(t)
	url := startStandIn(t) // put your service's URL here
	result := suite.Run(t, ask(url))
	evaltest.Assert(t, result, evaltest.NoWarningSigns(), evaltest.AtLeast(evaltest.EvidenceRecall, 0.9))
}

func TestSavedAnswers(t *testing.T) {
	suite := helpDeskSuite(t)
	result := suite.Run(t, evaltest.Answers(t, "testdata/answers.jsonl"))
	evaltest.Assert(t, result, evaltest.NoWarningSigns())
}

func TestBrokenServiceFailsTheGate(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "the index is offline", http.StatusServiceUnavailable)
	}))
	defer server.Close()

	result, err := helpDeskSuite(t).Evaluate(t.Context(), ask(server.URL))
	require.NoError(t, err)
	require.ErrorContains(t, result.Check(t.Context(), evaltest.NoWarningSigns()), "the index is offline")
}

// ask posts {"question": …} to url and reads {"answer": …, "sources": […]}.
func ask(url string) evaltest.SystemFunc {
	// Not evaltest.HTTPClient: a replayed reply would hide a service that has broken.
	client := &http.Client{Timeout: time.Minute}
	return func(ctx context.Context, question string) (string, []string, error) {
		body, err := json.Marshal(map[string]string{"question": question})
		if err != nil {
			return "", nil, err
		}
		req, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(body))
		if err != nil {
			return "", nil, err
		}
		req.Header.Set("Content-Type", "application/json")
		resp, err := client.Do(req)
		if err != nil {
			return "", nil, err
		}
		defer resp.Body.Close()
		if resp.StatusCode != http.StatusOK {
			detail, _ := io.ReadAll(io.LimitReader(resp.Body, 200))
			return "", nil, fmt.Errorf("%s: %s", resp.Status, detail)
		}
		var reply struct {
			Answer  *string  `json:"answer"`
			Sources []string `json:"sources"`
		}
		if err := json.NewDecoder(resp.Body).Decode(&reply); err != nil {
			return "", nil, fmt.Errorf("reading the reply: %w", err)
		}
		if reply.Answer == nil {
			return "", nil, errors.New("the reply has no answer")
		}
		return *reply.Answer, reply.Sources, nil
	}
}
