package model

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/internal/base/gotest"
	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/base/progress"
	"github.com/ragtest/ragtest/internal/dev/fakehub"
	"github.com/ragtest/ragtest/internal/dev/testkit"
	"github.com/ragtest/ragtest/internal/infer/hub"
)

func numbered(n int) []string {
	texts := make([]string, n)
	for i := range texts {
		texts[i] = fmt.Sprint("the text with the number ", i)
	}
	return texts
}

func waitFor(t *testing.T, condition func() bool) {
	t.Helper()
	require.Eventually(t, condition, time.Minute, time.Millisecond)
}

func TestARerunLoadsNothing(t *testing.T) {
	r := newRig(t)
	name := "acme/nli@" + r.Push("acme/nli", "main", filesOf(t, tinyNLI))
	want := classify(t, name, pairs...)

	restart()
	r.Requests()
	// Hashing the weights would now fail.
	weights, _ := filepath.Glob(filepath.Join(r.Cache, "*", "snapshots", "*", hub.Weights))
	if _, err := os.Readlink(weights[0]); err == nil {
		require.NoError(t, os.WriteFile(weights[0], nil, 0o644))
		defer func() {
			_, err := Open(name).Classify(t.Context(), []Pair{{"a new", "pair"}})
			assert.ErrorIs(t, err, hub.ErrCorrupt)
		}()
	}
	require.NoError(t, Prepare(t.Context(), Open(name)))
	_, err := Open(name).Labels(t.Context())
	require.NoError(t, err)
	assert.Equal(t, want, classify(t, name, pairs...))
	assert.Empty(t, networks)
	assert.Empty(t, r.Requests())
}

func TestOnlyWhatIsMissingIsComputed(t *testing.T) {
	r := newRig(t)
	first := embed(t, tinyEmbedder, texts[0], texts[1], texts[0])
	assert.Equal(t, 2, computed())
	want := slices.Clone(first[0])
	first[0][0] = 99
	assert.Equal(t, want, first[2], "each vector is its caller's own")

	restart()
	assert.Equal(t, want, embed(t, tinyEmbedder, texts[2], texts[0])[1])
	assert.Equal(t, 1, computed())
	for name, content := range testkit.Files(t, r.results) {
		assert.NotContains(t, name+content, "Refunds")
	}
}

func TestDamagedResultsAreComputedAgain(t *testing.T) {
	r := newRig(t)
	want := embed(t, tinyEmbedder, texts[0])
	restart()
	files, _ := filepath.Glob(filepath.Join(r.results, "*"))
	require.Len(t, files, 1)
	data, _ := os.ReadFile(files[0])
	data[len(data)-10] ^= 1
	require.NoError(t, os.WriteFile(files[0], data, 0o644))
	assert.Equal(t, want, embed(t, tinyEmbedder, texts[0]))
	assert.Equal(t, 1, computed())
}

func TestAFolderThatChangesGivesNewResults(t *testing.T) {
	newRig(t)
	dir := filepath.Join(t.TempDir(), "model")
	_, err := Open(dir).Embed(t.Context(), texts)
	require.ErrorIs(t, err, hub.ErrNotFound)

	files := filesOf(t, tinyEmbedder)
	original := embed(t, writeFolder(t, dir, files), texts[0])
	pooled := embed(t, writeFolder(t, dir, fakehub.Files{poolingFile: []byte(`{"pooling_mode": "cls"}`)}), texts[0])
	assert.NotEqual(t, original, pooled)

	weights := files[hub.Weights]
	for i := len(weights) / 2 &^ 3; i < len(weights); i += 4 {
		weights[i+2] ^= 0x10
	}
	writeFolder(t, dir, files)
	require.NoError(t, os.Chtimes(filepath.Join(dir, hub.Weights), time.Time{}, time.Now().Add(time.Minute)))
	assert.NotEqual(t, pooled, embed(t, dir, texts[0]))
}

func TestWhereResultsAreKept(t *testing.T) {
	newRig(t)
	home := t.TempDir()
	for _, variable := range []string{"HOME", "USERPROFILE", "XDG_CACHE_HOME", "LocalAppData"} {
		t.Setenv(variable, home)
	}
	user, err := os.UserCacheDir()
	require.NoError(t, err)
	for value, want := range map[string]string{
		"": filepath.Join(user, "ragtest"), "1": filepath.Join(user, "ragtest"), "off": "", "OFF": "", "0": "",
		home: home, "~/kept": filepath.Join(home, "kept"), ".cache": filepath.Join(gotest.ModuleRoot(), ".cache"),
	} {
		t.Setenv("RAGTEST_CACHE", value)
		assert.Equal(t, want, Open("any").instance().env.resultsDir(), "%q", value)
	}
}

