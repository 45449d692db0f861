package api

import (
	"bytes"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
)

var placeInPath = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`/projects/[^/]+/locations/[^/]+|arn:aws[^/]*/`)
})

// PlaceOf returns where req goes, with no project, account or region. All of a provider's own hosts are one place.
func PlaceOf(req *http.Request) string {
	for _, p := range providers {
		if matchesHost(p.hosts, req.URL.Hostname()) {
			return p.hosts[0]
		}
	}
	return strings.ToLower(req.URL.Host) + placeInPath().ReplaceAllString(req.URL.Path, "")
}

// SteeringOf returns the headers and query parameters of req by which a gateway might choose a model or a prompt.
func SteeringOf(req *http.Request) string { return steering(req.Header) + steering(req.URL.Query()) }

// routine matches the names of what SDKs, signers and tracers add of their own accord, and of more credentials.
var routine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(accept|content-|x-stainless-|x-fern-|x-goog-|x-amz-|amz-sdk-|x-b3-|trace|openai-|anthropic-version)|` +
		`(key|(request|trace|correlation)-id)$|^(user-agent|cookie|baggage|api-version|code|ts|\$?alt)$`)
})

func steering(fields map[string][]string) string {
	kept := url.Values{}
	for name, values := range fields {
		if !holdsKey(name) && !routine().MatchString(name) {
			kept[name] = values
		}
	}
	return kept.Encode()
}

// WithoutLocation returns a request or reply with no project, account or
// region in the names of resources, so that a recording serves under any.
func WithoutLocation(body []byte) []byte {
	if !bytes.Contains(body, []byte(`"arn:`)) && !bytes.Contains(body, []byte(`"projects/`)) {
		return body // far quicker than the patterns
	}
	for _, p := range providers {
		if p.location != nil {
			body = p.location().ReplaceAll(body, []byte("$1"))
		}
	}
	return body
}

// ModelWithoutLocation does the same for the name of a model.
func ModelWithoutLocation(model string) string {
	return gjson.GetBytes(WithoutLocation(Marshal(map[string]string{"model": model})), "model").Str
}
