package exchange

import (
	"errors"
	"net/http"
	"net/url"
	"strings"

	"github.com/ragtest/ragtest/internal/base/safetext"
)

// Local servers take placeholder keys such as "x" or "ollama". Hiding those
// would garble a message, and worse, change a model's answer.
const (
	minSecretInError = 5
	minSecretInText  = 12
)

const maxMessage = 400 // code points

// secrets are the credentials that one request carries.
type secrets []string

func secretsOf(req *http.Request) secrets {
	found := secrets{strings.TrimPrefix(req.Header.Get("Authorization"), "Bearer "), req.Header.Get("Api-Key")}
	if password, ok := req.URL.User.Password(); ok {
		found = append(found, password)
	}
	for name, values := range req.URL.Query() {
		if name == "api-version" {
			continue
		}
		for _, value := range values {
			// go-openai appends its path to the base URL, even after a query.
			found = append(found, strings.TrimSuffix(strings.TrimSuffix(value, "/chat/completions"), "/embeddings"))
		}
	}
	return found
}

func (s secrets) hide(text string, minLength int) string {
	for _, secret := range s {
		if secret = strings.TrimSpace(secret); len(secret) >= minLength {
			for _, form := range []string{secret, url.QueryEscape(secret), strings.ReplaceAll(secret, "/", `\/`)} {
				text = strings.ReplaceAll(text, form, "[redacted]")
			}
		}
	}
	return text
}

// quote makes a server's text fit for an error. It hides before it cuts, so
// that no half of a key is left.
func (s secrets) quote(text string) string {
	return safetext.Clip(s.hide(text, minSecretInError), maxMessage)
}

func (s secrets) hideError(err error) error {
	if err == nil {
		return nil
	}
	if text := s.hide(err.Error(), minSecretInError); text != err.Error() {
		return &redacted{text, func(target error) bool { return errors.Is(err, target) }}
	}
	return err
}

// redacted answers errors.Is for an error that it does not give out.
type redacted struct {
	text string
	is   func(error) bool
}

func (e *redacted) Error() string        { return e.text }
func (e *redacted) Is(target error) bool { return e.is(target) }
