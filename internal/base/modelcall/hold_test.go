package modelcall

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestReplyIsKeptOnlyIfEveryHoldKeepsIt(t *testing.T) {
	for _, c := range []struct{ inner, outer bool }{{true, true}, {true, false}, {false, true}, {false, false}} {
		ctx, outer := WithHold(t.Context())
		ctx, inner := WithHold(ctx)
		var told []bool
		settle := func(keep bool) error { told = append(told, keep); return nil }

		require.NoError(t, WhenSettled(ctx, settle))
		assert.Empty(t, told)
		require.NoError(t, inner.Settle(c.inner))
		require.NoError(t, outer.Settle(c.outer))
		require.NoError(t, WhenSettled(ctx, settle), "a reply that arrives late")
		assert.Equal(t, []bool{c.inner && c.outer, c.inner && c.outer}, told)
	}
}
