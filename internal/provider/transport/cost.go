package transport

import (
	"context"
	"errors"
	"fmt"
	"math"
	"net/http"
	"net/http/httptrace"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/base/settings"
	"github.com/ragtest/ragtest/internal/provider/api"
)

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
		advice := fmt.Sprintf("give it in US dollars per million tokens, as RAGTEST_PRICES='%s=INPUT/OUTPUT' (0/0 for a local model)", asked.Model)
		if asked.Task == api.Rank {
			advice += ", or " + perSearch(asked.Model)
		}
		if asked.MayBeService() {
			advice += ". " + api.ServiceAdvice
		}
		return nil, api.Errorf(modelcall.ErrBudget, "RAGTEST_BUDGET is set, but model %q has no price in the list of %s; %s", asked.Model, api.PriceDate, advice)
	}
	reserved := reservation{
		hostModel: hostModel{req.URL.Host, asked.Model},
		usd:       worstCase(price, asked),
		unbounded: asked.MaxOutput == 0 && asked.Task == api.Generate,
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
	charge, known := countUsage(userPrices, req, reply)
	switch answered = reply.Answered(); {
	case !answered:
	case known:
		spent = charge
	case reply.Tokens.Dollars(price) > 0:
		spent = reply.Tokens.Dollars(price)
	default:
		spent = reserved.usd
	}
	return resp, nil
}

func worstCase(price settings.Price, asked api.Request) float64 {
	most := asked.Most()
	if price.CacheWrite > price.Input {
		most.CacheWrite = most.Input
	}
	return most.Dollars(price)
}

// countUsage tells the meter what a reply cost, and returns what a budget should be charged, if that is known.
func countUsage(userPrices api.Prices, req *http.Request, reply api.Reply) (charge float64, known bool) {
	if !reply.Answered() {
		return 0, true
	}
	asked, meter, used := api.Of(req), modelcall.MeterOf(req.Context()), reply.Tokens
	price, known := api.PriceOf(userPrices, asked.Model, reply.Model)
	charged := used
	switch {
	case !known, price == settings.Price{}:
	case used.Searches > 0 && used.Input == 0 && price.Search == 0:
		known = false
		meter.Warn(fmt.Sprintf("model %q bills by the search, not by the token, so its cost is unknown: give its price %s", asked.Model, perSearch(asked.Model)))
	case used == api.Tokens{}, price.Search > 0 && used.Searches == 0:
		if used, charged, known = asked.Estimate(reply); known {
			meter.Warn(asked.EstimateWarning())
		}
	}
	usage := modelcall.Usage{Calls: 1, InputTokens: used.Input, OutputTokens: used.Output, Unpriced: 1}
	if known {
		usage.CostUSD, usage.Unpriced = used.Dollars(price), 0
	}
	meter.Add(usage)
	return charged.Dollars(price), known
}

func perSearch(model string) string {
	return fmt.Sprintf("for each search, as RAGTEST_PRICES='%s=DOLLARS/search'", model)
}

// ledger is what has been spent under a budget, and what calls in flight may
// yet spend. The zero value is ready.
type ledger struct {
	mu       sync.Mutex
	spent    float64
	reserved float64
	open     map[hostModel]int     // reservations not yet settled
	maxCost  map[hostModel]float64 // the most that one reply has cost
	settled  sync.Cond             // on mu
}

type reservation struct {
	hostModel
	usd       float64
	unbounded bool // the request gives no token limit
}

// reserve sets c aside. If it does not fit, it waits for calls in flight,
// which mostly cost far less than was set aside for them.
func (l *ledger) reserve(ctx context.Context, budget float64, c *reservation) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.open == nil {
		l.open, l.maxCost, l.settled.L = map[hostModel]int{}, map[hostModel]float64{}, &l.mu
	}
	defer context.AfterFunc(ctx, func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.settled.Broadcast()
	})()
	for ; ctx.Err() == nil; l.settled.Wait() {
		// A server can bill for more than the request shows: an image behind a URL,
		// a stored prompt, reasoning beyond the limit. So a model's first call goes
		// alone, and no later one is taken to cost less than the costliest so far.
		maxCost, known := l.maxCost[c.hostModel]
		c.usd = max(c.usd, maxCost)
		const rounding = 1e-12
		switch {
		case c.usd == 0, l.spent+l.reserved+c.usd <= budget+rounding && (known || l.open[c.hostModel] == 0):
			l.reserved += c.usd
			l.open[c.hostModel]++
			return nil
		case len(l.open) == 0: // with no call in flight, the message gives what was really spent
			advice := "raise it"
			if c.unbounded {
				advice += ", or give the request a token limit"
			} else if c.usd <= budget {
				advice += ", or run again: replies so far are recorded"
			}
			return api.Errorf(modelcall.ErrBudget, "the budget allows no more calls: RAGTEST_BUDGET is $%s, $%s is spent, and a call to %q could cost $%s; %s",
				formatUSD(budget), formatUSD(l.spent), c.model, formatUSD(c.usd), advice)
		}
	}
	return ctx.Err()
}

func (l *ledger) settle(c reservation, usd float64, answered bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.spent += usd
	l.reserved -= c.usd
	if l.open[c.hostModel]--; l.open[c.hostModel] == 0 {
		delete(l.open, c.hostModel)
	}
	if len(l.open) == 0 {
		l.reserved = 0 // exactly, or a reservation could wait on a rounding error
	}
	if answered {
		l.maxCost[c.hostModel] = max(l.maxCost[c.hostModel], usd)
	}
	l.settled.Broadcast()
}

func formatUSD(usd float64) string { return strconv.FormatFloat(math.Round(usd*1e6)/1e6, 'f', -1, 64) }
