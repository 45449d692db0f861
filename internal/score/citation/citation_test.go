package citation_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"github.com/ragtest/ragtest/internal/score/citation"
	"github.com/ragtest/ragtest/strategies"
)

// labelled is an answer in testdata, with what was retrieved for it and how many citations are of each kind.
type labelled struct {
	Docs, Texts             []string
	Answer                  string
	Right, Wrong, Unchecked int
}

func load[T any](t testing.TB, name string) (rows []T) {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	require.NoError(t, err)
	require.NoError(t, yaml.Unmarshal(data, &rows))
	require.NotEmpty(t, rows)
	return rows
}

// check gives the documents as chunks or, if plain, as strings that must be located.
func (l labelled) check(docs []strategies.Document, plain bool) citation.Finding {
	var contexts []strategies.Chunk
	for _, id := range l.Docs {
		doc := docs[slices.IndexFunc(docs, func(d strategies.Document) bool { return d.ID == id })]
		c := strategies.Chunk{Doc: id, End: len(doc.Text), Text: doc.Text, Meta: doc.Meta}
		if plain {
			c = strategies.Chunk{Text: doc.Text}
		}
		contexts = append(contexts, c)
	}
	for _, text := range l.Texts {
		contexts = append(contexts, strategies.Chunk{Text: text})
	}
	return citation.NewChecker(docs).Check(l.Answer, contexts, func(i int) (ids []string) {
		for _, doc := range docs {
			if strings.Contains(doc.Text, contexts[i].Text) {
				ids = append(ids, doc.ID)
			}
		}
		return ids
	})
}

func TestLabelledAnswers(t *testing.T) {
	docs := load[strategies.Document](t, "corpus.yaml")
	for _, file := range []string{"answers.yaml"} {
		t.Run(strings.TrimSuffix(file, ".yaml"), func(t *testing.T) {
			for _, want := range load[labelled](t, file) {
				for _, plain := range []bool{false, true} {
					f, got := want.check(docs, plain), want
					got.Right, got.Wrong, got.Unchecked = f.Total-len(f.Wrong), len(f.Wrong), len(f.Unchecked)
					if !assert.ObjectsAreEqual(want, got) {
						t.Errorf("%q (plain: %t): got %+v, want %d right, %d wrong, %d unchecked", want.Answer, plain, f, want.Right, want.Wrong, want.Unchecked)
						break
					}
				}
			}
		})
	}
}
