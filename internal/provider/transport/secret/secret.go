// Package secret finds the credentials in a request, and keeps them out of
// files, logs and errors.
package secret

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"github.com/ragtest/ragtest/internal/base/settings"
)

const mask = "[redacted]"

// names reports whether a header or query parameter holds a credential.
func names(name string) bool {
	name = strings.ToLower(name)
	switch name {
	case "key", "token", "sig", "secret", "password":
		return true
	}
	name = strings.ReplaceAll(name, "_", "-")
	return slices.ContainsFunc(
		[]string{"authorization", "api-key", "apikey", "-auth", "-token", "-secret", "subscription-key"},
		func(suffix string) bool { return strings.HasSuffix(name, suffix) })
}

// Credentials returns those that req carries, sorted.
func Credentials(req *http.Request) []string {
	var found []string
	for _, fields := range []map[string][]string{req.Header, req.URL.Query()} {
		for name, values := range fields {
			if !names(name) {
				continue
			}
			for _, value := range values {
				// An SDK with no key may still send the scheme.
				words := strings.Fields(value)
				if len(words) > 0 && !strings.EqualFold(words[len(words)-1], "Bearer") {
					found = append(found, words[len(words)-1])
				}
			}
		}
	}
	if password, _ := req.URL.User.Password(); password != "" {
		found = append(found, password)
	}
	slices.Sort(found)
	return found
}

// Set is some secrets, in every spelling that a server might echo.
type Set []string

// Of returns the credentials of req and the keys in the environment.
func Of(req *http.Request) Set {
	var set Set
	for _, key := range append(Credentials(req), settings.Keys()...) {
		if len(key) < 5 {
			continue // a placeholder, which would match all over
		}
		quoted, _ := json.Marshal(key)
		escaped := string(quoted[1 : len(quoted)-1])
		set = append(set, key, escaped, strings.ReplaceAll(escaped, "/", `\/`), url.QueryEscape(key))
	}
	// Longest first, in case one holds another.
	slices.SortFunc(set, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	return slices.Compact(set)
}

// Distinctive drops what could be an ordinary word or number, such as the
// "ollama" that local servers are given: hiding that would damage answers.
func (s Set) Distinctive() Set {
	return slices.DeleteFunc(slices.Clone(s), func(key string) bool {
		mixed := strings.ContainsFunc(key, unicode.IsLetter) &&
			strings.ContainsFunc(key, func(r rune) bool { return !unicode.IsLetter(r) })
		return len(key) < 12 && !mixed
	})
}

// Bytes returns data with the secrets masked.
func (s Set) Bytes(data []byte) []byte {
	for _, key := range s {
		if bytes.Contains(data, []byte(key)) {
			data = bytes.ReplaceAll(data, []byte(key), []byte(mask))
		}
	}
	return data
}

// String returns text with the secrets masked.
func (s Set) String(text string) string { return string(s.Bytes([]byte(text))) }

// Error returns err with the secrets masked in its text.
func (s Set) Error(err error) error {
	if text := s.String(err.Error()); text != err.Error() {
		return &maskedError{text, err}
	}
	return err
}

type maskedError struct {
	text  string
	cause error
}

func (e *maskedError) Error() string { return e.text }

// Is stands in for Unwrap, which would hand out the unmasked text.
func (e *maskedError) Is(target error) bool { return errors.Is(e.cause, target) }

// MaskQuery masks the credentials in the query of u, in place.
func MaskQuery(u *url.URL) {
	query, found := u.Query(), false
	for name := range query {
		if names(name) {
			query.Set(name, "redacted")
			found = true
		}
	}
	if found {
		u.RawQuery = query.Encode()
	}
}
