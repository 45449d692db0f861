// Package api knows the HTTP APIs of model providers: their requests, replies,
// failures, credentials and prices. What is particular to a provider is in the
// file named for it, so that the packages above this one know none.
package api

import (
	"net/http"
	"path"
	"regexp"
	"slices"
	"strings"
)

var providers = []provider{openAI, azure, anthropic, gemini, ollama, bedrock, cohere, jina, voyage, openRouter, compatible}

// provider is what one API adds to the others. Any field may be empty. All
// apply at any host and path, since a gateway can serve any provider's API and
// pass on its replies.
type provider struct {
	hosts     []string // patterns of where SDKs go by default; none answers without a key
	keyFields []string // headers and query parameters that hold a key, in lower case
	// signer returns who has signed a request, or "".
	signer func(*http.Request) string
	// location matches a member's name, as its first group, and then the project
	// or region at the start of its value.
	location func() *regexp.Regexp

	routes       []route
	limitFields  []string // paths of the members of a request that limit its output
	choiceFields []string // and of those that ask for several outputs
	// inseparable reports whether the vectors of an OpenAI-style request cannot be recorded one by one.
	inseparable func(members) bool

	lastEvents []string        // the types of event that end a stream
	stops      map[string]Stop // finish reasons, in lower case
	statuses   map[string]int  // of errors that arrive inside a 200, by code or type
	classify   func(*Failure, Operation) cause

	prices Prices
}

func anyProvider(has func(provider) bool) bool { return slices.ContainsFunc(providers, has) }

// NeedsKey reports whether host is empty or a provider's own.
func NeedsKey(host string) bool {
	return host == "" || anyProvider(func(p provider) bool { return matchesHost(p.hosts, host) })
}

func matchesHost(patterns []string, host string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matches, _ := path.Match(pattern, strings.ToLower(host))
		return matches
	})
}
