package evaltest_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/golden"
)

func TestARecorderReplaysAGatewayButNotTheBot(t *testing.T) {
	t.Chdir(t.TempDir())
	asked := map[string]int{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		asked[r.URL.Path]++
		fmt.Fprint(w, `{"answer":"At noon."}`)
	}))
	defer server.Close()

	client := evaltest.Recorder{Paths: []string{"/llm/generate"}}.Client(t)
	bot := evaltest.SystemFunc(func(ctx context.Context, question string) (answer string, _ []string, _ error) {
		for _, path := range []string{"/llm/generate", "/api/chat"} {
			req, _ := http.NewRequestWithContext(ctx, http.MethodPost, server.URL+path, strings.NewReader(fmt.Sprintf(`{"question":%q}`, question)))
			resp, err := client.Do(req)
			if err != nil {
				return "", nil, err
			}
			body, _ := io.ReadAll(resp.Body)
			resp.Body.Close()
			answer += string(body)
		}
		return answer, nil, nil
	})
	suite := evaltest.Suite{Pairs: []golden.Pair{{Question: "When?", MustContain: []string{"noon"}}}}
	for _, want := range []evaltest.Usage{{Calls: 1, Unpriced: 1, OtherRequests: 1}, {Replayed: 1, OtherRequests: 1}} {
		result, err := suite.Evaluate(t.Context(), bot)
		require.NoError(t, err)
		require.NoError(t, result.Questions[0].Err)
		assert.Equal(t, want, result.Usage)
		t.Setenv("RAGTEST_MODE", "replay")
	}
	assert.Equal(t, map[string]int{"/llm/generate": 1, "/api/chat": 2}, asked)
}
