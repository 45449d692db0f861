package safetext

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const madeUp = "mk-n4Qw7Zx9Lp2Vb4/Tr8Yh<3Jd5Fg1Ks0"

// only makes keys the only known ones.
func only(t testing.TB, keys ...string) {
	for _, name := range keyVariables {
		t.Setenv(name, "")
	}
	known = keyring{}
	t.Cleanup(func() { known = keyring{} })
	for _, key := range keys {
		Hide(key)
	}
}

func TestMask(t *testing.T) {
	only(t, madeUp, "hunter2x", "your-api-key", "a-placeholder-of-words", "ключ-от-сервера-77", "ollama", "test", "not-needed", "12345678", "")
	escaped, _ := json.Marshal(madeUp)
	for text, want := range map[string]string{
		"use " + madeUp + ".":             "use [redacted].",
		madeUp + madeUp + " " + madeUp:    "[redacted] [redacted]",
		string(escaped):                   `"[redacted]"`,
		"?key=" + url.QueryEscape(madeUp): "?key=[redacted]",
		"cut " + madeUp[:8] + "…":         "cut [redacted]…",
		"…" + madeUp[20:] + " cut":        "…[redacted] cut",
		"hunter2x and your-api-key":       "[redacted] and [redacted]",
		"ключ-от-сервера-77!":             "[redacted]!",
		"Блюч-от-сервери":                 "Б[redacted]",
	} {
		assert.Equal(t, want, Mask(text))
		assert.Len(t, MaskKeepingOffsets(text), len(text))
	}
	const ordinary = "A test of ollama is not-needed: call 12345678 for a placeholder, or read api-key and hunter2."
	assert.Equal(t, ordinary, Mask(ordinary))
}

func TestEveryVariableIsHiddenEvenAfterItChanges(t *testing.T) {
	for _, name := range keyVariables {
		only(t)
		require.Equal(t, madeUp, Line(madeUp))
		t.Setenv(name, " "+madeUp+"\n")
		assert.Equal(t, Redacted, Line(madeUp), name)
		t.Setenv(name, "")
		assert.Equal(t, Redacted, Block(madeUp), name)
	}
}

func TestClipLeavesNoPartOfAKey(t *testing.T) {
	only(t, madeUp)
	for limit := range len(madeUp) + 3 {
		assert.Equal(t, Clip("a "+Redacted, limit), Clip("a "+madeUp, limit))
	}
}

func TestOnlyACertainKeyRefusesAFile(t *testing.T) {
	only(t, madeUp, "hunter2x")
	assert.NoError(t, RefuseKey("a\n"+madeUp[:15]+"\n"))
	for _, key := range []string{madeUp[5:21], "hunter2x"} {
		assert.EqualError(t, RefuseKey("a\nb "+key+"\nc\n"), "it would hold an API key, in the line: b [redacted]")
	}
}

func TestMaskJSONKeepsEscapesAndNumbersWhole(t *testing.T) {
	only(t, madeUp, "123456789012")
	// The n of \n is also the key's fourth byte.
	data := `{"a":"\"<\n` + madeUp[4:] + `", "n":123456789012, "` + madeUp + `":["\u0041 plain text"], "open":"`
	assert.Equal(t, `{"a":"\"<\n[redacted]", "n":123456789012, "[redacted]":["\u0041 plain text"], "open":"`, string(MaskJSON([]byte(data))))
}

func TestMaskFieldsChangesNothingShared(t *testing.T) {
	only(t, madeUp)
	type node struct {
		Text   string
		List   []string
		ByName map[string]*node
		Count  int
	}
	with := func(s string) *node {
		return &node{Text: s, List: []string{"a", s}, ByName: map[string]*node{s: {Text: s, List: []string{}}, "nil": nil}, Count: 3}
	}
	given := with(madeUp)
	assert.Equal(t, with(Redacted), MaskFields(given))
	assert.Equal(t, with(madeUp), given)
}

func TestMaskErrorStandsForItsCause(t *testing.T) {
	only(t, madeUp)
	cause := &fs.PathError{Op: "open", Path: madeUp, Err: fs.ErrNotExist}
	err := MaskError(cause)
	assert.EqualError(t, err, "open [redacted]: file does not exist")
	assert.NotContains(t, fmt.Sprintf("%#v", err), madeUp)
	assert.ErrorIs(t, err, fs.ErrNotExist)
	found, _ := errors.AsType[*fs.PathError](err)
	assert.Same(t, cause, found)
	assert.Same(t, fs.ErrClosed, MaskError(fs.ErrClosed))
}

func BenchmarkMask(b *testing.B) {
	only(b, madeUp)
	for _, size := range []int{1, 1_000, 10_000} {
		text := strings.Repeat("Each ferry leaves at noon, in any season, whatever the weather. "+madeUp+" ", size)
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				Mask(text)
			}
		})
	}
}
