package dataset

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

var extensions = []string{".csv", ".tsv", ".json", ".jsonl", ".yaml"}

// Any file gives an error, or pairs that keep the promises made of them.
func FuzzFile(f *testing.F) {
	paths, err := filepath.Glob("../../../golden/testdata/*/*-*")
	require.NoError(f, err)
	require.NotEmpty(f, paths)
	for _, path := range paths {
		data, err := os.ReadFile(path)
		require.NoError(f, err)
		f.Add(uint8(slices.Index(extensions, filepath.Ext(path))), data)
	}
	f.Add(uint8(0), []byte("query,__expected1,__metadata:a[],tags\nq,similar:dot(0.8):{{query}},x,\"a,b\"\n"))
	f.Add(uint8(2), []byte(`{"data":[{"paragraphs":[{"context":"x","qas":[{"question":"q","answers":[{"text":"a"}]}]}]}]}`))
	f.Add(uint8(4), []byte("defaultTest: {assert: [{type: equals, value: '{{a}}'}]}\ntests:\n- vars: {query: q, a: b}\n"))
	f.Add(uint8(0), []byte("question,answer,accept,unanswerable,history,sources,must_contain\nq,a,b|a,x,\"User: Hi\nAI: Yes\",a.md:2;b,['c']\n"))
	f.Add(uint8(4), []byte("- {query: q, history: [{role: user, content: [text: a]}, [ai, b]], sources: [{doc: a, grade: 0}], must_not_contain: [a]}\n"))
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, format uint8, data []byte) {
		path := filepath.Join(dir, "q"+extensions[int(format)%len(extensions)])
		saved := newLoader(path, vocabulary{answers: true})
		saved.readErr = saved.parse(data)
		if answers, err := saved.answers(); err == nil {
			require.Positive(t, len(answers.byID)+len(answers.byQuestion))
		}

		l := newLoader(path, vocabulary{})
		l.readErr = l.parse(data)
		pairs, _, err := l.pairs()
		if err != nil {
			require.NotContains(t, err.Error(), "\x1b")
			return
		}
		require.NotEmpty(t, pairs)
		seen, answered := map[string]bool{"": true}, map[bool]bool{}
		for _, p := range pairs {
			require.False(t, seen[p.ID])
			seen[p.ID] = true
			require.NotEmpty(t, strings.TrimSpace(p.Question))
			if !p.Unanswerable {
				answered[p.Expected != ""] = true
			}
			require.Equal(t, distinct(p.Accept, p.Expected), p.Accept)
			require.NotContains(t, slices.Concat(p.MustContain, p.MustNotContain), "")
			require.NotContains(t, p.Sources, "")
			for _, turn := range p.History {
				require.Contains(t, []string{"user", "assistant"}, turn.Role)
				require.NotEmpty(t, turn.Content)
			}
			require.Positive(t, p.Line)
			for _, e := range p.Evidence {
				require.NotEmpty(t, strings.TrimSpace(e.Text))
			}
		}
		require.LessOrEqual(t, len(answered), 1)
	})
}
