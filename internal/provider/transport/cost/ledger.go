package cost

import (
	"context"
	"math"
	"strconv"
	"sync"

	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/provider/api"
)

// Ledger is what has been spent under a budget, and what calls in flight may
// yet spend. The zero value is ready.
type Ledger struct {
	mu       sync.Mutex
	spent    float64
	reserved float64
	open     map[account]int     // claims not yet settled
	dearest  map[account]float64 // the most that one reply has cost
	waiting  []chan struct{}
}

type account struct{ host, model string }

type claim struct {
	account
	usd       float64
	unbounded bool // the request gives no token limit
}

// reserve sets c aside. If it does not fit, it waits for calls in flight,
// which mostly cost far less than was set aside for them.
func (l *Ledger) reserve(ctx context.Context, budget float64, c *claim) error {
	for {
		changed, err := l.try(budget, c)
		if changed == nil {
			return err
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// try returns a channel to wait on, or nil if the matter is decided.
func (l *Ledger) try(budget float64, c *claim) (<-chan struct{}, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.open == nil {
		l.open, l.dearest = map[account]int{}, map[account]float64{}
	}
	// A server can bill for more than the request shows: an image behind a URL,
	// a stored prompt, reasoning beyond the limit. So a model's first call goes
	// alone, and no later one is reckoned cheaper than the dearest so far.
	dearest, known := l.dearest[c.account]
	c.usd = max(c.usd, dearest)
	const rounding = 1e-12
	switch {
	// Only once no call is in flight, so that the message gives what was really spent.
	case c.usd > 0 && l.spent+c.usd > budget+rounding && len(l.open) == 0:
		advice := "raise it"
		if c.unbounded {
			advice += ", or give the request a token limit"
		} else if c.usd <= budget {
			advice += ", or run again: replies so far are recorded"
		}
		return nil, api.Errorf(modelcall.ErrBudget, "the budget allows no more calls: RAGTEST_BUDGET is $%s, $%s is spent, and a call to %q could cost $%s; %s",
			figure(budget), figure(l.spent), c.model, figure(c.usd), advice)
	case c.usd > 0 && (l.spent+l.reserved+c.usd > budget+rounding || !known && l.open[c.account] > 0):
		changed := make(chan struct{})
		l.waiting = append(l.waiting, changed)
		return changed, nil
	}
	l.reserved += c.usd
	l.open[c.account]++
	return nil, nil
}

func (l *Ledger) settle(c claim, usd float64, answered bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.spent += usd
	l.reserved -= c.usd
	if l.open[c.account]--; l.open[c.account] == 0 {
		delete(l.open, c.account)
	}
	if len(l.open) == 0 {
		l.reserved = 0 // exactly, or a claim could wait on a rounding error
	}
	if answered {
		l.dearest[c.account] = max(l.dearest[c.account], usd)
	}
	for _, changed := range l.waiting {
		close(changed)
	}
	l.waiting = nil
}

func figure(usd float64) string { return strconv.FormatFloat(math.Round(usd*1e6)/1e6, 'f', -1, 64) }
