package transport_test

import (
	"context"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/dev/fakeapi"
)

func TestReplayNeedsNoEndpoint(t *testing.T) {
	first := newRig(t, &fakeapi.Provider{})
	first.header.Set("Authorization", "Bearer "+apiKey)
	recorded := first.ok(first.post("https://gateway.test/team/v1/chat/completions?api-version=1", question("<a> é")))
	assert.Equal(t, 1, first.meter.Read().Usage.Calls)
	file := first.read(first.files()[0])
	assert.Contains(t, file, "<a> é", "the file is for people to read")
	for _, private := range []string{"gateway", "team", "api-version", apiKey} {
		assert.NotContains(t, file, private)
	}

	first.rewrite(first.files()[0], func(s string) string { return "\ufeff" + strings.ReplaceAll(s, "\n", "\r\n") })
	second := first.rerun(&fakeapi.Provider{})
	assert.Equal(t, recorded, second.ok(second.post(keyless+"/chat/completions", question("<a> é"))))
	assert.Zero(t, second.calls())
	assert.Equal(t, modelcall.Reading{Usage: modelcall.Usage{Replayed: 1}, Models: []string{"gpt-4o-mini"}}, second.meter.Read())
}

func TestWhatTheKeyHolds(t *testing.T) {
	const body = `{"model":"m","temperature":0,"text":"<é>","schema":{"properties":{"b":{"x":1,"y":2},"a":{}}}}`
	bg := context.Background()
	for name, c := range map[string]struct {
		ctx       context.Context
		url, body string
		same      bool
	}{
		"another SDK's spelling":       {bg, chatURL, `{"schema": {"properties": {"b": {"y":2,"x":1}, "a": {}}}, "text":"\u003c\u00e9>", "temperature":0.0, "model":"m"}`, true},
		"a fallback":                   {modelcall.WithOriginal(bg, []byte(body)), chatURL, `{"model":"m"}`, true},
		"a deployment named for model": {bg, "https://r.test/openai/deployments/m/chat/completions", body, true},
		"another deployment":           {bg, "https://r.test/openai/deployments/d/chat/completions", body, false},
		"another model":                {bg, chatURL, strings.Replace(body, `"m"`, `"n"`, 1), false},
		"another attempt":              {modelcall.WithAttempt(bg, 1), chatURL, body, false},
		"another operation":            {bg, base + "/responses", body, false},
		"another order of properties":  {bg, chatURL, strings.Replace(body, `"b":{"x":1,"y":2},"a":{}`, `"a":{},"b":{"x":1,"y":2}`, 1), false},
		"not JSON":                     {bg, chatURL, "\xff{", false},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, &fakeapi.Provider{})
			first := r.ok(r.post(chatURL, body))
			second := r.ok(r.do(c.ctx, http.MethodPost, c.url, c.body))
			assert.Equal(t, c.same, first == second)
			assert.Equal(t, second, r.ok(r.do(c.ctx, http.MethodPost, c.url, c.body)))
		})
	}
}

func TestWhenItAsks(t *testing.T) {
	for _, c := range []struct {
		mode, url, header, value string
		asks                     bool
	}{
		{"", keyless + "/chat/completions", "", "", false},
		{"", keyless + "/chat/completions", "Authorization", "Bearer ", false},
		{"", "https://API.openai.com:443/v1/responses", "", "", false},
		{"", "https://api.anthropic.com/v1/messages", "X-Api-Key", "", false},
		{"", "/openai/deployments/d/chat/completions", "Api-Key", "", false},
		{"", keyless + "/chat/completions", "Authorization", "Bearer k", true},
		{"", keyless + "/chat/completions?key=k", "", "", true},
		{"", "https://api.anthropic.com/v1/messages", "X-Api-Key", "k", true},
		{"", chatURL, "", "", true},
		{"prune", chatURL, "", "", true},
		{"replay", chatURL, "Authorization", "Bearer k", false},
		{"refresh", keyless + "/chat/completions", "", "", false},
	} {
		t.Setenv("RAGTEST_MODE", c.mode)
		r := newRig(t, &fakeapi.Provider{})
		if c.header != "" {
			r.header.Set(c.header, c.value)
		}
		a := r.post(c.url, question("q"))
		if c.asks {
			assert.NoError(t, a.err, c)
		} else {
			assert.ErrorIs(t, a.err, modelcall.ErrMiss, c)
			assert.ErrorIs(t, r.meter.Read().Blocked, modelcall.ErrMiss, c)
			assert.Zero(t, r.calls(), c)
		}
	}
}

