package transport_test

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/dev/fakeapi"
	"github.com/ragtest/ragtest/internal/provider/record"
	"github.com/ragtest/ragtest/internal/provider/transport"
)

// sibling returns a run of another test of r's package, with r's provider.
func (r *rig) sibling(test string) *rig {
	s := r.rerun(r.provider)
	s.rt.Close()
	s.folder = record.NewFolder(r.root, test)
	s.rt = transport.New(r.provider, s.folder, new(transport.Shared))
	return s
}

// later returns a run on a copy of r's files, of which this process knows nothing.
func (r *rig) later() *rig {
	next := newRig(r.t, r.provider)
	require.NoError(r.t, os.CopyFS(next.root, os.DirFS(r.root)))
	return next
}

func corpus(texts ...string) string {
	return `{"model":"e","input":["` + strings.Join(texts, `","`) + `"]}`
}

func TestAnotherTestsReplyIsCopied(t *testing.T) {
	a := newRig(t, &fakeapi.Provider{})
	want := a.ok(a.ask("q"))
	a.ok(a.post(base+"/embeddings", corpus("one", "three")))

	for _, b := range []*rig{a.later().sibling("TestB"), a.sibling("TestB")} {
		before := b.calls()
		assert.Equal(t, want, b.ok(b.ask("q")))
		b.ok(b.post(base+"/embeddings", corpus("three")))
		assert.Equal(t, modelcall.Usage{Replayed: 2}, b.meter.Read().Usage)
		b.ok(b.post(base+"/embeddings", corpus("one", "seven")))
		require.Equal(t, before+1, b.calls())
		assert.JSONEq(t, corpus("seven"), b.provider.Calls()[before].Text)
		assert.Contains(t, b.read(b.files()[0]), `"test": "TestB"`)

		removed, err := b.sibling("TestBot").folder.Prune()
		require.NoError(t, err)
		assert.Equal(t, 3, removed)
		offline := b.sibling("TestB")
		assert.Equal(t, want, offline.ok(offline.post(keyless+"/chat/completions", question("q"))))
		offline.ok(offline.post(keyless+"/embeddings", corpus("one", "three", "seven")))
	}
}

func TestWhichServersShareReplies(t *testing.T) {
	for _, c := range []struct {
		first, second string
		shared        bool
	}{
		{base, base, true},
		{base, "https://other.test/v1", false},
		{base + "/blue", base + "/green", false},
		{base + "/projects/a/locations/eu", base + "/projects/b/locations/us", true},
		{base, keyless, true},
		{"http://127.0.0.1:65001/v1", keyless, false},
		{"http://localhost:11434/v1", "http://localhost:11434/v1", true},
		{"http://localhost:8080/v1", "http://localhost:8081/v1", false},
		{base + "/projects/hr", base + "/projects/legal", false},
		{"http://127.0.0.1:65001/v1", "http://127.0.0.1:65002/v1", false},
	} {
		a := newRig(t, &fakeapi.Provider{})
		first := a.ok(a.post(c.first+"/chat/completions", question("q")))
		for _, b := range []*rig{a.later().sibling("TestB"), a.sibling("TestB")} {
			assert.Equal(t, c.shared, first == b.post(c.second+"/chat/completions", question("q")).body, c)
		}
	}
}

func TestARequestThatIsSteeredElsewhereSharesNothing(t *testing.T) {
	for name, shared := range map[string]bool{"X-Gateway-Config": false, "X-Request-Id": true, "X-Stainless-Lang": true, "X-Gateway-Key": true} {
		a := newRig(t, &fakeapi.Provider{})
		first := a.ok(a.ask("q"))
		for i, url := range []string{chatURL, keyless + "/chat/completions"} {
			b := a.later().sibling(fmt.Sprint("Test", i))
			b.header.Set(name, "new")
			assert.Equal(t, shared, first == b.post(url, question("q")).body, name)
		}
		b := a.sibling("TestQuery")
		assert.NotEqual(t, first, b.ok(b.post(chatURL+"?backend=other", question("q"))))
	}
}

func TestOfAnUnnamedServerOnlyVectorsAreCopied(t *testing.T) {
	a := newRig(t, &fakeapi.Provider{})
	a.ok(a.ask("q"))
	a.ok(a.post(base+"/embeddings", corpus("one")))
	for _, file := range a.files() {
		a.rewrite(file, func(s string) string { return strings.Replace(s, `"server"`, `"unknown"`, 1) })
	}
	b := a.sibling("TestB")
	b.ok(b.post(base+"/embeddings", corpus("one")))
	assert.Equal(t, 2, a.calls())
	assert.Contains(t, b.warnings(), "name no server")
	b.ok(b.ask("q"))
	assert.Equal(t, 3, a.calls())
}

