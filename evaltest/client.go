package evaltest

import (
	"net/http"
	"testing"

	openai "github.com/sashabaranov/go-openai"

	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/base/settings"
	"github.com/ragtest/ragtest/internal/eval/session"
	"github.com/ragtest/ragtest/internal/provider/api"
	"github.com/ragtest/ragtest/internal/provider/client"
)

// These say why [HTTPClient] did not make a model call. [errors.Is] finds them
// in the client's error, in that of a question or a run that needed the call,
// and in that of a gate which failed for it.
var (
	// ErrNoRecording means that a request has no usable recording, and may not be asked.
	ErrNoRecording = modelcall.ErrMiss
	// ErrBudget means that RAGTEST_BUDGET does not cover the call, or that the
	// model has no price to hold to it. It stops the run.
	ErrBudget = modelcall.ErrBudget
)

// PlaceholderKey is for an SDK that will not start without a key:
//
//	key := cmp.Or(os.Getenv("ANTHROPIC_API_KEY"), evaltest.PlaceholderKey)
//
// [HTTPClient] never sends a request that carries it, to any host. A call
// replays, or fails with [ErrNoRecording]. For AWS, make it the access key's ID.
const PlaceholderKey = api.PlaceholderKey

// Recorder makes clients like that of [HTTPClient], which know more routes.
type Recorder struct {
	// Paths are more path endings to treat as model calls, such as a gateway's
	// "/llm/generate". Any POST to one is recorded, whatever its shape, and is
	// matched by its body, path and query. Never list the service under
	// test: its answers would replay.
	Paths []string
}

// Client is [HTTPClient] with the recorder's paths. An empty path or a URL ends the test.
func (r Recorder) Client(t testing.TB) *http.Client {
	t.Helper()
	paths, err := api.ParsePaths(r.Paths)
	if err != nil {
		t.Fatalf("Recorder.Paths: %v", err)
	}
	return session.HTTPClient(t, paths)
}

// HTTPClient returns a client that records, replays, retries and paces the
// model calls of any SDK.
//
// A model call has the path and the shape of an API of OpenAI, Anthropic,
// Gemini, Vertex, Ollama, Bedrock, Cohere, Jina or Voyage, at any host.
// [Recorder] adds routes. Other requests pass through, and are counted in the
// log. Replies are saved in testdata/ragtest/<top-level test>/, to be
// committed, and a reply that another test of the package has is copied. A
// call with no recording is asked if it has a credential, or a host other than
// a provider's default, unless it carries [PlaceholderKey]. Otherwise it fails
// with an error that says what changed.
//
// These variables apply:
//
//	RAGTEST_MODE     auto (default), replay (never ask), refresh (ask anew), or
//	                 prune (as auto, then drop what a complete, passing test did not use)
//	RAGTEST_BUDGET   the most US dollars that the test binary may spend
//	RAGTEST_PRICES   model=input/output,... in US dollars per million tokens
//	RAGTEST_TIMEOUT  the time allowed for one try of a call; 2m by default
//
// Pass on the context that a [Suite] provides, so that calls count toward
// their question. Calls under any other context are logged when t ends, and t
// fails if one of them met a missing recording or a spent budget, even if the
// code under test hid the error. If t ran a suite, the same goes for a bad key,
// an unknown model and spent credit.
//
// Do not call the service under test through this client if it mimics a
// provider's API: its answers would replay.
func HTTPClient(t testing.TB) *http.Client {
	t.Helper()
	return Recorder{}.Client(t)
}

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
//
// While parallel tests have different default models, a wrapper also sees requests
// for ragtest:default-model. Pass them on, with their context: they never reach a
// network.
func OpenAI(t testing.TB) openai.ClientConfig {
	t.Helper()
	config, err := client.Config(settings.CurrentEndpoint())
	if err != nil {
		t.Fatal(err)
	}
	config.HTTPClient = HTTPClient(t)
	return config
}
