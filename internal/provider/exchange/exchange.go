// Package exchange guards one request made through go-openai, whatever HTTP
// client its config holds. It can rewrite the body, caps the reply, refuses
// redirects and keeps credentials out of errors.
package exchange

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"

	"github.com/sashabaranov/go-openai"

	"github.com/ragtest/ragtest/internal/base/modelcall"
)

const (
	maxErrorBody = 64 << 10
	// plainTimeout bounds a client that has no transport of its own to do so.
	plainTimeout = 10 * time.Minute
)

// Exchange is one request and its reply. It is not safe for concurrent use.
type Exchange struct {
	API      openai.ClientConfig
	MaxReply int64 // bytes
	// Rewrite, if set, replaces the context and body that go-openai made.
	Rewrite func(ctx context.Context, body []byte) (context.Context, []byte, error)

	secrets secrets
	reply   []byte
}

// Run calls send with a guarded client. A provider's complaint comes back as a
// [*Failure], and an error from the config's own client as it is.
func (x *Exchange) Run(send func(*openai.Client) error) error {
	api := x.API
	if api.BaseURL == "" {
		return fmt.Errorf("%w: the API field has no endpoint: set it to evaltest.OpenAI(t) or openai.DefaultConfig(key)", modelcall.ErrFatal)
	}
	if _, err := url.Parse(api.BaseURL); err != nil {
		// The parser's message would repeat any credential in the URL.
		return fmt.Errorf("%w: API.BaseURL is not a URL", modelcall.ErrFatal)
	}
	if api.APIType == openai.APITypeAnthropic {
		// go-openai sends no key for this type, and the compatible endpoint takes a bearer token.
		api.APIType, api.APIVersion = openai.APITypeOpenAI, ""
	}
	api.HTTPClient = doerFunc(x.do)

	err := send(openai.NewClientWithConfig(api))
	// go-openai takes a 200 for success, even with an error in its body.
	if bytes.Contains(x.reply, []byte(`"error"`)) {
		if _, found := findComplaint(x.reply); found {
			return readFailure(http.StatusOK, x.reply, x.secrets)
		}
	}
	if err != nil && x.reply != nil {
		return x.Unusable("the reply is not what an OpenAI-compatible server sends")
	}
	return x.secrets.hideError(err)
}

// Unusable returns the error for a body that lacks what was asked for, and quotes it.
func (x *Exchange) Unusable(problem string) error {
	if len(bytes.TrimSpace(x.reply)) == 0 {
		return errors.New("the server's reply has an empty body")
	}
	return fmt.Errorf("%s: %s", problem, x.secrets.quote(string(x.reply[:min(len(x.reply), maxErrorBody)])))
}

// Redact removes the request's credentials from a model's text.
func (x *Exchange) Redact(text string) string { return x.secrets.hide(text, minSecretInText) }

type doerFunc func(*http.Request) (*http.Response, error)

func (f doerFunc) Do(req *http.Request) (*http.Response, error) { return f(req) }

func (x *Exchange) do(req *http.Request) (*http.Response, error) {
	x.secrets = secretsOf(req)
	if x.Rewrite != nil {
		var err error
		if req, err = x.rewritten(req); err != nil {
			return nil, err
		}
	}
	resp, err := tamed(x.API.HTTPClient).Do(req)
	if err != nil {
		if wrapper, ok := errors.AsType[*url.Error](err); ok {
			err = wrapper.Err // the URL in front would bury the message
		}
		return nil, err
	}
	defer resp.Body.Close()

	if resp.StatusCode/100 != 2 {
		body, _ := io.ReadAll(io.LimitReader(resp.Body, maxErrorBody)) // the status says enough if this fails
		return nil, readFailure(resp.StatusCode, body, x.secrets)
	}
	body, err := io.ReadAll(io.LimitReader(resp.Body, x.MaxReply+1))
	if err != nil {
		return nil, fmt.Errorf("reading the server's reply: %w", err)
	}
	if int64(len(body)) > x.MaxReply {
		return nil, fmt.Errorf("the server's reply is larger than %d MiB", x.MaxReply>>20)
	}
	x.reply = body
	buffered := *resp
	buffered.Body = io.NopCloser(bytes.NewReader(body))
	return &buffered, nil
}

func (x *Exchange) rewritten(req *http.Request) (*http.Request, error) {
	var made bytes.Buffer // io.Copy fills it in one allocation; io.ReadAll takes several
	if _, err := io.Copy(&made, req.Body); err != nil {
		return nil, err
	}
	ctx, body, err := x.Rewrite(req.Context(), made.Bytes())
	if err != nil {
		return nil, err
	}
	req = req.WithContext(ctx)
	req.ContentLength = int64(len(body))
	req.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(body)), nil }
	req.Body = io.NopCloser(bytes.NewReader(body))
	return req, nil
}

// tamed fills in what a default http.Client leaves open: it would wait for
// ever, and carry Azure's key header along a redirect to any host.
func tamed(doer openai.HTTPDoer) openai.HTTPDoer {
	given, ok := doer.(*http.Client)
	if !ok && doer != nil {
		return doer
	}
	var client http.Client
	if given != nil {
		client = *given
	}
	if client.CheckRedirect == nil {
		client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	}
	if client.Transport == nil && client.Timeout == 0 {
		client.Timeout = plainTimeout
	}
	return &client
}
