package transport_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/dev/fakeapi"
)

func TestAStreamWithNoCountsIsEstimated(t *testing.T) {
	t.Setenv("RAGTEST_BUDGET", "0.011") // the worst case of one call is $0.0098
	piece := `{"choices":[{"delta":{"content":"` + strings.Repeat("word", 50) + `"}}]}`
	r := newRig(t, fakeapi.Always(200, events(piece, piece, `{"choices":[{"delta":{},"finish_reason":"stop"}]}`, "[DONE]")))
	for i := range 4 {
		r.ok(r.post(chatURL, fmt.Sprintf(`{"model":"gpt-4o-mini","stream":true,"seed":%d}`, i)))
	}
	usage := r.meter.Read().Usage
	assert.InDelta(t, (48*0.15+400*0.60)/1e6, usage.CostUSD, 1e-12)
	assert.Equal(t, modelcall.Usage{Calls: 4, InputTokens: 48, OutputTokens: 400, CostUSD: usage.CostUSD}, usage)
	assert.Contains(t, r.warnings(), "include_usage")

	r.ok(r.post(chatURL, `{"model":"gpt-4o-mini","stream":true}`))
	assert.ErrorIs(t, r.post(chatURL, `{"model":"gpt-4o-mini","stream":true,"seed":9}`).err, modelcall.ErrBudget, "the budget is charged a token for each byte")
}

func TestARankingIsPricedByTheSearch(t *testing.T) {
	const reply = `{"results":[{"index":0,"relevance_score":1}],"meta":{"billed_units":{"search_units":2}}}`
	rank := func(r *rig, documents int) error {
		return r.post(base+"/rerank", `{"model":"m","query":"q","documents":["a"`+strings.Repeat(`,"a"`, documents-1)+`]}`).err
	}
	t.Run("with a price for tokens", func(t *testing.T) {
		t.Setenv("RAGTEST_PRICES", "m=2/0")
		r := newRig(t, fakeapi.Always(200, reply))
		assert.NoError(t, rank(r, 1))
		assert.Equal(t, modelcall.Usage{Calls: 1, Unpriced: 1}, r.meter.Read().Usage)
		assert.Contains(t, r.warnings(), "m=DOLLARS/search")
	})
	t.Run("under a budget", func(t *testing.T) {
		t.Setenv("RAGTEST_PRICES", "m=$0.25/Search")
		t.Setenv("RAGTEST_BUDGET", "0.5")
		r := newRig(t, fakeapi.Always(200, reply))
		assert.ErrorIs(t, rank(r, 201), modelcall.ErrBudget)
		assert.NoError(t, rank(r, 200))
		assert.Equal(t, modelcall.Usage{Calls: 1, CostUSD: 0.5}, r.meter.Read().Usage)
	})
}

func TestACloudsNameForAModelHasItsPrice(t *testing.T) {
	const arn = "arn:aws:bedrock:eu-west-1:123456789012:application-inference-profile/abc"
	t.Setenv("RAGTEST_PRICES", arn+"=1/5, amazon.nova-lite-v1:0=1/5")
	const reply = `{"stopReason":"end_turn","usage":{"inputTokens":1000000,"outputTokens":1000000}}`
	for _, path := range []string{
		"/model/anthropic.claude-haiku-4-5-20251001-v1:0/converse", "/model/global.anthropic.claude-haiku-4-5-20251001-v1:0/converse",
		"/publishers/anthropic/models/claude-haiku-4-5@20251001:rawPredict", "/model/" + arn + "/converse", "/model/eu.amazon.nova-lite-v1:0/converse",
	} {
		r := newRig(t, fakeapi.Always(200, reply))
		r.ok(r.post(base+path, converseRequest))
		assert.InDelta(t, 6, r.meter.Read().Usage.CostUSD, 1e-9, path)
	}
}
