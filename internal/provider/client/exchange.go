package client

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/sashabaranov/go-openai"
	"github.com/tidwall/gjson"

	"github.com/ragtest/ragtest/internal/base/gotest"
	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/provider/api"
	"github.com/ragtest/ragtest/internal/provider/defaultmodel"
)

// plainTimeout bounds a client that has no transport of its own to do so.
const plainTimeout = 10 * time.Minute

// exchange is one request made through go-openai, and its reply. It reads the
// reply as package transport does, since the config's client may be a plain one.
type exchange struct {
	config openai.ClientConfig
	op     api.Operation
	// rewrite, if set, replaces the context and body that go-openai made.
	rewrite func(ctx context.Context, body []byte) (context.Context, []byte, error)

	secrets api.Secrets
	reply   []byte // of a success
}

// call sends req by a method of go-openai, through x. A failure that is not
// fatal comes back as an [*api.Failure], and an error from the config's own client as it is.
func call[Req, Resp any](ctx context.Context, x *exchange, method func(*openai.Client, context.Context, Req) (Resp, error), req Req) (resp Resp, err error) {
	gotest.Uncache() // a test may call a model with no suite around it
	config := x.config
	if config.BaseURL == "" {
		return resp, fmt.Errorf("%w: the API field has no endpoint: set it to evaltest.OpenAI(t) or openai.DefaultConfig(key)", modelcall.ErrFatal)
	}
	if _, err := url.Parse(config.BaseURL); err != nil {
		// The parser's message would repeat any credential in the URL.
		return resp, fmt.Errorf("%w: API.BaseURL is not a URL", modelcall.ErrFatal)
	}
	if config.APIType == openai.APITypeAnthropic {
		// go-openai sends no key for this type, and the compatible endpoint takes a bearer token.
		config.APIType, config.APIVersion = openai.APITypeOpenAI, ""
	}
	config.HTTPClient = x

	resp, err = method(openai.NewClientWithConfig(config), ctx, req)
	switch {
	case err == nil:
		return resp, nil
	case x.reply != nil:
		return resp, x.unusable("the reply is not what an OpenAI-compatible server sends")
	}
	return resp, x.secrets.InErrors.Error(err)
}

// unusable returns the error for a body that lacks what was asked for, and quotes it.
func (x *exchange) unusable(problem string) error {
	if len(bytes.TrimSpace(x.reply)) == 0 {
		return errors.New("the server's reply has an empty body")
	}
	return fmt.Errorf("%s: %s", problem, x.secrets.InErrors.Quote(string(x.reply[:min(len(x.reply), api.MaxError)])))
}

// Do implements [openai.HTTPDoer].
func (x *exchange) Do(req *http.Request) (*http.Response, error) {
	ctx := req.Context()
	body, err := api.TakeBody(req)
	if err == nil && x.rewrite != nil {
		ctx, body, err = x.rewrite(ctx, body)
	}
	if err != nil {
		return nil, err
	}
	req = api.Describe(req.WithContext(ctx), body, nil)
	api.HideCredentials(req)
	x.secrets = api.SecretsOf(req)

	resp, err := withSafeDefaults(x.config.HTTPClient).Do(req)
	if wrapper, ok := errors.AsType[*url.Error](err); ok {
		err = wrapper.Err // the URL in front would bury the message
	}
	if api.BadTLS(err) && !modelcall.Stops(err) {
		err = api.Unreachable(req, err)
	}
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()

	if body, err = x.secrets.ReadBody(x.op, req, resp); err != nil {
		return nil, err
	}
	if resp.StatusCode/100 != 2 || mayBeError(body) {
		if f := x.secrets.Inspect(x.op, resp, body).Failure; f != nil {
			return nil, defaultmodel.Explain(cmp.Or(f.Fatal(req), error(f)), api.Of(req).Model)
		}
	}
	x.reply = body
	return api.Respond(req, api.Reply{Status: resp.StatusCode, Body: body}, resp.Header), nil
}

// mayBeError reports whether a 200, which go-openai takes for success, has an
// error where it would spoil the first choice.
func mayBeError(body []byte) bool {
	return bytes.Contains(body, []byte(`"error"`)) && slices.ContainsFunc(
		gjson.GetManyBytes(body, "error", "0.error", "choices.0.error", "message"),
		func(member gjson.Result) bool { return member.Type != gjson.Null })
}

// withSafeDefaults fills in what a default http.Client leaves open: it would wait for
// ever, and carry Azure's key header along a redirect to any host.
func withSafeDefaults(doer openai.HTTPDoer) openai.HTTPDoer {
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
