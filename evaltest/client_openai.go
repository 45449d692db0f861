package evaltest

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"
	"unicode"

	openai "github.com/sashabaranov/go-openai"

	"github.com/ragtest/ragtest/internal/base/settings"
	"github.com/ragtest/ragtest/internal/provider/transport/secret"
)

// azureVersion has structured outputs, which go-openai's default lacks.
const azureVersion = "2024-10-21"

// OpenAI returns a go-openai configuration from the environment, on [HTTPClient].
//
// OPENAI_API_KEY and OPENAI_BASE_URL name the endpoint. A base URL alone is
// enough for a local server, and with neither the test replays its recordings.
//
// For Azure OpenAI, set OPENAI_BASE_URL to the resource's URL, or set
// AZURE_OPENAI_ENDPOINT and AZURE_OPENAI_API_KEY. A model's name is then its
// deployment's, and OPENAI_API_VERSION overrides the API version.
//
// The configuration is safe to print. In place of the key it holds a token
// that [HTTPClient] exchanges for it, so wrap its HTTPClient field rather than
// replacing it with a client from elsewhere.
func OpenAI(t testing.TB) openai.ClientConfig {
	t.Helper()
	config, err := openAIConfig(settings.CurrentEndpoint())
	if err != nil {
		t.Fatal(err)
	}
	config.HTTPClient = HTTPClient(t)
	return config
}

func openAIConfig(e settings.Endpoint) (openai.ClientConfig, error) {
	token := secret.StandIn(e.Key)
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

	resource, deployment, pinned := strings.Cut(base.Path, "/openai/deployments/")
	azure := e.Azure || pinned || version != "" || isAzureHost(base.Hostname())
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

func isAzureHost(host string) bool {
	return slices.ContainsFunc(
		[]string{".openai.azure.com", ".openai.azure.us", ".cognitiveservices.azure.com", ".services.ai.azure.com"},
		func(suffix string) bool { return strings.HasSuffix(strings.ToLower(host), suffix) })
}