func TestOtherRequestsPassThrough(t *testing.T) {
	t.Setenv("RAGTEST_MODE", "replay")
	r := newRig(t, fakeapi.Always(http.StatusServiceUnavailable, "down"))
	for _, c := range [][2]string{{"GET", "/responses"}, {"POST", "/search"}, {"POST", "/threads/t1/messages"}, {"POST", "/messages/count_tokens"}} {
		assert.Equal(t, "down", r.do(r.ctx, c[0], base+c[1], "{}").body)
	}
	assert.Equal(t, 4, r.calls())
	assert.Empty(t, r.files())
	assert.Equal(t, modelcall.Reading{Usage: modelcall.Usage{OtherRequests: 4}}, r.meter.Read())
}

func TestRefreshAsksOncePerKey(t *testing.T) {
	first := newRig(t, fakeapi.Always(200, fakeapi.Chat("old-model", "old")))
	first.ok(first.ask("q"))

	t.Setenv("RAGTEST_MODE", "refresh")
	assert.ErrorContains(t, first.rerun(&fakeapi.Provider{}).post(keyless+"/chat/completions", question("q")).err, "refresh needs an endpoint")
	failing := first.rerun(fakeapi.Always(400, "{}"))
	assert.Equal(t, 400, failing.ask("q").status)
	assert.Contains(t, first.read(first.files()[0]), "old-model", "a failed refresh loses nothing")

	second := first.rerun(&fakeapi.Provider{})
	assert.Equal(t, second.ok(second.ask("q")), second.ok(second.ask("q")))
	assert.Equal(t, 1, second.calls())
	assert.Contains(t, second.read(second.files()[0]), "reply 1")
	assert.Contains(t, second.warnings(), `both "gpt-4o-mini" and "old-model"`)
}

func TestModelChangeIsWarnedOf(t *testing.T) {
	first := newRig(t, fakeapi.Always(200, fakeapi.Chat("qwen", "a")))
	first.allOK(first.askAll("q", 2))
	first.ok(first.post(chatURL, `{"model":"other"}`))
	assert.Empty(t, first.warnings())
	assert.Equal(t, []string{"qwen"}, first.meter.Read().Models)

	second := first.rerun(fakeapi.Always(200, fakeapi.Chat("llama", "a")))
	second.ok(second.ask("nothing replays"))
	assert.Contains(t, second.warnings(), `both "llama" and "qwen"`)

	mixed := first.rerun(&fakeapi.Provider{})
	mixed.ok(mixed.ask("q0"))
	mixed.ok(mixed.ask("nothing replays"))
	assert.Contains(t, mixed.warnings(), `both "llama" and "qwen"`)
}

func TestDamagedFiles(t *testing.T) {
	replace := func(old, with string) func(string) string {
		return func(s string) string { return strings.Replace(s, old, with, 1) }
	}
	for name, damage := range map[string]func(string) string{
		"empty":            func(string) string { return "" },
		"null":             func(string) string { return "null" },
		"cut short":        func(s string) string { return s[:len(s)/2] },
		"a merge conflict": func(s string) string { return "<<<<<<< ours\n" + s },
		"another request":  replace(`"key": "`, `"key": "0`),
		"no key":           replace(`"key"`, `"kay"`),
		"no reply":         replace(`"reply"`, `"replied"`),
		"no choices":       replace(`"choices"`, `"chosen"`),
		"no operation":     func(s string) string { return replace(`"operation"`, `"op"`)(replace(`"choices"`, `"chosen"`)(s)) },
	} {
		t.Run(name, func(t *testing.T) {
			first := newRig(t, &fakeapi.Provider{})
			want := first.ok(first.ask("q"))
			path := first.files()[0]
			first.rewrite(path, damage)

			offline := first.rerun(&fakeapi.Provider{})
			err := offline.post(keyless+"/chat/completions", question("q")).err
			assert.ErrorIs(t, err, modelcall.ErrMiss)
			assert.ErrorContains(t, err, filepath.Base(path)+" is damaged")
			assert.ErrorIs(t, offline.post(keyless+"/chat/completions", question("a neighbour")).err, modelcall.ErrMiss)

			online := first.rerun(&fakeapi.Provider{})
			online.ok(online.ask("q"))
			assert.Contains(t, online.warnings(), filepath.Base(path))
			assert.Equal(t, want, offline.ok(offline.post(keyless+"/chat/completions", question("q"))))
		})
	}
}

