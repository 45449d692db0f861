package api

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/base/settings"
)

// Local servers take placeholder keys such as "x" or "ollama". Masking those
// would garble a message, and worse, change a model's answer.
const minSecret = 5 // a shorter key is never masked

// holdsKey reports whether a header or query parameter holds a credential.
func holdsKey(name string) bool {
	name = strings.ReplaceAll(strings.ToLower(name), "_", "-")
	return name == "token" || name == "secret" || name == "password" ||
		anyProvider(func(p provider) bool { return slices.Contains(p.keyFields, name) }) ||
		slices.ContainsFunc([]string{"authorization", "api-key", "apikey", "-auth", "-token", "-secret", "subscription-key"},
			func(suffix string) bool { return strings.HasSuffix(name, suffix) })
}

// PlaceholderKey is for an SDK that insists on a key. A request that carries it is never sent.
const PlaceholderKey = "ragtest-no-key"

// HasPlaceholder reports whether req carries [PlaceholderKey], under any name.
func HasPlaceholder(req *http.Request) bool {
	user, password, _ := req.BasicAuth()
	values := slices.Concat(slices.Collect(maps.Values(req.Header))...)
	return slices.ContainsFunc(append(values, req.URL.String(), user, password), func(value string) bool { return strings.Contains(value, PlaceholderKey) })
}

// Signed reports whether req carries a signature, which any change to it would break.
func Signed(req *http.Request) bool { return signerOf(req) != "" }

func signerOf(req *http.Request) (signer string) {
	for _, p := range providers {
		if p.signer != nil {
			signer = cmp.Or(signer, p.signer(req))
		}
	}
	return signer
}

// Credentials returns those that req carries, sorted, each without its scheme.
// For a signature, which is new in each request, it gives the signer.
func Credentials(req *http.Request) []string {
	var found []string
	signer := signerOf(req)
	if signer != "" {
		found = append(found, signer)
	}
	for _, fields := range []map[string][]string{req.Header, req.URL.Query()} {
		for name, values := range fields {
			if !holdsKey(name) || signer != "" && name == "Authorization" {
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

// HideCredentials has those of req masked in all output from now on.
func HideCredentials(req *http.Request) {
	keys := append(Credentials(req), req.Header.Get("Api-Key"))
	if key, ok := strings.CutPrefix(req.Header.Get("Authorization"), "Bearer "); ok {
		keys = append(keys, key) // it may hold a space
	}
	for _, key := range keys {
		if !strings.HasPrefix(key, standInPrefix) && key != PlaceholderKey {
			safetext.Hide(key)
		}
	}
}

// Secrets is what must stay out of files, logs and errors. Recordings hang on
// InReplies, and scores on InText, so neither may mask more or less.
type Secrets struct {
	InErrors  Redactor // all that may be a key
	InText    Redactor // those that are long, for the text of a completion
	InReplies Redactor // keys for certain, but none that could be an ordinary word or number
}

// SecretsOf returns the credentials of req and the keys in the environment.
func SecretsOf(req *http.Request) Secrets {
	var s Secrets
	for _, key := range append(Credentials(req), settings.Keys()...) {
		s.add(key)
		mixed := strings.ContainsFunc(key, unicode.IsLetter) && strings.ContainsFunc(key, func(r rune) bool { return !unicode.IsLetter(r) })
		if len(key) >= safetext.MinDistinctive || mixed && len(key) >= minSecret {
			s.InReplies = s.InReplies.with(key)
		}
	}
	// A key may hold a space, and a gateway may take it in the query under any name.
	s.add(strings.TrimPrefix(req.Header.Get("Authorization"), "Bearer "))
	s.add(req.Header.Get("Api-Key"))
	if header := req.Header.Get("Authorization"); Signed(req) {
		s.add(header[strings.LastIndexAny(strings.TrimRight(header, "="), "=:")+1:]) // the signature alone
	}
	for name, values := range req.URL.Query() {
		for _, value := range values {
			if Of(req).Body != nil && name != "api-version" {
				// go-openai appends its path to the base URL, even after a query.
				s.add(strings.TrimSuffix(strings.TrimSuffix(value, "/"+string(Chat)), "/"+string(Embeddings)))
			}
		}
	}
	return s
}

func (s *Secrets) add(key string) {
	if key = strings.TrimSpace(key); len(key) >= minSecret {
		s.InErrors = s.InErrors.with(key)
	}
	if len(key) >= safetext.MinDistinctive {
		s.InText = s.InText.with(key)
	}
}

// Redactor is secrets in every spelling that a server might echo. The longest
// come first, in case one holds another.
type Redactor []string

func (r Redactor) with(key string) Redactor {
	if slices.Contains(r, key) {
		return r
	}
	r = append(r, safetext.Spellings(key)...)
	slices.SortFunc(r, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	return slices.Compact(r)
}

// Bytes returns data with the secrets masked.
func (r Redactor) Bytes(data []byte) []byte {
	for _, key := range r {
		if bytes.Contains(data, []byte(key)) {
			data = bytes.ReplaceAll(data, []byte(key), []byte(safetext.Redacted))
		}
	}
	return data
}

// String returns text with the secrets masked.
func (r Redactor) String(text string) string { return string(r.Bytes([]byte(text))) }

// Quote makes a server's text fit for an error. It masks before it cuts, so
// that no half of a key is left.
func (r Redactor) Quote(text string) string { return safetext.Clip(r.String(text), maxQuoted) }

// Error returns err with the secrets masked in its text.
func (r Redactor) Error(err error) error {
	if text := r.String(err.Error()); text != err.Error() {
		return &maskedError{text, func(target error) bool { return errors.Is(err, target) }}
	}
	return err
}

// maskedError answers errors.Is for a cause that neither Unwrap nor %#v gives out.
type maskedError struct {
	text string
	is   func(error) bool
}

func (e *maskedError) Error() string        { return e.text }
func (e *maskedError) Is(target error) bool { return e.is(target) }

// MaskQuery masks the credentials in the query of u, in place.
func MaskQuery(u *url.URL) {
	query, found := u.Query(), false
	for name := range query {
		if holdsKey(name) {
			query.Set(name, "redacted")
			found = true
		}
	}
	if found {
		u.RawQuery = query.Encode()
	}
}

const standInPrefix = "key-held-by-evaltest.HTTPClient-"

var standIns sync.Map // stand-in to key

// StandIn returns a token to put in an SDK's configuration in place of key,
// since printing a configuration or a client shows what it holds.
func StandIn(key string) string {
	if key == "" {
		return ""
	}
	sum := sha256.Sum256([]byte(key))
	token := fmt.Sprintf("%s%x", standInPrefix, sum[:6])
	standIns.Store(token, key)
	return token
}

// RestoreKeys puts the keys back in place of their stand-ins.
func RestoreKeys(header http.Header) {
	for _, values := range header {
		for i, value := range values {
			if at := strings.Index(value, standInPrefix); at >= 0 {
				if key, ok := standIns.Load(value[at:]); ok {
					values[i] = value[:at] + key.(string)
				}
			}
		}
	}
}
