package evaltest

import (
	"context"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	openai "github.com/sashabaranov/go-openai"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/base/gotest"
	"github.com/ragtest/ragtest/internal/dev/fakeapi"
)

func TestPruningKeepsWhatIsStillNeeded(t *testing.T) {
	if why := gotest.Incomplete(t); why != "" {
		t.Skip(why)
	}
	bot := func(t *testing.T, f func(*clientT)) { runClientT(t, "TestBot", f) }
	// Each case needs the recordings a and b. Only one that is complete may remove c.
	for name, c := range map[string]struct {
		run  func(*testing.T)
		left int
	}{
		"a second run of the test has cached a reply": {func(t *testing.T) {
			bot(t, func(t *clientT) { mustChat(t, "a", "b") })
			bot(t, func(t *clientT) { mustChat(t, "a") })
		}, 2},
		"a second run of the test asks for more": {func(t *testing.T) {
			bot(t, func(t *clientT) { mustChat(t, "a") })
			bot(t, func(t *clientT) { mustChat(t, "b") })
		}, 2},
		"the first run failed": {func(t *testing.T) {
			bot(t, func(t *clientT) { OpenAI(t); t.failed = true })
			bot(t, func(t *clientT) { mustChat(t, "a") })
		}, 3},
		"the second run failed": {func(t *testing.T) {
			bot(t, func(t *clientT) { mustChat(t, "a") })
			bot(t, func(t *clientT) { OpenAI(t); t.failed = true })
		}, 3},
		"a client outlives its test": {func(t *testing.T) {
			var kept openai.ClientConfig
			bot(t, func(t *clientT) { kept = OpenAI(t); mustChat(t, "a") })
			require.NoError(t, chatWith(t, kept, "b"))
		}, 2},
		"a cleanup that runs last makes a call": {func(t *testing.T) {
			bot(t, func(t *clientT) {
				var config openai.ClientConfig
				t.Cleanup(func() { require.NoError(t, chatWith(t, config, "b")) })
				config = OpenAI(t)
				mustChat(t, "a")
			})
		}, 2},
		"the folder is also reached through a link": {func(t *testing.T) {
			here, err := os.Getwd()
			require.NoError(t, err)
			link := filepath.Join(t.TempDir(), "link")
			if err := os.Symlink(here, link); err != nil {
				t.Skip(err)
			}
			bot(t, func(t *clientT) { mustChat(t, "a"); t.Chdir(link); mustChat(t, "b") })
		}, 2},
		"a question of Evaluate errored before its call": {func(t *testing.T) {
			bot(t, func(t *clientT) {
				mustChat(t, "a")
				_, err := Suite{Pairs: []golden.Pair{{Question: "b"}}}.Evaluate(t.Context(),
					SystemFunc(func(context.Context, string) (string, []string, error) { return "", nil, errors.New("down") }))
				require.NoError(t, err)
			})
		}, 3},
		"the provider was down for an earlier step": {func(t *testing.T) {
			bot(t, func(t *clientT) { mustChat(t, "a"); require.Error(t, chatWith(t, OpenAI(t), "down")) })
		}, 3},
	} {
		t.Run(name, func(t *testing.T) {
			p := &fakeapi.Provider{Script: func(w http.ResponseWriter, c fakeapi.Call) {
				if strings.Contains(c.Text, "down") {
					fakeapi.Send(w, http.StatusInternalServerError, "{}", "X-Should-Retry", "false")
				}
			}}
			serveModels(t, p)
			bot(t, func(t *clientT) { mustChat(t, "a", "b", "c") })
			t.Setenv("RAGTEST_MODE", "prune")
			c.run(t)
			assert.Len(t, recordedFiles(t, "TestBot"), c.left)
			for _, call := range p.Calls()[3:] {
				assert.Contains(t, call.Text, "down", "a recorded request was paid for again")
			}

			t.Setenv("RAGTEST_MODE", "replay")
			bot(t, func(t *clientT) {
				// With require, the session would stay open and keep later cases from pruning.
				assert.NoError(t, errors.Join(chatWith(t, OpenAI(t), "a"), chatWith(t, OpenAI(t), "b")))
			})
		})
	}
}
