// Package halt recognises the errors after which no call can succeed, and
// answers later calls with the same error without sending them.
package halt

import (
	"crypto/sha256"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/provider/api"
	"github.com/ragtest/ragtest/internal/provider/transport/secret"
)

// Transport turns a bad key, an unknown model or spent credit into [modelcall.ErrFatal].
type Transport struct {
	Next   http.RoundTripper
	halted sync.Map // target to error
}

// target is what an error holds for: another key or model may still work.
type target struct {
	host, path, model string
	credentials       [sha256.Size]byte
}

// RoundTrip implements [http.RoundTripper].
func (t *Transport) RoundTrip(req *http.Request) (*http.Response, error) {
	credentials := strings.Join(secret.Credentials(req), "\n")
	to := target{req.URL.Host, req.URL.Path, api.Of(req).Model, sha256.Sum256([]byte(credentials))}
	if err, ok := t.halted.Load(to); ok {
		return nil, err.(error)
	}
	resp, err := t.Next.RoundTrip(req)
	if err != nil {
		return nil, err
	}
	if failure := api.ReplyOf(resp).Failure; failure != nil {
		if err := fatal(req, failure); err != nil {
			// Calls in flight get the first one's words, so that there is one message.
			first, _ := t.halted.LoadOrStore(to, err)
			return nil, first.(error)
		}
	}
	return resp, nil
}

func fatal(req *http.Request, f *api.Failure) error {
	asked, host := api.Of(req), req.URL.Host
	named := func(words ...string) bool { return containsAny(f.Type+" "+f.Code, words) }
	says := func(words ...string) bool { return containsAny(f.Message, words) }
	refused := f.Status == http.StatusBadRequest
	missing := f.Status == http.StatusNotFound

	switch {
	case f.Status == http.StatusPaymentRequired,
		named("insufficient_quota", "credit_balance", "spend_limit", "billing"),
		refused && says("credit balance is too low"):
		return api.Errorf(modelcall.ErrFatal, "the account at %s has no credit left (%v); add credit or raise its limit", host, f)

	case missing && says("parameter"):
		return nil // OpenRouter has the model but not the feature, so the caller may fall back

	case named("model_not_found", "deploymentnotfound"),
		missing && (says("model", "deployment") || named("not_found_error") && asked.Operation == api.Messages),
		f.Status == http.StatusGone && says("model", "deployment"), // Azure, once it has retired a model
		refused && says("not a valid model", "invalid model", "unknown model", "model not exist", "model not found"):
		return api.Errorf(modelcall.ErrUnknownModel, "%s has no model %q (%v); name another in the code or in RAGTEST_MODEL", host, asked.Model, f)

	case missing && asked.Operation != api.Responses: // which may be missing only an earlier response
		return api.Errorf(modelcall.ErrFatal, "%s has no %s for model %q (%v); check OPENAI_BASE_URL, which usually ends in /v1, and RAGTEST_MODEL",
			host, req.URL.EscapedPath(), asked.Model, f)

	case f.Status == http.StatusUnauthorized,
		f.Status == http.StatusForbidden && !says("flagged", "moderation", "guardrail"), // those concern one input
		named("invalid_api_key", "authentication_error"),
		refused && says("api key not valid", "valid api key", "api key expired"):
		return api.Errorf(modelcall.ErrFatal, "%s refused the API key (%v); check OPENAI_API_KEY, or the key given to the SDK", host, f)
	}
	return nil
}

func containsAny(text string, words []string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
}
