package evaltest

import (
	"testing"

	openai "github.com/sashabaranov/go-openai"

	"github.com/ragtest/ragtest/internal/base/settings"
	"github.com/ragtest/ragtest/internal/provider/client"
)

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

var openAIConfig = client.Config
