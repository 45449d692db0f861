package transport

import (
	"context"
	"math"
	"strconv"
	"sync"

	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/provider/api"
)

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