func TestAMockedNetworkSharesNothing(t *testing.T) {
	a := newRig(t, &fakeapi.Provider{})
	a.ok(a.ask("real"))
	standard := http.DefaultTransport
	http.DefaultTransport = a.provider
	mocked := a.sibling("TestMocked")
	http.DefaultTransport = standard
	mocked.ok(mocked.ask("real"))
	mocked.ok(mocked.ask("scripted"))
	a.ok(a.ask("scripted"))
	assert.Equal(t, 4, a.calls())
}

func TestOnlyASoundFileIsCopied(t *testing.T) {
	for _, change := range [][2]string{{"{", "<<<"}, {`"choices"`, `"chosen"`}, {`"version": 1`, `"version": 2`}} {
		a := newRig(t, &fakeapi.Provider{})
		a.ok(a.ask("q"))
		a.rewrite(a.files()[0], func(s string) string { return strings.Replace(s, change[0], change[1], 1) })
		left := a.read(a.files()[0])
		b, c := a.sibling("TestB"), a.sibling("TestC")
		assert.Contains(t, b.ok(b.ask("q")), "reply 2", change)
		assert.Contains(t, c.ok(c.ask("q")), "reply 2", change)
		assert.Empty(t, b.warnings())
		assert.Equal(t, left, a.read(a.files()[0]))
	}
}

func TestNoTestPassesWithoutItsOwnCopy(t *testing.T) {
	const url = keyless + "/chat/completions"
	a := newRig(t, &fakeapi.Provider{})
	a.ok(a.post("http://127.0.0.1:65001/v1/chat/completions", question("elsewhere")))
	a.header.Set("Authorization", "Bearer "+apiKey)
	want := a.ok(a.post(url, question("q")))

	b := a.sibling("TestKeyless")
	assert.Equal(t, want, b.ok(b.post(url, question("q"))))
	err := b.post(url, question("elsewhere")).err
	assert.ErrorIs(t, err, modelcall.ErrMiss)
	assert.ErrorContains(t, err, a.folder.String())
	assert.Len(t, b.files(), 1)

	b = a.sibling("TestUnwritable")
	require.NoError(t, os.WriteFile(filepath.Join(b.root, b.folder.String()), nil, 0o644))
	assert.ErrorIs(t, b.post(url, question("q")).err, modelcall.ErrFatal)

	t.Setenv("RAGTEST_MODE", "replay")
	b = a.sibling("TestReplay")
	err = b.post(url, question("q")).err
	assert.ErrorIs(t, err, modelcall.ErrMiss)
	assert.ErrorContains(t, err, "at no cost")
	assert.Empty(t, b.files())
	assert.Len(t, slices.DeleteFunc(a.provider.Calls(), func(c fakeapi.Call) bool { return c.Text == "" }), 2, "the look-up of a shutdown date aside")
}

func TestRefreshAsksOnceForThePackage(t *testing.T) {
	a := newRig(t, &fakeapi.Provider{})
	a.ok(a.ask("q"))
	t.Setenv("RAGTEST_MODE", "refresh")
	for _, want := range []string{"reply 2", "reply 3"} { // as under -count=2
		for _, test := range []string{"TestB", "TestBot", "TestC"} {
			r := a.sibling(test)
			assert.Contains(t, r.ok(r.ask("q")), want, test)
			assert.Contains(t, r.read(r.files()[0]), want, test)
		}
	}
}

