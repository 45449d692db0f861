// Package cost counts the tokens and dollars of model calls, and holds them
// to RAGTEST_BUDGET.
package cost

import (
	"errors"
	"net/http"
	"net/http/httptrace"
	"sync/atomic"

	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/base/settings"
	"github.com/ragtest/ragtest/internal/provider/api"
)

// assumedOutput stands in for the token limit of a request that gives none.
const assumedOutput = 16384

// Transport reports each try to the meter in its context.
type Transport struct {
	Next   http.RoundTripper
	Ledger *Ledger
}

// RoundTrip implements [http.RoundTripper].
func (t Transport) RoundTrip(req *http.Request) (*http.Response, error) {
	own, errPrices := settings.Prices()
	budget, limited, errBudget := settings.Budget()
	if err := errors.Join(errPrices, errBudget); err != nil {
		return nil, api.Errorf(modelcall.ErrFatal, "%w", err)
	}
	if limited {
		return t.within(budget, own, req)
	}
	resp, err := t.Next.RoundTrip(req)
	if err == nil {
		count(own, req, api.ReplyOf(resp))
	}
	return resp, err
}

// within sets aside the most that req could cost before it is sent.
func (t Transport) within(budget float64, own prices, req *http.Request) (*http.Response, error) {
	asked := api.Of(req)
	price, ok := priceOf(own, asked.Model, "")
	if !ok {
		return nil, api.Errorf(modelcall.ErrBudget, "RAGTEST_BUDGET is set, but model %q has no price in the list of %s; "+
			"give it in US dollars per million tokens, as RAGTEST_PRICES='%s=INPUT/OUTPUT' (0/0 for a local model)",
			asked.Model, listDate, asked.Model)
	}
	claim := claim{
		account:   account{req.URL.Host, asked.Model},
		usd:       worstCase(price, asked),
		unbounded: asked.MaxOutput == 0 && asked.Operation != api.Embeddings,
	}
	if err := t.Ledger.reserve(req.Context(), budget, &claim); err != nil {
		return nil, err
	}
	spent, answered := 0.0, false
	defer func() { t.Ledger.settle(claim, spent, answered) }()

	var sent atomic.Bool
	resp, err := t.Next.RoundTrip(req.WithContext(httptrace.WithClientTrace(req.Context(),
		&httptrace.ClientTrace{WroteHeaders: func() { sent.Store(true) }})))
	if err != nil {
		if sent.Load() && !modelcall.Stops(err) {
			spent = claim.usd // a call that broke off may be billed all the same
		}
		return nil, err
	}
	reply := api.ReplyOf(resp)
	usage := count(own, req, reply)
	switch answered = reply.Answered(); {
	case !answered:
	case usage.Unpriced == 0:
		spent = usage.CostUSD
	case reply.Tokens != api.Tokens{}:
		spent = dollars(price, reply.Tokens)
	default:
		spent = claim.usd
	}
	return resp, nil
}

// worstCase needs no tokenizer: a token is at least a byte long.
func worstCase(price settings.Price, asked api.Request) float64 {
	most := api.Tokens{Input: len(asked.Body), Output: asked.MaxOutput}
	if price.CacheWrite > price.Input {
		most.CacheWrite = most.Input
	}
	if most.Output == 0 && asked.Operation != api.Embeddings {
		most.Output = assumedOutput
	}
	return dollars(price, most)
}

func count(own prices, req *http.Request, reply api.Reply) modelcall.Usage {
	if !reply.Answered() {
		return modelcall.Usage{}
	}
	usage := modelcall.Usage{Calls: 1, InputTokens: reply.Tokens.Input, OutputTokens: reply.Tokens.Output}
	price, ok := priceOf(own, api.Of(req).Model, reply.Model)
	if free := (price == settings.Price{}); ok && (free || reply.Tokens != api.Tokens{}) {
		usage.CostUSD = dollars(price, reply.Tokens)
	} else {
		usage.Unpriced = 1
	}
	modelcall.MeterOf(req.Context()).Add(usage)
	return usage
}