func TestResultsThatCannotBeKept(t *testing.T) {
	newRig(t)
	want := embed(t, tinyEmbedder, texts...)
	for _, value := range []string{"off", filepath.Join(writeFolder(t, t.TempDir(), fakehub.Files{"file": nil}), "file")} {
		restart()
		t.Setenv("RAGTEST_CACHE", value)
		assert.Equal(t, want, embed(t, tinyEmbedder, texts...))
		assert.Equal(t, len(texts), computed())
	}
}

// holdWeights sends half of the weights, and the rest of them once release is called.
func (r *rig) holdWeights() (started chan struct{}, release func()) {
	started, released := make(chan struct{}, 100), make(chan struct{})
	r.Intercept(func(w http.ResponseWriter, req *http.Request, seen fakehub.Request, serve http.HandlerFunc) {
		if !seen.AtStore {
			serve(w, req)
			return
		}
		rest := fakehub.SendPart(w, req, serve, 1000)
		started <- struct{}{}
		select {
		case <-released:
			_, _ = w.Write(rest)
		case <-req.Context().Done():
		}
	})
	return started, func() { close(released) }
}

func waiting() int {
	work.mu.Lock()
	defer work.mu.Unlock()
	return work.waiting
}

func TestRacingCallersShareAllWork(t *testing.T) {
	r := newRig(t)
	t.Setenv("RAGTEST_CACHE", "off")
	name := "acme/m@" + r.Push("acme/m", "main", filesOf(t, tinyEmbedder))
	_, release := r.holdWeights()
	own := numbered(32)
	got := make([][][]float32, len(own))
	var wg sync.WaitGroup
	for i := range own {
		wg.Go(func() { got[i], _ = Open(name).Embed(t.Context(), []string{texts[0], texts[1], own[i]}) })
	}
	waitFor(t, func() bool { return waiting() == 2+len(own) })
	release()
	wg.Wait()

	assert.Equal(t, 2+len(own), computed())
	assert.Len(t, r.Downloads(), 1)
	for i := range own {
		assert.Equal(t, embed(t, tinyEmbedder, texts[0], texts[1], own[i]), got[i])
	}
}

func TestTwoNamesShareOneNetwork(t *testing.T) {
	r := newRig(t)
	commit := r.Push("acme/m", "main", filesOf(t, tinyEmbedder))
	var loaded []*network
	for _, name := range []string{"acme/m", "acme/m@" + commit} {
		d, err := Open(name).describe(t.Context(), embedder)
		require.NoError(t, err)
		n, err := d.load(t.Context())
		require.NoError(t, err)
		loaded = append(loaded, n)
	}
	assert.Same(t, loaded[0], loaded[1])
}

func TestACancelledCallerLeavesItsWorkToTheNext(t *testing.T) {
	r := newRig(t)
	r.Push("acme/m", "main", filesOf(t, tinyEmbedder))
	started, release := r.holdWeights()
	ctx, meter := modelcall.WithMeter(t.Context())
	ctx, cancel := context.WithCancel(ctx)
	first, second := make(chan error), make(chan [][]float32)
	go func() {
		_, err := Open("acme/m").Embed(ctx, texts[:2])
		first <- err
	}()
	<-started
	go func() {
		vectors, _ := Open("acme/m").Embed(t.Context(), texts[:3])
		second <- vectors
	}()
	waitFor(t, func() bool { return waiting() == 3 })
	cancel()
	err := <-first
	assert.ErrorIs(t, err, context.Canceled)
	assert.NotErrorIs(t, err, modelcall.ErrFatal)
	assert.NoError(t, meter.Read().Blocked)
	release()
	assert.Equal(t, embed(t, tinyEmbedder, texts[:3]...), <-second)
}

func TestResultsAreKeptAsTheyArrive(t *testing.T) {
	newRig(t)
	many := numbered(20_000)
	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan error)
	go func() {
		_, err := Open(tinyEmbedder).Embed(ctx, many)
		done <- err
	}()
	waitFor(t, func() bool { return computed() > 0 })
	cancel()
	assert.ErrorIs(t, <-done, context.Canceled)
	assert.Zero(t, waiting())
	before := computed()

	restart()
	d, err := Open(tinyEmbedder).describe(t.Context(), embedder)
	require.NoError(t, err)
	kept := slices.DeleteFunc(many, func(text string) bool { return d.results.Get(d.results.Key(text, "")) == nil })
	assert.Len(t, kept, before)
}

