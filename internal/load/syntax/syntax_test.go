package syntax_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/internal/load/syntax"
)

func TestJSONErrors(t *testing.T) {
	for text, want := range map[string]string{
		`[1 2]`:                          `line 1: invalid JSON: found "2]" where a comma or ] should be`,
		"{\n'a': 1}":                     `line 2: invalid JSON: found "'a': 1}" where a key in double quotes should be`,
		"// note\n[]":                    "line 1: invalid JSON: comments are not allowed",
		`["\ud83d"]`:                     `line 1: invalid JSON: \ud83d is half of a character`,
		`["\x41"]`:                       `line 1: invalid JSON: bad escape in "\\x41\"]"`,
		`[007]`:                          `line 1: invalid JSON: found "007]" where a value should be`,
		"{\"a\":\"x\n{\"a\":1}\n{\"a\"}": `line 1: invalid JSON: a string is not closed line 3: invalid JSON: found "}" where a colon should be`,
	} {
		_, errs := syntax.JSON(text)
		assert.Equal(t, "["+want+"]", fmt.Sprint(errs))
	}
}

func TestPython(t *testing.T) {
	for text, want := range map[string]string{
		`['it\'s', "\xa0\u20ac\U0001f4da\\n",]`: "[\"it's\",\"\u00a0€📚\\\\n\"]",
		"['a'\n 'b']":                           `["a","b"]`,
		`{'text': array(['no'], dtype=object), 'at': (np.int64(3), None, True)}`: `{"text":["no"],"at":[3,null,"True"]}`,
	} {
		v, err := syntax.Python(text)
		require.Nil(t, err)
		assert.Equal(t, want, v.String())
	}
}

// Whatever encoding/json reads, we read the same or refuse for a stated reason.
func FuzzJSON(f *testing.F) {
	f.Add(`{"a":[1.10,-0e+1,true,null,"\ud83d\udcda\n\/"],"b":{}}`)
	f.Add("{\"a\":NaN}\n{\"a\":[\n{}]}")
	f.Add("{\"a\":[{},\n{}]}")
	f.Fuzz(func(t *testing.T, text string) {
		values, errs := syntax.JSON(text)
		if !json.Valid([]byte(text)) || !utf8.ValidString(text) {
			return
		}
		if len(errs) > 0 {
			require.Regexp(t, "appears twice|half of a character|limit", errs[0].Cause)
			return
		}
		require.Len(t, values, 1)
		decode := func(text string) (v any) {
			dec := json.NewDecoder(strings.NewReader("[" + text + "]"))
			dec.UseNumber()
			require.NoError(t, dec.Decode(&v))
			return v
		}
		require.Equal(t, decode("["+text+"]"), decode(syntax.Value{Kind: syntax.List, Items: values}.String()))
	})
}

// repr quotes s as Python does.
func repr(s string) string {
	var b strings.Builder
	for _, r := range s {
		switch {
		case r == '\'' || r == '\\':
			b.WriteString(`\` + string(r))
		case unicode.IsPrint(r):
			b.WriteRune(r)
		case r < 0x100:
			fmt.Fprintf(&b, `\x%02x`, r)
		default:
			fmt.Fprintf(&b, `\U%08x`, r)
		}
	}
	return "'" + b.String() + "'"
}

func FuzzPython(f *testing.F) {
	f.Add(`[array(['a' "b"], dtype=object), {'k': (1, nan)}]`, "it's\n\\")
	f.Fuzz(func(t *testing.T, a, b string) {
		_, _ = syntax.Python(a) // must not panic
		v, err := syntax.Python("[" + repr(a) + "\n " + repr(b) + "]")
		require.Nil(t, err)
		require.Len(t, v.Items, 2)
		require.Equal(t, string([]rune(a)), v.Items[0].Text)
		require.Equal(t, string([]rune(b)), v.Items[1].Text)
	})
}

func FuzzYAML(f *testing.F) {
	f.Add("- &a {x: 1.10, y: [no, ~]} # c\n- <<: [*a]\n  z: !t |\n    text\n---\n? k\n: *a")
	f.Fuzz(func(t *testing.T, text string) {
		docs, err := syntax.YAML(text)
		if err == nil {
			require.True(t, json.Valid([]byte(syntax.Value{Kind: syntax.List, Items: docs}.String())))
		}
	})
}
