// Package api knows the HTTP APIs of model providers: their requests, replies,
// failures, credentials and prices. What is particular to a provider is in the
// file named for it, so that the packages above this one know none.
package api

import (
	"slices"
	"strings"
)

var providers = []provider{openAI, azure, anthropic, gemini, openRouter, compatible}

// provider is what one API adds to the others. Any field may be empty, but
// endings needs read. All apply at any host, since a gateway can serve any
// provider's API and pass on its replies.
type provider struct {
	hosts     []string // where SDKs go by default; none answers without a key
	keyFields []string // headers and query parameters that hold a key, in lower case

	endings     map[string]Operation          // the path endings of model calls
	limitFields []string                      // members of a request that limit its output
	describe    func(r *Request, path string) // adds what the path or the body says in other ways
	read        func(s *summary, data []byte) // reads a reply, or one event, from a path in endings
	stops       map[string]Stop               // finish reasons, other than those of success
	statuses    map[string]int                // of errors that arrive inside a 200, by code or type
	classify    func(*Failure, Operation) cause

	prices Prices
}

// NeedsKey reports whether host is empty or a provider's own.
func NeedsKey(host string) bool {
	return host == "" || slices.ContainsFunc(providers, func(p provider) bool { return slices.Contains(p.hosts, strings.ToLower(host)) })
}

func providerOf(op Operation) provider {
	for _, p := range providers {
		for _, served := range p.endings {
			if served == op {
				return p
			}
		}
	}
	return openAI
}