func TestAFailureIsSharedUntilASettingChanges(t *testing.T) {
	r := newRig(t)
	r.Push("acme/m", "main", filesOf(t, tinyEmbedder))
	r.Intercept(func(w http.ResponseWriter, req *http.Request, seen fakehub.Request, serve http.HandlerFunc) {
		if seen.File == hub.Weights && seen.Method == http.MethodGet && !seen.AtStore && seen.Header.Get("Authorization") == "" {
			fakehub.Refuse(w, http.StatusUnauthorized, "GatedRepo")
			return
		}
		serve(w, req)
	})
	for name, want := range map[string]error{"acme/m": hub.ErrDenied, "acme/none": hub.ErrNotFound} {
		ctx, meter := modelcall.WithMeter(t.Context())
		_, first := Open(name).Embed(ctx, texts)
		require.ErrorIs(t, first, want)
		assert.Equal(t, first, meter.Read().Blocked)
		r.Requests()
		for _, text := range numbered(500) {
			_, err := Open(name).Embed(ctx, []string{text})
			require.EqualError(t, err, first.Error())
		}
		assert.EqualError(t, Prepare(ctx, Open(name)), first.Error())
		assert.Empty(t, r.Requests())
	}
	t.Setenv("HF_TOKEN", "t")
	embed(t, "acme/m", texts...)

	restart()
	t.Setenv("HF_HOME", t.TempDir())
	t.Setenv("HF_HUB_OFFLINE", "1")
	_, err := Open("acme/m").Embed(t.Context(), texts)
	assert.ErrorIs(t, err, hub.ErrOffline)
}

func TestAFailureIsForgottenInTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		o, tries := newOnce[int](), 0
		work := func(context.Context) (int, error) {
			if tries++; tries == 1 {
				return 0, hub.ErrDownload
			}
			return tries, nil
		}
		for _, want := range []int{0, 0, 2, 2, 2, 2} {
			got, _ := o.do(t.Context(), work)
			assert.Equal(t, want, got)
			time.Sleep(failureMemory * 2 / 3)
		}
	})
}

func TestPrepareSaysTheTotalOnceAndLoadsNothing(t *testing.T) {
	r := newRig(t)
	var total int
	for name, dir := range map[string]string{"acme/a": tinyEmbedder, "acme/b": tinyNLI} {
		files := filesOf(t, dir)
		r.Push(name, "main", files)
		total += len(files[hub.Tokenizer]) + len(files[hub.Weights])
	}
	var wg sync.WaitGroup
	for range 16 {
		wg.Go(func() {
			assert.NoError(t, Prepare(t.Context(), Open("acme/a"), Open("acme/b"), Open("acme/a@main"), Open(tinyReranker)))
		})
	}
	wg.Wait()
	assert.Regexp(t, `^ragtest: 2 models to download, `+progress.Size(int64(total))+` in all.*\n(.*downloading.*\n.*downloaded.*\n){2}$`, r.notes())
	assert.Len(t, r.Downloads(), 2)
	assert.Empty(t, networks)
}

func TestOnlyALongStretchOfWorkIsReported(t *testing.T) {
	notes := progress.Capture(t)
	synctest.Test(t, func(*testing.T) {
		var a activity
		run := func(inputs int, download time.Duration) {
			a.add(inputs)
			time.Sleep(download)
			a.begin()
			for range inputs {
				time.Sleep(time.Second)
				a.add(-1)
				a.computed(1, true)
			}
		}
		run(9, time.Minute)
		time.Sleep(time.Minute)
		run(6, 0)
		run(7, 0)
		a.add(500)
		run(7, 0)
	})
	assert.Equal(t, "ragtest: running local models: 10 inputs done in 10s; results are kept for the next run\n"+
		"ragtest: running local models: 20 inputs done in 20s, 500 waiting; results are kept for the next run\n", notes())
}

func TestOneLineSpeaksForAllModels(t *testing.T) {
	r := newRig(t)
	file := filepath.Join(writeFolder(t, t.TempDir(), fakehub.Files{"file": nil}), "file")
	for cache, fate := range map[string]string{r.results: "are kept", "off": "are not being kept", file: "are not being kept"} {
		restart()
		t.Setenv("RAGTEST_CACHE", cache)
		embed(t, tinyEmbedder, texts[0])
		notes := progress.Capture(t)
		work.clock = new(progress.Clock) // begun long ago, so a line is due
		classify(t, tinyNLI, pairs[0])
		features(t, tinyNLI, texts[0])
		classify(t, tinyReranker, pairs[0])
		assert.Regexp(t, `^ragtest: running local models: 2 inputs done .*; results `+fate+`.*\n$`, notes())
	}
}
