package transport_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/dev/fakeapi"
)

func TestAnyProvidersShapeIsRecordedAtAnyPath(t *testing.T) {
	stream := func(events ...string) string { return "data: " + strings.Join(events, "\n\ndata: ") + "\n\n" }
	const usage = `"model":"m","usage":{"input_tokens":7,"output_tokens":3}`
	for name, body := range map[string]string{
		"a chat stream with no [DONE]": stream(`{"choices":[{"delta":{"content":"hi"},"finish_reason":"stop"}],` + usage + `}`),
		"a Responses stream":           stream(`{"type":"response.completed","response":{` + usage + `}}`),
		"a Messages stream":            stream(`{"type":"message_start","message":{`+usage+`}}`, `{"type":"message_stop"}`),
		"an object called error":       `{"object":"error",` + usage + `}`,
		"a status that a stop follows": `{"status":"error","stop_reason":"end_turn",` + usage + `}`,
	} {
		for _, path := range []string{"/messages", "/responses"} {
			t.Run(name+" at "+path, func(t *testing.T) {
				r := newRig(t, fakeapi.Always(200, body))
				r.ok(r.post(base+path, question("q")))
				assert.Equal(t, modelcall.Usage{Calls: 1, Unpriced: 1, InputTokens: 7, OutputTokens: 3}, r.meter.Read().Usage)
				assert.Equal(t, []string{"m"}, r.meter.Read().Models)

				later := r.rerun(&fakeapi.Provider{})
				assert.Equal(t, body, later.ok(later.post(keyless+path, question("q"))))
			})
		}
	}
}

func TestAnyProvidersTokenLimitBoundsACallAtAnyPath(t *testing.T) {
	t.Setenv("RAGTEST_BUDGET", "0.001") // too little for a call with no limit
	r := newRig(t, &fakeapi.Provider{})
	r.ok(r.post(base+"/messages", `{"model":"gpt-4o-mini","max_completion_tokens":10}`))
}
