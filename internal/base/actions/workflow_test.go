package actions

import (
	"os"
	"regexp"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The runner has dropped node20, which actionlint still accepts.
func TestExampleWorkflowsUseActionsOnNode24(t *testing.T) {
	firstOnNode24 := map[string]int{"actions/checkout": 5, "actions/setup-go": 6, "actions/upload-artifact": 6, "actions/download-artifact": 7}
	for _, path := range []string{"../../../examples/ci/evals.yml", "../../../examples/ci/gate.yml", "../../../docs/reports.md"} {
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		uses := regexp.MustCompile(`uses: (\S+)@v(\d+)`).FindAllStringSubmatch(string(text), -1)
		require.NotEmpty(t, uses, path)
		for _, use := range uses {
			version, _ := strconv.Atoi(use[2])
			require.Contains(t, firstOnNode24, use[1])
			assert.GreaterOrEqual(t, version, firstOnNode24[use[1]], "%s in %s", use[1], path)
		}
	}
}
