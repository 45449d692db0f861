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
	tooManyAtOnce // a rate limit, under another status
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
	case f.Status == http.StatusNotFound && !routeOf(op).stateful:
		return wrongPath
	}
	return badKey.when(f.Status == http.StatusUnauthorized || f.Status == http.StatusForbidden)
}

// Fatal returns a [modelcall.ErrFatal] that says what to do, if no later call
// like req can succeed either. Otherwise it returns nil.
func (f *Failure) Fatal(req *http.Request) error {
	host, model := req.URL.Host, Of(req).Model
	name, path, key := "name another in the code", "check the SDK's base URL", "check the key given to the SDK"
	if Of(req).FromEnvironment() {
		name += " or in RAGTEST_MODEL"
		path = "check OPENAI_BASE_URL or the SDK's base URL, which usually ends in /v1, and RAGTEST_MODEL"
		key = "check OPENAI_API_KEY, or the key given to the SDK"
	}
	switch f.cause {
	case noCredit:
		return Errorf(modelcall.ErrFatal, "the account at %s has no credit left (%s); add credit or raise its limit", host, f.Summary())
	case unknownModel:
		return Errorf(modelcall.ErrUnknownModel, "%s has no model %q (%s); %s", host, model, f.Summary(), name)
	case wrongPath:
		return Errorf(modelcall.ErrFatal, "%s has no %s for model %q (%s); %s", host, req.URL.EscapedPath(), model, f.Summary(), path)
	case badKey:
		return Errorf(modelcall.ErrFatal, "%s refused the API key (%s); %s", host, f.Summary(), key)
	}
	return nil
}

// Retryable reports whether the same request may succeed later, unless the failure is fatal.
func (f *Failure) Retryable() bool {
	return f.RateLimited() || f.Status == http.StatusRequestTimeout || f.Status == http.StatusConflict || f.Status >= http.StatusInternalServerError
}

// RateLimited reports whether the server asks for fewer requests.
func (f *Failure) RateLimited() bool {
	return f.Status == http.StatusTooManyRequests || f.cause == tooManyAtOnce
}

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
	setting := "the SDK's base URL"
	if Of(req).FromEnvironment() {
		setting = "OPENAI_BASE_URL"
	}
	return Errorf(modelcall.ErrFatal, "cannot reach %s (%w) for a call that is not recorded; start the server or correct %s", req.URL.Host, err, setting)
}
