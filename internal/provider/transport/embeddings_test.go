package transport_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/dev/fakeapi"
)

func embedding(input string) string {
	return `{"model":"text-embedding-3-small","input":` + input + `}`
}

// lengths returns the first number of each vector, which the fake makes the length of its text.
func lengths(t *testing.T, a answer) (found []int) {
	assert.NoError(t, a.err)
	var reply struct {
		Data []struct {
			Index     int
			Embedding []float32
		}
	}
	assert.NoError(t, json.Unmarshal([]byte(a.body), &reply))
	for i, e := range reply.Data {
		assert.Equal(t, i, e.Index)
		found = append(found, int(e.Embedding[0]))
	}
	return found
}

func TestOneChangedInputCostsOneEmbedding(t *testing.T) {
	first := newRig(t, &fakeapi.Provider{})
	assert.Equal(t, []int{1, 2, 1, 3}, lengths(t, first.post(base+"/embeddings", embedding(`["a","bb","a","ccc"]`))))
	assert.Equal(t, []string{"a", "bb", "ccc"}, first.provider.Calls()[0].Inputs())

	second := first.rerun(&fakeapi.Provider{})
	assert.Equal(t, []int{3, 4, 1}, lengths(t, second.post(base+"/embeddings", embedding(`["ccc","dddd","a"]`))))
	assert.Equal(t, []string{"dddd"}, second.provider.Calls()[0].Inputs())
	assert.Equal(t, 1, second.meter.Read().Usage.InputTokens)

	assert.Equal(t, []int{2}, lengths(t, second.post(keyless+"/embeddings", embedding(`"bb"`))))
	assert.Contains(t, second.ok(second.post(keyless+"/embeddings", embedding(`"bb","encoding_format":"base64"`))), `"AAAAQM3MzD0="`)
	assert.ErrorIs(t, second.post(keyless+"/embeddings", embedding(`"bb","dimensions":1`)).err, modelcall.ErrMiss)
}

func TestTokensAndBase64AreUnderstood(t *testing.T) {
	r := newRig(t, fakeapi.Always(200, `{"data":[{"embedding":"AAAAQM3MzD0="}]}`))
	assert.Equal(t, []int{2}, lengths(t, r.post(base+"/embeddings", embedding(`[5,6,7]`))))
	assert.Equal(t, []int{2}, lengths(t, r.post(keyless+"/embeddings", embedding(`[[5,6,7]]`))))
}

func TestBadEmbeddingsAreNotRecorded(t *testing.T) {
	for want, data := range map[string]string{
		"1 embeddings for 2 inputs":  `{"embedding":[1]}`,
		"index, 0, is repeated":      `{"index":0,"embedding":[1]},{"index":0,"embedding":[1]}`,
		"index, 2, is repeated or o": `{"index":0,"embedding":[1]},{"index":2,"embedding":[1]}`,
		"both 1 and 2 dimensions":    `{"embedding":[1]},{"embedding":[1,2]}`,
		"empty":                      `{"embedding":[]},{"embedding":[]}`,
		"null":                       `{"embedding":[1]},{"embedding":[null]}`,
		"not finite":                 `{"embedding":[1]},{"embedding":"AADAfw=="}`,
	} {
		r := newRig(t, fakeapi.Always(200, `{"data":[`+data+`]}`))
		assert.ErrorContains(t, r.post(base+"/embeddings", embedding(`["a","b"]`)).err, want)
		assert.Empty(t, r.files())
	}
}

func TestOverlappingBatchesEmbedEachInputOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, &fakeapi.Provider{Delay: time.Second})
		random := rand.New(rand.NewPCG(1, 2))
		var wg sync.WaitGroup
		for range 30 {
			var want []int
			var inputs []string
			for range 6 {
				want = append(want, 1+random.IntN(25))
				inputs = append(inputs, fmt.Sprintf("%q", strings.Repeat("x", want[len(want)-1])))
			}
			wg.Go(func() {
				assert.Equal(t, want, lengths(t, r.post(base+"/embeddings", embedding("["+strings.Join(inputs, ",")+"]"))))
			})
		}
		wg.Wait()
		require.NotEmpty(t, r.files())
		assert.Equal(t, len(r.files()), r.meter.Read().Usage.InputTokens)
	})
}
