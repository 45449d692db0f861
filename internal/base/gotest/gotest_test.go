package gotest

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestNamesLeavePlainIDsAlone(t *testing.T) {
	assert.Equal(t, []string{"a_b_2", "a_b", "a_b_3", "_2", "x__[y"}, Names([]string{"a b", "a_b", "a/b", "", "x##[y"}))
}

func TestStampIsDatedAheadAndIgnored(t *testing.T) {
	dir := filepath.Join(t.TempDir(), ".ragtest")
	stamp(dir)
	info, err := os.Stat(filepath.Join(dir, ".gitignore"))
	require.NoError(t, err)
	assert.True(t, info.ModTime().After(time.Now().Add(time.Hour)))
}

type timedT struct {
	testing.TB
	deadline time.Time
}

func (t timedT) Deadline() (time.Time, bool) { return t.deadline, true }

func TestContextKeepsTimeToReport(t *testing.T) {
	for left, reserve := range map[time.Duration]time.Duration{200 * time.Second: 20 * time.Second, time.Hour: 30 * time.Second} {
		end := time.Now().Add(left)
		ctx, cancel := Context(timedT{t, end})
		got, _ := ctx.Deadline()
		cancel()
		assert.WithinDuration(t, end.Add(-reserve), got, time.Second)
	}
}
