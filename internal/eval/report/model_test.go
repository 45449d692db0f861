package report

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestVersion1StillOpensAndLosesNothing(t *testing.T) {
	want, err := os.ReadFile("testdata/result-v1.json")
	require.NoError(t, err)
	got, err := sample(t).JSON()
	require.NoError(t, err)
	assert.JSONEq(t, string(want), string(got))
}

func TestParseRefuses(t *testing.T) {
	for file, want := range map[string]string{
		`{"version": 2, "systems": "of another shape"}`:           "has version 2, and this ragtest reads up to 1: upgrade ragtest",
		`{"recursive": {"total_questions": 21}}`:                  "it has no version",
		`{"version": 1, "syst`:                                    "not a result file",
		`{"version": 1, "systems": 3}`:                            "damaged result file",
		`{"version": 1, "systems": [{"answers": [{"id": "a"}]}]}`: `"a", which is not among the questions`,
		`{"version": 1, "questions": [{"id": "a"}], "systems": [{"answers": [{"id": "a", "contexts": [0]}]}]}`: "there is no passage 0",
		`{"version": 1, "systems": [{"gates": [{"comparisons": [0]}]}]}`:                                       "there is no comparison 0",
	} {
		_, err := Parse([]byte(file))
		assert.ErrorContains(t, err, want, file)
	}
}
