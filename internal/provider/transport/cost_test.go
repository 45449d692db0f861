package transport_test

import (
	"context"
	"fmt"
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/dev/fakeapi"
)

func chatUsing(model, usage string) string {
	return fmt.Sprintf(`{"model":%q,"choices":[{"message":{"content":"a"}}],"usage":%s}`, model, usage)
}

func TestPrices(t *testing.T) {
	const million = `{"prompt_tokens":1000000,"completion_tokens":1000000}`
	const unknown = -1
	for name, c := range map[string]struct {
		asked, reported, usage, prices string
		usd                            float64
	}{
		"a dated name":       {"gpt-4o-mini", "gpt-4o-mini-2024-07-18", million, "", 0.75},
		"a router's name":    {"openai/gpt-6-luna", "", million, "", 0.60},
		"a deployment":       {"prod", "gpt-4o-mini", million, "", 0.75},
		"cached input":       {"gpt-4o-mini", "", `{"prompt_tokens":3000000,"prompt_tokens_details":{"cached_tokens":2000000}}`, "", 0.30},
		"cache writes":       {"gpt-6-luna", "", `{"input_tokens":2000000,"input_tokens_details":{"cache_write_tokens":1000000}}`, "", 0.225},
		"Anthropic's cache":  {"claude-haiku-4-5-20251001", "", `{"input_tokens":1000000,"cache_read_input_tokens":1000000,"output_tokens":1000000}`, "", 6.10},
		"an hour's cache":    {"claude-haiku-4-5", "", `{"cache_creation_input_tokens":3000000,"cache_creation":{"ephemeral_1h_input_tokens":1000000}}`, "", 4.50},
		"sol's cache writes": {"gpt-6.1-sol", "", `{"input_tokens":1000000,"input_tokens_details":{"cache_write_tokens":1000000}}`, "", 2.50},
		"hidden reasoning":   {"gemini-2.5-flash", "", `{"prompt_tokens":1000000,"completion_tokens":5,"total_tokens":2000000}`, "", 2.80},
		"the user's price":   {"gpt-4o-mini", "", million, "x=9/9, GPT-4o-mini=1/0.5/2", 3},
		"a free local model": {"gpt-4o-mini", "qwen:7b", "null", "qwen:7b=0/0", 0},
		"an unlisted model":  {"gpt-4o-mini-audio", "", million, "", unknown},
		"another answers":    {"gpt-4o-mini", "qwen", million, "", unknown},
		"no usage":           {"gpt-4o-mini", "", "null", "", unknown},
	} {
		t.Run(name, func(t *testing.T) {
			t.Setenv("RAGTEST_PRICES", c.prices)
			r := newRig(t, fakeapi.Always(200, chatUsing(c.reported, c.usage)))
			r.ok(r.post(chatURL, fmt.Sprintf(`{"model":%q}`, c.asked)))
			usage := r.meter.Read().Usage
			assert.InDelta(t, max(c.usd, 0), usage.CostUSD, 1e-9)
			assert.Equal(t, c.usd == unknown, usage.Unpriced == 1)
		})
	}
}

func TestBudget(t *testing.T) {
	t.Setenv("RAGTEST_PRICES", "gpt-4o-mini=1000/1000") // a tenth of a cent for any token
	billing := func(usage string) *fakeapi.Provider {
		return &fakeapi.Provider{Script: func(w http.ResponseWriter, c fakeapi.Call) {
			c.Sleep(time.Second)
			fakeapi.Send(w, 200, chatUsing("gpt-4o-mini", usage))
		}}
	}
	// Each question is 84 or 85 bytes long and allows 100 tokens, so about $0.185 is set aside for it.
	for name, c := range map[string]struct {
		budget, usage string
		calls         int
	}{
		"is spent nearly to the end, with calls in flight": {"2", `{"prompt_tokens":20,"completion_tokens":30}`, 37},
		"holds when a call costs more than it could seem":  {"2", `{"prompt_tokens":600,"completion_tokens":0}`, 3},
		"takes the worst for a reply with no usage":        {"2", `null`, 10},
		"of nothing allows nothing":                        {"0", `null`, 0},
	} {
		bubble(t, name, func(t *testing.T) {
			t.Setenv("RAGTEST_BUDGET", c.budget)
			r := newRig(t, billing(c.usage))
			r.askAll("q", 64)
			assert.Equal(t, c.calls, r.calls())
			assert.Len(t, r.files(), c.calls)
			assert.LessOrEqual(t, r.meter.Read().Usage.CostUSD, 2.0)
			require.ErrorIs(t, r.meter.Read().Blocked, modelcall.ErrBudget)
			assert.ErrorContains(t, r.meter.Read().Blocked, "RAGTEST_BUDGET is $"+c.budget)
		})
	}

	bubble(t, "is not waited for past a call's deadline", func(t *testing.T) {
		t.Setenv("RAGTEST_BUDGET", "1")
		r, start := newRig(t, &fakeapi.Provider{Delay: time.Minute}), time.Now()
		first := make(chan answer)
		go func() { first <- r.ask("goes alone") }()
		synctest.Wait()
		ctx, cancel := context.WithTimeout(r.ctx, time.Second)
		defer cancel()
		assert.ErrorIs(t, r.askUnder(ctx, "waits").err, context.DeadlineExceeded)
		assert.Equal(t, time.Second, time.Since(start))
		r.ok(<-first)
		assert.Equal(t, 1, r.calls())
	})

	bubble(t, "that is ample keeps calls concurrent, and is not charged for errors", func(t *testing.T) {
		t.Setenv("RAGTEST_BUDGET", "$12")
		p := failFirst(100, 400, "{}")
		p.Delay = time.Second
		r := newRig(t, p)
		r.askAll("refused", 100)
		r.allOK(r.askAll("q", 64))
		assert.Equal(t, 63, p.Peak())
	})
}

func TestAnUnpricedModelUnderABudget(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, &fakeapi.Provider{})
		r.ok(r.post(chatURL, `{"model":"qwen","n":1}`))
		t.Setenv("RAGTEST_BUDGET", "0")
		r.ok(r.post(chatURL, `{"model":"qwen","n":1}`)) // a replay needs no price

		err := r.post(chatURL, `{"model":"qwen"}`).err
		assert.ErrorIs(t, err, modelcall.ErrBudget)
		assert.ErrorContains(t, err, "RAGTEST_PRICES='qwen=INPUT/OUTPUT'")
		assert.Equal(t, 1, r.calls())

		t.Setenv("RAGTEST_PRICES", "qwen=0/0")
		r.ok(r.post(chatURL, `{"model":"qwen"}`))
	})
}

func TestBadSettingsStopBeforeAnyCall(t *testing.T) {
	for _, c := range [][2]string{
		{"RAGTEST_MODE", "record"}, {"RAGTEST_TIMEOUT", "90"}, {"RAGTEST_TIMEOUT", "0s"},
		{"RAGTEST_BUDGET", "NaN"}, {"RAGTEST_BUDGET", "-1"}, {"RAGTEST_BUDGET", "Inf"}, {"RAGTEST_BUDGET", "0,50"},
		{"RAGTEST_PRICES", "m"}, {"RAGTEST_PRICES", "=1/2"}, {"RAGTEST_PRICES", "m=1/2/3/4"},
	} {
		t.Run(c[0], func(t *testing.T) {
			t.Setenv(c[0], c[1])
			r := newRig(t, &fakeapi.Provider{})
			err := r.ask("q").err
			assert.ErrorIs(t, err, modelcall.ErrFatal)
			assert.ErrorContains(t, err, c[0])
			assert.Zero(t, r.calls())
		})
	}
}
