package api

import (
	"crypto/tls"
	"errors"
	"net/http"

	"github.com/ragtest/ragtest/internal/base/modelcall"
)

// cause is why a call failed. Where providers disagree, the later one wins.
type cause int

const (
	unknownCause cause = iota
	thisRequest        // another may succeed, whatever the status suggests
	wrongPath
	badKey
	unknownModel
	noCredit
)

func (c cause) when(condition bool) cause {
	if condition {
		return c
	}
	return unknownCause
}

// classify goes by the providers' codes and words, and then by the status.
func classify(f *Failure, op Operation) cause {
	c := noCredit.when(f.Status == http.StatusPaymentRequired)
	for _, p := range providers {
		if p.classify != nil {
			c = max(c, p.classify(f, op))
		}
	}
	switch {
	case c != unknownCause:
		return c
	case f.Status == http.StatusNotFound && f.says("model", "deployment"):
		return unknownModel
	case f.Status == http.StatusNotFound && op != Responses: // which may be missing only an earlier response
		return wrongPath
	}
	return badKey.when(f.Status == http.StatusUnauthorized || f.Status == http.StatusForbidden)
}

// Fatal returns a [modelcall.ErrFatal] that says what to do, if no later call
// like req can succeed either. Otherwise it returns nil.
func (f *Failure) Fatal(req *http.Request) error {
	host, model := req.URL.Host, Of(req).Model
	switch f.cause {
	case noCredit:
		return Errorf(modelcall.ErrFatal, "the account at %s has no credit left (%s); add credit or raise its limit", host, f.Summary())
	case unknownModel:
		return Errorf(modelcall.ErrUnknownModel, "%s has no model %q (%s); name another in the code or in RAGTEST_MODEL", host, model, f.Summary())
	case wrongPath:
		return Errorf(modelcall.ErrFatal, "%s has no %s for model %q (%s); check OPENAI_BASE_URL or the SDK's base URL, which usually ends in /v1, and RAGTEST_MODEL",
			host, req.URL.EscapedPath(), model, f.Summary())
	case badKey:
		return Errorf(modelcall.ErrFatal, "%s refused the API key (%s); check OPENAI_API_KEY, or the key given to the SDK", host, f.Summary())
	}
	return nil
}

// Retryable reports whether the same request may succeed later, unless the failure is fatal.
func (f *Failure) Retryable() bool {
	return f.RateLimited() || f.Status == http.StatusRequestTimeout || f.Status == http.StatusConflict || f.Status >= http.StatusInternalServerError
}

// RateLimited reports whether the server asks for fewer requests.
func (f *Failure) RateLimited() bool { return f.Status == http.StatusTooManyRequests }

// Overloaded reports whether fewer calls at once might have succeeded.
func (f *Failure) Overloaded() bool {
	return f.RateLimited() || f.Status == http.StatusServiceUnavailable || f.Status == statusOverloaded
}

// BadTLS reports whether err is a failed handshake that no later try can mend.
func BadTLS(err error) bool {
	_, certificate := errors.AsType[*tls.CertificateVerificationError](err)
	_, notTLS := errors.AsType[tls.RecordHeaderError](err)
	return certificate || notTLS
}

// Unreachable returns the [modelcall.ErrFatal] for a host that req cannot connect to.
func Unreachable(req *http.Request, err error) error {
	return Errorf(modelcall.ErrFatal, "cannot reach %s (%w); start the server or correct OPENAI_BASE_URL", req.URL.Host, err)
}
