package transport_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/internal/base/gotest"
	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/dev/fakeapi"
)

func TestAMissSaysWhatChanged(t *testing.T) {
	prompt := func(n int, answer string) string {
		return question(fmt.Sprintf("%s\nQuestion: where is gate %d?\nAnswer: %s", strings.Repeat("Grade it fairly. ", 20), n, answer))
	}
	r := newRig(t, &fakeapi.Provider{})
	miss := func(body string) error { return r.post(keyless+"/chat/completions", body).err }
	assert.ErrorContains(t, miss(prompt(0, "")), "Nothing of its kind is recorded")
	for n := range 100 {
		r.ok(r.post(chatURL, prompt(n, "by the café")))
	}

	for want, err := range map[string]error{
		`gate 87?\nAnswer: by the café" and is now "…s gate 87?\nAnswer: by the cafè"`: miss(prompt(87, "by the cafè")),
		`field model was "gpt-4o-mini" and is now "gpt-6-luna"`:                        miss(strings.Replace(prompt(93, "by the café"), "gpt-4o-mini", "gpt-6-luna", 1)),
		`field seed is new: "7"`:                      miss(strings.Replace(prompt(5, "by the café"), "{", `{"seed":7,`, 1)),
		`field max_tokens is gone: it was "100"`:      miss(strings.Replace(prompt(5, "by the café"), `"max_tokens":100,`, "", 1)),
		`field attempt number was "0" and is now "2"`: r.do(modelcall.WithAttempt(r.ctx, 2), http.MethodPost, keyless+"/chat/completions", prompt(70, "by the café")).err,
		`\n::error::##\[x]`:                           miss(prompt(3, "\n::error::##[x]")),
	} {
		require.ErrorIs(t, err, modelcall.ErrMiss)
		assert.ErrorContains(t, err, want)
		assert.Equal(t, 1, strings.Count(err.Error(), "  field "), "the nearest differs in one field: %v", err)
		assert.ErrorContains(t, err, "set OPENAI_API_KEY or OPENAI_BASE_URL, run "+gotest.Command("TestBot"))
		assert.ErrorContains(t, err, "evaltest.Answers")
	}
}
