package transport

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

// costLayer reports the tokens and dollars of each try to the meter in its
// context, and holds them to RAGTEST_BUDGET.
type costLayer struct {
	next   http.RoundTripper
	ledger *ledger
}

func (t costLayer) RoundTrip(req *http.Request) (*http.Response, error) {
	userPrices, errPrices := settings.Prices()
	budget, limited, errBudget := settings.Budget()
	if err := errors.Join(errPrices, errBudget); err != nil {
		return nil, api.Errorf(modelcall.ErrFatal, "%w", err)
	}
	if limited {
		return t.withinBudget(budget, userPrices, req)
	}
	resp, err := t.next.RoundTrip(req)
	if err == nil {
		countUsage(userPrices, req, api.ReplyOf(resp))
	}
	return resp, err
}

// withinBudget sets aside the most that req could cost before it is sent.
func (t costLayer) withinBudget(budget float64, userPrices api.Prices, req *http.Request) (*http.Response, error) {
	asked := api.Of(req)
	price, ok := api.PriceOf(userPrices, asked.Model, "")
	if !ok {
		return nil, api.Errorf(modelcall.ErrBudget, "RAGTEST_BUDGET is set, but model %q has no price in the list of %s; "+
			"give it in US dollars per million tokens, as RAGTEST_PRICES='%s=INPUT/OUTPUT' (0/0 for a local model)",
			asked.Model, api.PriceDate, asked.Model)
	}
	reserved := reservation{
		hostModel: hostModel{req.URL.Host, asked.Model},
		usd:       worstCase(price, asked),
		unbounded: asked.MaxOutput == 0 && asked.Operation != api.Embeddings,
	}
	if err := t.ledger.reserve(req.Context(), budget, &reserved); err != nil {
		return nil, err
	}
	spent, answered := 0.0, false
	defer func() { t.ledger.settle(reserved, spent, answered) }()

	var sent atomic.Bool
	resp, err := t.next.RoundTrip(req.WithContext(httptrace.WithClientTrace(req.Context(),
		&httptrace.ClientTrace{WroteHeaders: func() { sent.Store(true) }})))
	if err != nil {
		if sent.Load() && !modelcall.Stops(err) {
			spent = reserved.usd // a call that broke off may be billed all the same
		}
		return nil, err
	}
	reply := api.ReplyOf(resp)
	usage := countUsage(userPrices, req, reply)
	switch answered = reply.Answered(); {
	case !answered:
	case usage.Unpriced == 0:
		spent = usage.CostUSD
	case reply.Tokens != api.Tokens{}:
		spent = reply.Tokens.Dollars(price)
	default:
		spent = reserved.usd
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
	return most.Dollars(price)
}

func countUsage(userPrices api.Prices, req *http.Request, reply api.Reply) modelcall.Usage {
	if !reply.Answered() {
		return modelcall.Usage{}
	}
	usage := modelcall.Usage{Calls: 1, InputTokens: reply.Tokens.Input, OutputTokens: reply.Tokens.Output}
	price, ok := api.PriceOf(userPrices, api.Of(req).Model, reply.Model)
	if free := (price == settings.Price{}); ok && (free || reply.Tokens != api.Tokens{}) {
		usage.CostUSD = reply.Tokens.Dollars(price)
	} else {
		usage.Unpriced = 1
	}
	modelcall.MeterOf(req.Context()).Add(usage)
	return usage
}
