package evaltest_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/evaltest/calibrate"
	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/evaltest/rag"
	"github.com/ragtest/ragtest/internal/dev/fakeapi"
)

func TestWhatMayCallAModelIsNotCached(t *testing.T) {
	calibration := calibrate.Suite{Judge: always(goodVerdict), Samples: []calibrate.Sample{{Hallucination: new(false)}}}
	fromTestMain, err := calibration.Evaluate(t.Context())
	require.NoError(t, err)
	// A failing server will do: the call is what counts.
	api := fakeapi.Always(500, "down").API()

	for name, call := range map[string]func(*testing.T){
		"calibrate.Suite.Evaluate": func(t *testing.T) { _, _ = calibration.Evaluate(t.Context()) },
		"calibrate.Report.Check":   func(*testing.T) { _ = fromTestMain.Check(calibrate.MinToldApart(1)) },
		"HTTPClient":               func(t *testing.T) { evaltest.HTTPClient(t) },
		"judge.LLM":                func(t *testing.T) { _, _ = judge.LLM{API: api}.Judge(t.Context(), judge.Sample{}) },
		"rag.LLM":                  func(t *testing.T) { _, _ = rag.LLM{API: api}.Generate(t.Context(), rag.Query{}, nil) },
		"rag.Embedder":             func(t *testing.T) { _, _ = rag.Embedder{API: api}.EmbedQuery(t.Context(), "q") },
	} {
		t.Run(name, func(t *testing.T) {
			log := filepath.Join(t.TempDir(), "testlog.txt")
			require.NoError(t, os.WriteFile(log, nil, 0o600))
			setFlag(t, "test.testlogfile", log)
			call(t)
			assert.NoFileExists(t, log, "go test caches a run that leaves its log")
		})
	}
}
