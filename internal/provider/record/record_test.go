package record

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

func TestFolderNames(t *testing.T) {
	for _, plain := range []string{"Test", "TestBot_v2", "TestПоиск", "BenchmarkX"} {
		assert.Equal(t, plain, folderName(plain))
	}
	seen := map[string]bool{}
	for _, odd := range []string{"", "..", "NUL", "com1", "Test#01", "Test:01", `Test\01`, "Test.", strings.Repeat("界", 90), strings.Repeat("界", 91)} {
		name := folderName(odd)
		assert.Regexp(t, `^[\pL0-9_]{0,100}-[0-9a-f]{8}$`, name)
		assert.Less(t, len(name), 120)
		assert.False(t, seen[name], name)
		seen[name] = true
	}
}

// Every committed recording is named by a hash of this spelling.
func TestCanonicalFormNeverChanges(t *testing.T) {
	const body = ` {"z": [1.50, 1e2, -0.0, 12345678901234567890, true, null], "a": "\u003c\/\t\n\"\u2028\ud83d\ude00",
		"properties": {"b": {"y": {}, "x": []}, "a": 1}} `
	const want = `{"a":"</\u0009\n\"` + "\u2028😀" + `","properties":{"b":{"x":[],"y":{}},"a":1},"z":[1.5,100,-0,12345678901234567890,true,null]}`
	assert.Equal(t, want, string(canonical([]byte(body))))
}

func FuzzJSONHandling(f *testing.F) {
	long := strings.Repeat(`{"a\\":"],:\"{","b":[[],{},1e400,-1.0]},`, 5)
	for _, seed := range []string{"", "1", `"\xff"`, "{", "[" + long + "0]", `{"k":[` + long + `""],"k":2}`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		once := canonical(body)
		require.True(t, json.Valid(once))
		require.Equal(t, once, canonical(once))
		require.Equal(t, []byte(once), compact(layout(nil, gjson.ParseBytes(once), 0)))
		_, _ = decode(body)
		require.NotEmpty(t, changes(leaves(identity{Request: once}), leaves(identity{})))

		var before, after any
		if json.Unmarshal(body, &before) == nil {
			require.NoError(t, json.Unmarshal(once, &after))
			require.Equal(t, before, after)
		}
	})
}
