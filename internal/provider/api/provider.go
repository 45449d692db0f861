// Package api knows the HTTP APIs of model providers: their requests, replies,
// failures, credentials and prices. What is particular to a provider is in the
// file named for it, so that the packages above this one know none.
package api

import (
	"slices"
	"strings"
)

var providers = []provider{openAI, azure, anthropic, gemini, openRouter, compatible}

// provider is what one API adds to the others. Any field may be empty. All
// apply at any host and path, since a gateway can serve any provider's API and
// pass on its replies.
type provider struct {
	hosts     []string // where SDKs go by default; none answers without a key
	keyFields []string // headers and query parameters that hold a key, in lower case

	endings     map[string]Operation // the path endings of model calls
	limitFields []string             // members of a request that limit its output
	lastEvents  []string             // the types of event that end a stream
	stops       map[string]Stop      // finish reasons that bear on whether a reply is recorded
	statuses    map[string]int       // of errors that arrive inside a 200, by code or type
	classify    func(*Failure, Operation) cause

	prices Prices
}

func anyProvider(has func(provider) bool) bool { return slices.ContainsFunc(providers, has) }

// NeedsKey reports whether host is empty or a provider's own.
func NeedsKey(host string) bool {
	return host == "" || anyProvider(func(p provider) bool { return slices.Contains(p.hosts, strings.ToLower(host)) })
}
