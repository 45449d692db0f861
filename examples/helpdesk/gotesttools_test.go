package helpdesk

import (
	"testing"

	"gotest.tools/v3/assert"
)

// Check returns an error, so any assertion library can take it.
func TestWithGotestTools(t *testing.T) {
	suite := newSuite(t)
	result, err := suite.Evaluate(t.Context(), newBot(suite.Docs, 3))
	assert.NilError(t, err)
	assert.NilError(t, result.Check(t.Context(), gates...))
}
