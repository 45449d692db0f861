package transport

import (
	"errors"
	"net/http"

	"github.com/ragtest/ragtest/internal/provider/api"
)

// Network returns a pool of connections with the settings of
// [http.DefaultTransport], or that transport itself if a test has replaced it.
func Network() http.RoundTripper {
	standard, ok := http.DefaultTransport.(*http.Transport)
	if !ok {
		return http.DefaultTransport
	}
	pool := standard.Clone()
	// The default of two would make most calls of each round dial anew.
	pool.MaxIdleConns, pool.MaxIdleConnsPerHost = 0, 256
	return pool
}

// CheckRedirect is for an [http.Client] over a [Transport]. A model call is
// never redirected. Any other request is, unless that would take a credential
// elsewhere: net/http does not know that headers such as Api-Key hold one.
func CheckRedirect(req *http.Request, via []*http.Request) error {
	const maxRedirects = 10
	first := via[0]
	switch {
	case len(via) >= maxRedirects:
		return errors.New("stopped after 10 redirects")
	case (req.URL.Host != first.URL.Host || req.URL.Scheme != first.URL.Scheme) && len(api.Credentials(first)) > 0:
		return http.ErrUseLastResponse
	}
	return nil
}
