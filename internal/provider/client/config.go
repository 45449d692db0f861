package client

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"unicode"

	"github.com/sashabaranov/go-openai"

	"github.com/ragtest/ragtest/internal/base/settings"
	"github.com/ragtest/ragtest/internal/provider/api"
)

// azureVersion has structured outputs, which go-openai's default lacks.
const azureVersion = "2024-10-21"

// Config returns the go-openai configuration for e. In place of the key it
// holds an [api.StandIn], which package transport exchanges.
func Config(e settings.Endpoint) (openai.ClientConfig, error) {
	token := api.StandIn(e.Key)
	config := openai.DefaultConfig(token)
	if strings.ContainsFunc(e.Key, unicode.IsControl) {
		return config, errors.New("the API key in the environment holds a line break or another control character")
	}
	if e.URL == "" {
		return config, nil
	}
	// The value is never quoted: it may hold a key.
	base, err := url.Parse(e.URL)
	if err != nil || base.Host == "" || base.Scheme != "http" && base.Scheme != "https" {
		return config, fmt.Errorf("%s is not an http or https URL, such as http://localhost:11434/v1", e.Variable)
	}
	query := base.Query()
	version := query.Get("api-version")
	if query.Del("api-version"); len(query) > 0 {
		return config, fmt.Errorf("%s has a query other than api-version; a key belongs in OPENAI_API_KEY", e.Variable)
	}
	base.RawQuery, base.Fragment = "", ""
	base.Path = strings.TrimRight(base.Path, "/")
	// Portals show the URL of an operation, and that is what gets pasted.
	base.Path = strings.TrimSuffix(base.Path, "/chat/completions")

	resource, deployment, pinned := strings.Cut(base.Path, api.AzureDeployments)
	azure := e.Azure || pinned || version != "" || api.IsAzure(base.Hostname())
	if !azure || strings.HasSuffix(base.Path, "/v1") {
		config.BaseURL, config.APIVersion = base.String(), version
		return config, nil
	}
	base.Path = strings.TrimSuffix(resource, "/openai")
	config = openai.DefaultAzureConfig(token, base.String())
	config.APIVersion = cmp.Or(version, e.APIVersion, azureVersion)
	// The default mapper drops dots and colons from names.
	config.AzureModelMapperFunc = func(model string) string { return cmp.Or(deployment, model) }
	return config, nil
}