func TestAJudgeThatFailsOnAReplayNamesTheFile(t *testing.T) {
	r := newRig(t, &fakeapi.Provider{})
	r.ok(r.ask("q"))
	for _, keep := range []bool{true, false} {
		ctx, hold := modelcall.WithHold(r.ctx)
		r.ok(r.askUnder(ctx, "q"))
		require.NoError(t, hold.Settle(keep))
		assert.Equal(t, !keep, strings.Contains(r.warnings(), filepath.Base(r.files()[0])))
	}
}

func TestANewerFormatIsRefusedAndKept(t *testing.T) {
	first := newRig(t, &fakeapi.Provider{})
	first.ok(first.ask("q"))
	const newer = `{"version": 2, "key": ["another", "shape"]}`
	first.rewrite(first.files()[0], func(string) string { return newer })
	for _, mode := range []string{"auto", "refresh", "replay"} {
		t.Setenv("RAGTEST_MODE", mode)
		r := first.rerun(&fakeapi.Provider{})
		_, err := r.folder.Prune()
		require.NoError(t, err)
		assert.ErrorContains(t, r.ask("q").err, "version 2, and this one reads version 1; upgrade ragtest")
		assert.Zero(t, r.calls())
		assert.Equal(t, newer, r.read(r.files()[0]))
	}
}

func TestARecordingThatCannotBeSavedStopsTheRun(t *testing.T) {
	r := newRig(t, &fakeapi.Provider{})
	require.NoError(t, os.WriteFile(filepath.Join(r.root, "testdata"), nil, 0o644))
	ctx, hold := modelcall.WithHold(r.ctx)
	r.ok(r.askUnder(ctx, "q"))
	assert.ErrorContains(t, hold.Settle(true), "cannot save a recording in "+r.folder.String())
	assert.ErrorIs(t, r.meter.Read().Blocked, modelcall.ErrFatal)
	assert.ErrorIs(t, r.ask("q").err, modelcall.ErrFatal)
	assert.Empty(t, r.warnings())
}

func TestPruneRemovesOnlyItsOwnUnusedRecordings(t *testing.T) {
	first := newRig(t, &fakeapi.Provider{})
	first.allOK(first.askAll("q", 4))
	for _, path := range first.files() {
		if strings.Contains(first.read(path), `"q1"`) { // as if a file system had folded two names together
			first.rewrite(path, func(s string) string { return strings.Replace(s, "TestBot", "TestBOT", 1) })
		}
	}
	notes := filepath.Join(filepath.Dir(first.files()[0]), "chat-notes.json")
	require.NoError(t, os.WriteFile(notes, nil, 0o644))

	second := first.rerun(&fakeapi.Provider{})
	second.ok(second.ask("q0"))
	removed, err := second.folder.Prune()
	require.NoError(t, err)
	assert.Equal(t, 2, removed)
	assert.FileExists(t, notes)
	second.allOK(second.askAll("q", 2))
	assert.Zero(t, second.calls())
}

