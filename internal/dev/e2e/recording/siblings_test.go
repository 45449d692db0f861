package recording

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/internal/dev/testkit"
)

// Each run has a server on a new port.
func TestAPackagePaysOnce(t *testing.T) {
	binary := testkit.Build(t, "./scenario/siblings")
	assert.Equal(t, 2, newCheckout(t, binary).calls())

	c := newCheckout(t, binary)
	require.Equal(t, 2, c.calls("-test.run=Ferries"))
	c.with("RAGTEST_MODE=replay").Fail("-test.run=Trains")
	assert.Zero(t, c.calls("-test.run=Trains"))
	assert.Equal(t, 2, c.with("RAGTEST_MODE=refresh").calls())

	moving := c.with("RAGTEST_MODEL=gpt-6-luna", "RAGTEST_MODE=prune")
	assert.Equal(t, 1, moving.calls("-test.run=Ferries"))
	assert.Contains(t, c.Pass("-test.v", "-test.run=Trains"), "keeps gpt-4o-mini")
	assert.Zero(t, moving.calls("-test.run=Trains"))

	require.NoError(t, os.RemoveAll(filepath.Dir(c.recordings()[0])))
	assert.NotContains(t, c.with("RAGTEST_MODE=replay").Pass("-test.v", "-test.run=Trains"), "gpt-4o-mini")
}
