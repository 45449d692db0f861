package settings

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

// Mode says when a model may be asked.
type Mode string

// The values of RAGTEST_MODE.
const (
	Auto    Mode = "auto"
	Replay  Mode = "replay"
	Refresh Mode = "refresh"
	Prune   Mode = "prune"
)

// CurrentMode returns RAGTEST_MODE.
func CurrentMode() (Mode, error) {
	value := get("RAGTEST_MODE")
	switch mode := Mode(strings.ToLower(value)); mode {
	case "":
		return Auto, nil
	case Auto, Replay, Refresh, Prune:
		return mode, nil
	}
	return "", fmt.Errorf("RAGTEST_MODE is %q: want auto, replay, refresh or prune", value)
}

// Budget returns RAGTEST_BUDGET in US dollars, and whether it is set.
func Budget() (usd float64, set bool, err error) {
	value := get("RAGTEST_BUDGET")
	if value == "" {
		return 0, false, nil
	}
	usd, ok := dollars(value)
	if !ok {
		return 0, false, fmt.Errorf("RAGTEST_BUDGET is %q: want US dollars, such as 0.50", value)
	}
	return usd, true, nil
}

// Price is in US dollars.
type Price struct {
	Input, Cached, CacheWrite, Output float64 // per million tokens
	Search                            float64 // for each, where a reranker bills so
}

// Prices returns RAGTEST_PRICES, by model name in lower case.
func Prices() (map[string]Price, error) {
	prices := map[string]Price{}
	for entry := range strings.SplitSeq(get("RAGTEST_PRICES"), ",") {
		if entry = strings.TrimSpace(entry); entry == "" {
			continue
		}
		model, figures, _ := strings.Cut(entry, "=")
		model = strings.ToLower(strings.TrimSpace(model))
		price, ok := parsePrice(figures)
		if !ok || model == "" {
			return nil, fmt.Errorf("RAGTEST_PRICES holds %q: want model=input/output or model=input/cached/output, "+
				"in US dollars per million tokens, or model=dollars/search for a reranker that bills so, with commas between models", entry)
		}
		prices[model] = price
	}
	return prices, nil
}

func parsePrice(figures string) (Price, bool) {
	if figure, unit, _ := strings.Cut(figures, "/"); strings.EqualFold(strings.TrimSpace(unit), "search") {
		each, ok := dollars(figure)
		return Price{Search: each}, ok
	}
	var usd []float64
	for figure := range strings.SplitSeq(figures, "/") {
		n, ok := dollars(figure)
		if !ok {
			return Price{}, false
		}
		usd = append(usd, n)
	}
	price := Price{Input: usd[0], Cached: usd[0], CacheWrite: usd[0], Output: usd[len(usd)-1]}
	if len(usd) == 3 {
		price.Cached = usd[1]
	}
	return price, len(usd) <= 3
}

func dollars(s string) (float64, bool) {
	n, err := strconv.ParseFloat(strings.TrimPrefix(strings.TrimSpace(s), "$"), 64)
	return n, err == nil && n >= 0 && !math.IsInf(n, 0)
}

// Timeout returns RAGTEST_TIMEOUT, the time allowed for one try of a model call.
func Timeout() (time.Duration, error) {
	value := get("RAGTEST_TIMEOUT")
	if value == "" {
		return 2 * time.Minute, nil
	}
	d, err := time.ParseDuration(value)
	if err != nil || d <= 0 {
		return 0, fmt.Errorf("RAGTEST_TIMEOUT is %q: want a duration, such as 90s or 5m", value)
	}
	return d, nil
}

// CheckTransport reports every malformed setting that bears on model calls.
func CheckTransport() error {
	_, mode := CurrentMode()
	_, _, budget := Budget()
	_, prices := Prices()
	_, timeout := Timeout()
	return errors.Join(mode, budget, prices, timeout)
}

// Endpoint is where the environment says that models are to be asked.
type Endpoint struct {
	URL, Key, APIVersion string
	Variable             string // the one that URL came from
	Azure                bool
}

// CurrentEndpoint returns OPENAI_BASE_URL and OPENAI_API_KEY, or their Azure
// counterparts where those name an endpoint and OPENAI_BASE_URL does not.
func CurrentEndpoint() Endpoint {
	e := Endpoint{
		URL:        get("OPENAI_BASE_URL"),
		Key:        get("OPENAI_API_KEY"),
		APIVersion: get("OPENAI_API_VERSION"),
		Variable:   "OPENAI_BASE_URL",
	}
	if azure := get("AZURE_OPENAI_ENDPOINT"); azure != "" && e.URL == "" {
		e.URL, e.Variable, e.Azure = azure, "AZURE_OPENAI_ENDPOINT", true
		if key := get("AZURE_OPENAI_API_KEY"); key != "" {
			e.Key = key
		}
	}
	return e
}

// Keys returns the API keys in the environment, so that they can be hidden.
func Keys() []string {
	return []string{get("OPENAI_API_KEY"), get("AZURE_OPENAI_API_KEY"), get("ANTHROPIC_API_KEY")}
}