func TestWhichRepliesAreRecorded(t *testing.T) {
	const delta = `data: {"model":"m","choices":[{"delta":{"content":"Hi"}}]}` + "\r\n\r\n"
	const begun = "event: message_start\n" + `data: {"type":"message_start","message":{"model":"m","usage":{"input_tokens":3}}}` + "\n\n"
	const created = `data: {"type":"response.created","response":{"status":"in_progress","error":null}}` + "\n\n"
	for name, c := range map[string]struct {
		op, body string
		recorded bool
	}{
		"a tool call":              {"chat/completions", `{"choices":[{"message":{"content":null,"refusal":null,"tool_calls":[{"id":"1"}]}}]}`, true},
		"an answer at its limit":   {"chat/completions", `{"choices":[{"message":{"content":"The"},"finish_reason":"length"}]}`, true},
		"a response":               {"responses", `{"status":"completed","error":null,"text":{},"output":[{"content":[{"type":"output_text"}]}]}`, true},
		"a message":                {"messages", `{"type":"message","content":[{"type":"text","text":"Hi"}],"stop_reason":"end_turn"}`, true},
		"a chat stream":            {"chat/completions", ": ping\n\n" + delta + "data: [DONE]\n\n", true},
		"a message stream":         {"messages", begun + `data: {"type":"message_stop"}` + "\n\n", true},
		"a response stream":        {"responses", created + `data: {"type":"response.completed","response":{"status":"completed"}}` + "\n\n", true},
		"an error in a 200":        {"chat/completions", `{"error":{"message":"no"}}`, false},
		"an error in a choice":     {"chat/completions", `{"choices":[{"message":{"content":"a"},"finish_reason":"error"}]}`, false},
		"an error in a list":       {"messages", `[{"error":{"code":400}}]`, false},
		"an error in a stream":     {"chat/completions", delta + `data: {"error":{"message":"no"}}` + "\n\ndata: [DONE]\n\n", false},
		"a failed response":        {"responses", `{"status":"failed"}`, false},
		"a queued response":        {"responses", `{"status":"queued"}`, false},
		"a refusal":                {"chat/completions", `{"choices":[{"message":{"refusal":"no"},"finish_reason":"stop"}]}`, false},
		"a refused response":       {"responses", `{"status":"completed","output":[{"content":[{"type":"refusal"}]}]}`, false},
		"a refused message":        {"messages", `{"type":"message","stop_reason":"refusal"}`, false},
		"filtered content":         {"chat/completions", `{"choices":[{"message":{},"finish_reason":"content_filter"}]}`, false},
		"all spent on reasoning":   {"chat/completions", `{"choices":[{"message":{"content":""},"finish_reason":"length"}]}`, false},
		"no choices":               {"chat/completions", `{"model":"m","choices":[]}`, false},
		"an empty object":          {"messages", `{}`, false},
		"a web page":               {"chat/completions", `<html>Sign in</html>`, false},
		"half a reply":             {"chat/completions", `{"choices":[{"mess`, false},
		"half a chat stream":       {"chat/completions", delta, false},
		"half a message stream":    {"messages", begun, false},
		"half a response stream":   {"responses", created, false},
		"a stream with a bad hole": {"chat/completions", delta + "data: {\"cho\n\ndata: [DONE]\n\n", false},
	} {
		bubble(t, name, func(t *testing.T) {
			r := newRig(t, fakeapi.Always(200, c.body))
			assert.Equal(t, c.body, r.ok(r.post(base+"/"+c.op, question("q"))))
			replay := r.rerun(&fakeapi.Provider{}).post(keyless+"/"+c.op, question("q"))
			if !c.recorded {
				assert.Empty(t, r.files())
				return
			}
			assert.Equal(t, c.body, r.ok(replay))
			assert.Equal(t, strings.Contains(name, "stream"), replay.header.Get("Content-Type") == "text/event-stream")
		})
	}
}

func TestAnUnrecordedAnswerIsWarnedOf(t *testing.T) {
	r := newRig(t, fakeapi.Always(200, `{"choices":[{"message":{"refusal":"no"}}]}`))
	r.ok(r.ask("q"))
	assert.Contains(t, r.warnings(), "is a refusal, so it was not recorded")
}

func TestOfficialSDKsAreToldNotToRetryAMiss(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, &fakeapi.Provider{})
		r.header.Set("X-Stainless-Retry-Count", "0")
		a := r.post(keyless+"/chat/completions", question("q"))
		assert.Equal(t, http.StatusFailedDependency, a.status)
		assert.Equal(t, "false", a.header.Get("X-Should-Retry"))
		assert.ErrorIs(t, a.err, modelcall.ErrMiss)
	})
}
