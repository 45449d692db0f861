package hub

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/ragtest/ragtest/internal/base/safetext"
)

const maxRedirects = 10

// transport is not http.DefaultTransport, which a test may have replaced with
// one that records. A model takes few requests, so no connection is kept.
var transport = &http.Transport{Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true, DisableCompression: true}

// client asks the hub about one repository. Its errors never hold a URL or a
// reply's body, since a redirect's URL is signed and a body may echo the token.
type client struct {
	endpoint                  *url.URL
	repo, token               string
	headTimeout, stallTimeout time.Duration
}

func newClient(env Environment, repo string) (*client, error) {
	endpoint, errEndpoint := env.endpointURL()
	head, errHead := parseTimeout("HF_HUB_ETAG_TIMEOUT", env.etagTimeout)
	stall, errStall := parseTimeout("HF_HUB_DOWNLOAD_TIMEOUT", env.downloadTimeout)
	token := env.readToken()
	if strings.ContainsFunc(token, unicode.IsControl) {
		return nil, fmt.Errorf("%w: the token in HF_TOKEN or its file has a line break or a control character", ErrSetting)
	}
	return &client{endpoint, repo, token, head, stall}, cmp.Or(errEndpoint, errHead, errStall)
}

// send asks for a file and follows redirects, until one satisfies enough.
func (c *client) send(ctx context.Context, method, revision, name string, from int64, enough func(*http.Response) bool) (*http.Response, error) {
	address := c.endpoint.String() + "/" + c.repo + "/resolve/" + url.PathEscape(revision) + "/" + name
	for range maxRedirects {
		req, err := http.NewRequestWithContext(ctx, method, address, nil)
		if err != nil {
			break
		}
		req.Header.Set("User-Agent", "ragtest")
		req.Header.Set("Accept-Encoding", "identity")
		if from > 0 {
			req.Header.Set("Range", fmt.Sprintf("bytes=%d-", from))
		}
		atHub := req.URL.Scheme == c.endpoint.Scheme && strings.EqualFold(req.URL.Host, c.endpoint.Host)
		if atHub {
			c.authorize(req)
		}

		resp, err := transport.RoundTrip(req)
		if err != nil {
			return nil, connectionError(ctx, req.URL.Host, err)
		}
		if resp.StatusCode >= http.StatusBadRequest {
			resp.Body.Close()
			return nil, c.statusError(resp, atHub, revision, name)
		}
		if enough(resp) || !isRedirect(resp) {
			return resp, nil
		}
		resp.Body.Close()
		next, err := resp.Location()
		if err != nil {
			break
		}
		address = next.String()
	}
	return nil, fmt.Errorf("%w: the redirects of %s for %s lead nowhere; check HF_ENDPOINT", ErrDownload, c.endpoint.Host, name)
}

func (c *client) authorize(req *http.Request) {
	if user := c.endpoint.User; user != nil {
		password, _ := user.Password()
		req.SetBasicAuth(user.Username(), password)
	} else if c.token != "" {
		req.Header.Set("Authorization", "Bearer "+c.token)
	}
}

func isRedirect(resp *http.Response) bool { return resp.StatusCode/100 == 3 }

// head asks once which commit a revision is, and what a file is there.
func (c *client) head(ctx context.Context, revision, name string) (commit string, f file, err error) {
	ctx, cancel := context.WithTimeoutCause(ctx, c.headTimeout, fmt.Errorf("no reply in %v (HF_HUB_ETAG_TIMEOUT)", c.headTimeout))
	defer cancel()
	// The first word counts: a store that the hub redirects to has ETags of its own.
	var etag, size string
	resp, err := c.send(ctx, http.MethodHead, revision, name, 0, func(resp *http.Response) bool {
		h := resp.Header
		commit, etag, size = cmp.Or(commit, h.Get("X-Repo-Commit")), cmp.Or(etag, h.Get("X-Linked-Etag")), cmp.Or(size, h.Get("X-Linked-Size"))
		if !isRedirect(resp) {
			etag, size = cmp.Or(etag, h.Get("ETag")), cmp.Or(size, h.Get("Content-Length"))
		}
		return commit != "" && etag != "" && size != ""
	})
	if err != nil {
		return "", file{}, err
	}
	resp.Body.Close()
	f = file{name: name, etag: strings.Trim(strings.TrimPrefix(etag, "W/"), `"`)}
	f.size, err = strconv.ParseInt(size, 10, 64)
	if err != nil || f.size < 0 || !hashPattern.MatchString(commit) || !hashPattern.MatchString(f.etag) {
		return "", file{}, fmt.Errorf("%w: %s gave no commit, hash and size for %s, as a model hub does; check HF_ENDPOINT and any proxy",
			ErrDownload, c.endpoint.Host, name)
	}
	return commit, f, nil
}

func connectionError(ctx context.Context, host string, err error) error {
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return fmt.Errorf("%w: %s: %w; behind a proxy that inspects traffic, trust its certificate", ErrDownload, host, err)
	}
	text := cmp.Or(context.Cause(ctx), err).Error()
	text, _, _ = strings.Cut(text, `"`) // net/http quotes what it cannot parse
	return &transient{what: fmt.Sprintf("the connection to %s failed: %s", host, safetext.Clip(text, 200))}
}

func (c *client) statusError(resp *http.Response, atHub bool, revision, name string) error {
	status, code := resp.StatusCode, resp.Header.Get("X-Error-Code")
	answered := strings.TrimSpace(fmt.Sprintf("%s answered %d %s", resp.Request.URL.Host, status, http.StatusText(status)))
	tokenAdvice := "set HF_TOKEN to a token that may read it"
	if c.token != "" {
		tokenAdvice = "check that your token (HF_TOKEN, or the one from hf auth login) is valid and may read it"
	}
	switch {
	case code == "EgressLimitReached":
		return fmt.Errorf("%w: the account's download limit is reached (%s); try again later", ErrDenied, answered)
	case status == http.StatusTooManyRequests:
		return &transient{what: answered, wait: askedWait(resp.Header), limited: true}
	case status == http.StatusRequestTimeout, status >= http.StatusInternalServerError:
		return &transient{what: answered, wait: retryAfter(resp.Header)}
	case !atHub: // a signed URL expires, and the next try gets a new one
		return &transient{what: answered}
	case code == "GatedRepo":
		return fmt.Errorf("%w: the model is gated (%s); accept its terms on its page, and %s", ErrDenied, answered, tokenAdvice)
	case code == "RevisionNotFound":
		return fmt.Errorf("%w: it has no revision %s (%s); correct what follows the @", ErrNotFound, revision, answered)
	case code == "RepoNotFound", status == http.StatusNotFound && code != "EntryNotFound" && name == Config:
		return fmt.Errorf("%w: %s; check the name and HF_ENDPOINT, and if the model is private, %s", ErrNotFound, answered, tokenAdvice)
	case status == http.StatusNotFound:
		return missingFile(name)
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		return fmt.Errorf("%w: %s; check the name and any proxy, and if the model is private or gated, %s", ErrDenied, answered, tokenAdvice)
	}
	return fmt.Errorf("%w: %s for %s; check HF_ENDPOINT and any proxy", ErrDownload, answered, name)
}
