package transport_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/dev/fakeapi"
)

func deployed(name string) string { return "https://resource.test/openai/deployments/" + name }

func TestADeploymentsRecordingsReplayWithoutItsURL(t *testing.T) {
	first := newRig(t, &fakeapi.Provider{})
	want := first.ok(first.post(deployed("prod")+"/chat/completions", question("q")))
	first.ok(first.post(deployed("prod")+"/chat/completions", question("unused")))
	first.ok(first.post(deployed("vectors")+"/embeddings", corpus("one", "three")))

	for _, mode := range []string{"auto", "replay", "prune"} {
		t.Setenv("RAGTEST_MODE", mode)
		r := first.later()
		assert.Equal(t, want, r.ok(r.post(keyless+"/chat/completions", question("q"))))
		r.ok(r.post(keyless+"/embeddings", corpus("three", "one", "three")))
		assert.Equal(t, modelcall.Usage{Replayed: 2}, r.meter.Read().Usage)
		removed, err := r.folder.Prune()
		require.NoError(t, err)
		assert.Equal(t, 1, removed)
		r.ok(r.post(keyless+"/chat/completions", question("unused"))) // put back
		assert.Len(t, r.files(), 4)

		err = r.post(keyless+"/chat/completions", question("new")).err
		assert.ErrorIs(t, err, modelcall.ErrMiss)
		assert.NotContains(t, err.Error(), "deployment", "that is not what changed")
	}
}

func TestADeploymentsReplyIsNoOneElses(t *testing.T) {
	first := newRig(t, &fakeapi.Provider{})
	prod := first.ok(first.post(deployed("prod")+"/chat/completions", question("q")))

	for _, mode := range []string{"replay", "auto"} {
		t.Setenv("RAGTEST_MODE", mode)
		for _, name := range []string{"test", "gpt-4o-mini"} {
			assert.ErrorIs(t, first.later().post("/openai/deployments/"+name+"/chat/completions", question("q")).err, modelcall.ErrMiss)
		}
	}
	bubble(t, "a request with an endpoint is asked", func(t *testing.T) {
		r := rigAt(t, t.TempDir(), &fakeapi.Provider{Delay: time.Second})
		prod := r.ok(r.post(deployed("prod")+"/chat/completions", question("q")))
		asked := begin(func() answer { return r.ask("q") })
		assert.Equal(t, prod, r.ok(r.post(keyless+"/chat/completions", question("q"))))
		assert.NotEqual(t, prod, r.ok(<-asked))
	})

	assert.NotEqual(t, prod, first.ok(first.post(deployed("test")+"/chat/completions", question("q"))))
	r := first.later()
	err := r.post(keyless+"/chat/completions", question("q")).err
	assert.ErrorIs(t, err, modelcall.ErrMiss)
	assert.ErrorContains(t, err, `"prod"`)
	assert.ErrorContains(t, err, `"test"`)
	assert.Equal(t, prod, r.ok(r.do(r.ctx, http.MethodPost, deployed("prod")+"/chat/completions", question("q"))))
}
