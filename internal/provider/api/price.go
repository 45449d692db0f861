package api

import (
	"cmp"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/ragtest/ragtest/internal/base/settings"
)

// PriceDate is when the providers' prices were gathered.
const PriceDate = "December 2026"

// Prices holds a price for each model, by its name in lower case.
type Prices map[string]settings.Price

// find looks model up as it is, and then without a vendor before it or a date
// after it. A longer name is another model, at another price.
func (p Prices) find(model string) (settings.Price, bool) {
	model = strings.ToLower(model)
	bare := model[strings.LastIndex(model, "/")+1:]
	for _, name := range []string{model, undated(model), bare, undated(bare), withoutGeography(bare), undated(cloudName().ReplaceAllString(bare, ""))} {
		if price, ok := p[name]; ok {
			return price, true
		}
	}
	return settings.Price{}, false
}

// cloudName matches what Bedrock and Vertex put round a vendor's own name for
// a model, as in us.anthropic.NAME-v1:0 and NAME@20251001.
var cloudName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:[a-z-]+\.)?(?:anthropic|openai|cohere)\.|-v\d+:\d+$|@\d{8}$`)
})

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

// PriceOf returns the price of a call that asked for one model and, if
// reported is not empty, was answered by that one. The user's prices come
// first. Of the providers' only the model that answered counts, since a local server
// answers to any name.
func PriceOf(own Prices, asked, reported string) (settings.Price, bool) {
	for _, model := range []string{reported, asked} {
		if price, ok := own.find(model); ok {
			return price, true
		}
		// The user may have named it by its ARN, of which a request keeps only the end.
		for name, price := range own {
			if strings.HasPrefix(name, "arn:") && bedrockModel("/model/"+name) == strings.ToLower(model) {
				return price, true
			}
		}
	}
	for _, p := range providers {
		if price, ok := p.prices.find(cmp.Or(reported, asked)); ok {
			return price, true
		}
	}
	return settings.Price{}, false
}
