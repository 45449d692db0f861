package pool_test

import (
	"context"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/internal/base/pool"
)

func done(context.Context) (bool, error) { return true, nil }

func TestATurnBlocksOnlyOthersOfItsContext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		shared := pool.WithTurns(t.Context())
		ran, err := pool.InTurn(shared, func(inside context.Context) (bool, error) {
			waiting, cancel := context.WithCancel(shared)
			go func() { synctest.Wait(); cancel() }()
			_, err := pool.InTurn(waiting, done)
			assert.ErrorIs(t, err, context.Canceled)

			_, err = pool.InTurn(pool.WithTurns(t.Context()), done)
			assert.NoError(t, err)
			return pool.InTurn(inside, done)
		})
		require.NoError(t, err)
		assert.True(t, ran)
	})
}

func TestAPanicEndsItsTurn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx := pool.WithTurns(t.Context())
		assert.Panics(t, func() { _, _ = pool.InTurn(ctx, func(context.Context) (bool, error) { panic("oops") }) })
		ran, err := pool.InTurn(ctx, done)
		require.NoError(t, err)
		assert.True(t, ran)
	})
}
