package encoder

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/internal/infer/kernel"
)

func TestResultsDependOnNeitherKernelsNorCoresNorBatch(t *testing.T) {
	inputs := randomInputs(1, 37, 5, 14)
	for _, name := range []string{tinyEmbedder, tinyReranker, tinyNLI} {
		dir := readFiles(t, name).widened().write(t)
		useWorkers(t, 1)
		m := mustLoad(t, dir)
		var alone [][]float32
		for i := range inputs {
			alone = append(alone, mustOutput(t, m, inputs[i:i+1])...)
		}
		require.NotEqual(t, alone[1], alone[2])

		for i, kernels := range kernel.Available() {
			useWorkers(t, 5-i)
			m, err := load(dir, kernels)
			require.NoError(t, err)
			require.Equal(t, alone, mustOutput(t, m, inputs), "%s with %s", name, kernels.Name)
		}
	}
}

func TestManyCallers(t *testing.T) {
	useWorkers(t, 3)
	m := mustLoad(t, tinyFolder(tinyNLI))
	inputs := randomInputs(slices.Repeat([]int{3, 20, 9}, 10)...) // more than one stack
	want := mustOutput(t, m, inputs)

	got, errs := make([][][]float32, 8), make([]error, 8)
	var callers sync.WaitGroup
	for i := range got {
		callers.Go(func() { got[i], errs[i] = m.Classify(t.Context(), inputs[i:]) })
	}
	callers.Wait()
	for i := range got {
		require.NoError(t, errs[i])
		require.Equal(t, want[i:], got[i])
	}
	require.Len(t, workers, 3)
}

func TestEveryCoreAndNoMore(t *testing.T) {
	const cores = 4
	for name, c := range map[string]struct {
		callers int
		lengths []int
	}{
		"one input":    {1, []int{5}},
		"one batch":    {1, slices.Repeat([]int{10}, 100)},
		"many callers": {20, []int{5, 6}},
	} {
		dir := readFiles(t, tinyReranker).write(t)
		if name == "one input" {
			dir = readFiles(t, tinyReranker).widened().write(t)
		}
		synctest.Test(t, func(t *testing.T) {
			useWorkers(t, cores)
			m := mustLoad(t, dir)
			var busy, peak atomic.Int32
			m.layers[0].intermediate.activation = func(kernel.Matrix) {
				busy.Add(1)
				time.Sleep(time.Second) // which ends only when nothing else can run
				if now := busy.Load(); now > peak.Load() {
					peak.Store(now)
				}
				time.Sleep(time.Second)
				busy.Add(-1)
			}
			var callers sync.WaitGroup
			for range c.callers {
				callers.Go(func() {
					if _, err := m.Classify(t.Context(), randomInputs(c.lengths...)); err != nil {
						t.Error(err)
					}
				})
			}
			callers.Wait()
			require.EqualValues(t, cores, peak.Load(), name)
		})
	}
}

func TestContextEndsTheWaitForAWorker(t *testing.T) {
	m := mustLoad(t, tinyFolder(tinyReranker))
	synctest.Test(t, func(t *testing.T) {
		useWorkers(t, 1)
		<-workers
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		_, err := m.Classify(ctx, randomInputs(3, stackTokens))
		require.ErrorIs(t, err, context.DeadlineExceeded)
	})
}

func TestContextEndsTheWorkBetweenLayers(t *testing.T) {
	useWorkers(t, 1)
	m := mustLoad(t, tinyFolder(tinyReranker))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	m.layers[0].intermediate.activation = func(kernel.Matrix) { cancel() }
	m.layers[1].intermediate.activation = func(kernel.Matrix) { t.Error("the second layer ran") }
	_, err := m.Classify(ctx, randomInputs(3))
	require.ErrorIs(t, err, context.Canceled)
	require.Len(t, workers, 1)
}

func TestStacks(t *testing.T) {
	var firsts []int
	var starts [][]int
	for first, s := range stacks(randomInputs(500, 8, stackTokens-8, 1, 2)) {
		firsts, starts = append(firsts, first), append(starts, s.starts)
	}
	require.Equal(t, []int{0, 1, 3}, firsts)
	require.Equal(t, [][]int{{0, 500}, {0, 8, stackTokens}, {0, 1, 3}}, starts)
}
