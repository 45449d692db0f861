//go:build scenario

package recording

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/ragtest/ragtest/internal/dev/fakeapi"
	"github.com/ragtest/ragtest/internal/dev/testkit"
)

// Only a real process has go test's deadline. Package transport tests every
// other wait on a fake clock.
func TestSlow(t *testing.T) {
	binary := testkit.Build(t, "./scenario")

	t.Run("a server that hangs leaves time to report", func(t *testing.T) {
		t.Parallel()
		output := newCheckout(t, binary).asking(&fakeapi.Provider{Delay: time.Hour}).Fail("-test.timeout=20s")
		assert.Contains(t, output, "-timeout")
		assert.NotContains(t, output, "panic")
	})

	t.Run("ten thousand questions replay", func(t *testing.T) {
		t.Parallel()
		c := newCheckout(t, binary).with("QUESTIONS=10000", "SYSTEMS=1")
		assert.Equal(t, 10000, c.calls())
		c.Pass()
	})
}
