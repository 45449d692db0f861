package cost

import (
	"cmp"
	"strings"
	"time"

	"github.com/ragtest/ragtest/internal/base/settings"
	"github.com/ragtest/ragtest/internal/provider/api"
)

// listDate is when the prices in listed were gathered.
const listDate = "December 2026"

var listed = prices{
	"gpt-4o-mini":            {Input: 0.15, Cached: 0.075, CacheWrite: 0.15, Output: 0.60},
	"gpt-6-luna":             {Input: 0.10, Cached: 0.01, CacheWrite: 0.125, Output: 0.50},
	"gpt-6.1-sol":            {Input: 2, Cached: 0.10, CacheWrite: 2, Output: 10},
	"claude-haiku-4-5":       {Input: 1, Cached: 0.10, CacheWrite: 1.25, Output: 5},
	"gemini-2.5-flash":       {Input: 0.30, Cached: 0.03, CacheWrite: 0.30, Output: 2.50},
	"text-embedding-3-small": {Input: 0.02, Cached: 0.02, CacheWrite: 0.02},
}

type prices map[string]settings.Price

// find looks model up as it is, and then without a vendor before it or a date
// after it. A longer name is another model, at another price.
func (p prices) find(model string) (settings.Price, bool) {
	model = strings.ToLower(model)
	bare := model[strings.LastIndex(model, "/")+1:]
	for _, name := range []string{model, undated(model), bare, undated(bare)} {
		if price, ok := p[name]; ok {
			return price, true
		}
	}
	return settings.Price{}, false
}

func undated(model string) string {
	for _, layout := range []string{"-2006-01-02", "-20060102"} {
		if at := len(model) - len(layout); at > 0 {
			if _, err := time.Parse(layout, model[at:]); err == nil {
				return model[:at]
			}
		}
	}
	return model
}

// priceOf returns the price of a call that asked for one model and, if
// reported is not empty, was answered by that one. The user's prices come
// first. In the list only the model that answered counts, since a local server
// answers to any name.
func priceOf(own prices, asked, reported string) (settings.Price, bool) {
	for _, model := range []string{reported, asked} {
		if price, ok := own.find(model); ok {
			return price, true
		}
	}
	return listed.find(cmp.Or(reported, asked))
}

func dollars(p settings.Price, t api.Tokens) float64 {
	fresh := t.Input - t.Cached - t.CacheWrite
	return (float64(fresh)*p.Input + float64(t.Cached)*p.Cached +
		float64(t.CacheWrite)*p.CacheWrite + float64(t.Output)*p.Output) / 1e6
}