func TestParallelTests(t *testing.T) {
	bubble(t, "pay once for each input", func(t *testing.T) {
		a := newRig(t, &fakeapi.Provider{Delay: time.Second})
		var wg sync.WaitGroup
		for i := range 20 {
			r := a.sibling(fmt.Sprint("Test", i))
			for j := range 3 {
				wg.Go(func() {
					assert.NoError(t, r.post(base+"/embeddings", corpus(fmt.Sprint("text", (i+j)%7), fmt.Sprint("text", (i+j+1)%7))).err)
				})
			}
			defer func() { assert.Len(t, r.files(), 4) }()
		}
		wg.Wait()
		paid := 0
		for _, call := range a.provider.Calls() {
			paid += strings.Count(call.Text, "text")
		}
		assert.Equal(t, 7, paid)
	})

	bubble(t, "outlive a cancelled leader", func(t *testing.T) {
		a := newRig(t, &fakeapi.Provider{Delay: time.Second})
		b, c := a.sibling("TestB"), a.sibling("TestC")
		ctx, cancel := context.WithCancel(a.ctx)
		leader := begin(func() answer { return a.askUnder(ctx, "q") })
		second, third := begin(func() answer { return b.ask("q") }), begin(func() answer { return c.ask("q") })
		cancel()
		assert.ErrorIs(t, (<-leader).err, context.Canceled)
		assert.Equal(t, b.ok(<-second), c.ok(<-third))
		assert.Equal(t, 2, a.calls())
	})

	bubble(t, "do not share the refusal of another key", func(t *testing.T) {
		a := newRig(t, &fakeapi.Provider{Script: func(w http.ResponseWriter, c fakeapi.Call) {
			if c.Sleep(time.Second); c.Header.Get("Api-Key") != "" {
				fakeapi.Send(w, http.StatusUnauthorized, "{}")
			}
		}})
		b := a.sibling("TestB")
		a.header.Set("Api-Key", apiKey)
		refused := begin(func() answer { return a.ask("q") })
		b.ok(b.ask("q"))
		assert.ErrorIs(t, (<-refused).err, modelcall.ErrFatal)
	})
}

func TestEachTestsJudgeDecidesWhatItKeeps(t *testing.T) {
	for _, keep := range [][2]bool{{false, false}, {true, false}, {false, true}, {true, true}} {
		a := newRig(t, &fakeapi.Provider{})
		tests, holds := []*rig{a, a.sibling("TestB")}, []*modelcall.Hold{}
		for _, r := range tests {
			ctx, hold := modelcall.WithHold(r.ctx)
			holds = append(holds, hold)
			assert.Contains(t, r.ok(r.askUnder(ctx, "q")), "reply 1")
		}
		for i, r := range tests {
			require.NoError(t, holds[i].Settle(keep[i]))
			assert.Equal(t, keep[i], len(r.files()) == 1, keep)
		}
		c := a.sibling("TestC")
		assert.Equal(t, keep[0] || keep[1], strings.Contains(c.ok(c.ask("q")), "reply 1"), keep)
	}
}

func TestDeletingWhatTheWarningNamesAsksAgain(t *testing.T) {
	for _, hasCopy := range []bool{true, false} {
		a := newRig(t, &fakeapi.Provider{})
		a.ok(a.ask("q"))
		b := a.sibling("TestB")
		if hasCopy {
			b.ok(b.ask("q"))
		}
		ctx, hold := modelcall.WithHold(b.ctx)
		b.ok(b.askUnder(ctx, "q"))
		require.NoError(t, hold.Settle(false))

		_, advice, _ := strings.Cut(b.warnings(), "delete ")
		files, err := filepath.Glob(filepath.Join(b.root, strings.TrimSuffix(advice, " to ask again")))
		require.NoError(t, err)
		for _, file := range files {
			require.NoError(t, os.Remove(file))
		}
		assert.Contains(t, b.ok(b.ask("q")), "reply 2")
	}
}

// BenchmarkMissAmongSiblings times requests that are new to a package of 200
// tests with 50 recordings each. The provider answers at once.
func BenchmarkMissAmongSiblings(b *testing.B) {
	seed := b.TempDir()
	asker := func(root, test string) func(text string) {
		rt := transport.New(&fakeapi.Provider{}, record.NewFolder(root, test), new(transport.Shared))
		b.Cleanup(func() { rt.Close() })
		return func(text string) {
			resp, err := (&http.Client{Transport: rt}).Post(chatURL, "application/json", strings.NewReader(question(text)))
			require.NoError(b, err)
			require.NoError(b, resp.Body.Close())
		}
	}
	for i := range 200 {
		ask := asker(seed, fmt.Sprint("Test", i, "x"))
		for j := range 50 {
			ask(fmt.Sprint(i, j))
		}
	}
	b.Run("FirstOfTheProcess", func(b *testing.B) {
		for i := 0; b.Loop(); i++ {
			root := filepath.Join(b.TempDir(), "link") // a path that has not been listed
			require.NoError(b, os.Symlink(seed, root))
			asker(root, "TestFirst")(fmt.Sprint("first", i))
		}
	})
	for name, root := range map[string]string{"Later": seed, "NoSiblings": b.TempDir()} {
		b.Run(name, func(b *testing.B) {
			ask := asker(root, "TestLater")
			for i := 0; b.Loop(); i++ {
				ask(fmt.Sprint("later", i))
			}
		})
	}
}
