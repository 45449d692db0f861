package citation_test

import (
	"fmt"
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
	Missed                  bool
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
	for _, file := range []string{"answers.yaml", "heldout.yaml"} {
		t.Run(strings.TrimSuffix(file, ".yaml"), func(t *testing.T) {
			for _, want := range load[labelled](t, file) {
				for _, plain := range []bool{false, true} {
					f, got := want.check(docs, plain), want
					got.Right, got.Wrong, got.Unchecked = f.Total-len(f.Wrong), len(f.Wrong), len(f.Unchecked)
					if assert.ObjectsAreEqual(want, got) == want.Missed {
						t.Errorf("%q (plain: %t): got %+v, want %d right, %d wrong, %d unchecked", want.Answer, plain, f, want.Right, want.Wrong, want.Unchecked)
						break
					}
				}
			}
		})
	}
}

func TestFormsWithoutACorpus(t *testing.T) {
	named := []strategies.Chunk{
		{Doc: "hr/leave-policy.pdf", Text: "Staff get 25 days of leave.", Meta: map[string]string{"title": "Leave Policy", "url": "https://wiki.corp.example/hr/leave"}},
		{Doc: "hr/expenses.md", Text: "Receipts are due in 30 days.", Meta: map[string]string{"title": "Expense Guide", "url": "https://wiki.corp.example/hr/expenses"}},
		{Doc: "it/vpn.md", Text: "Use the VPN abroad.", Meta: map[string]string{"title": "VPN Setup", "url": "https://wiki.corp.example/it/vpn"}},
	}
	type form struct {
		Answer   string
		Bare     bool
		Accuracy *float64
	}
	for _, want := range load[form](t, "forms.yaml") {
		contexts := named
		if want.Bare {
			contexts = []strategies.Chunk{{Text: named[0].Text}, {Text: named[1].Text}, {Text: named[2].Text}}
		}
		got := citation.NewChecker(nil).Check(want.Answer, contexts, nil)
		if want.Accuracy == nil {
			assert.Zero(t, got.Total, want.Answer)
		} else if assert.NotZero(t, got.Total, want.Answer) {
			assert.InDelta(t, *want.Accuracy, 1-float64(len(got.Wrong))/float64(got.Total), 1e-9, want.Answer)
		}
	}
}

func TestFindingNamesCitationsAsWritten(t *testing.T) {
	contexts := []strategies.Chunk{{Text: "Refunds take 14 days."}, {Text: "Parcels take four."}}
	got := citation.NewChecker(nil).Check("Soon [7], or later [1, 9] (Passage 4) [fees.md]. Really [7].", contexts, nil)
	assert.Equal(t, citation.Finding{Total: 4, Wrong: []string{"[7]", "9 in [1, 9]", "(Passage 4)"}, Unchecked: []string{"[fees.md]"}}, got)
}

func TestContextsAreLocatedOnlyWhenNeeded(t *testing.T) {
	checker := citation.NewChecker([]strategies.Document{{ID: "fees.md", Text: "Three euros."}})
	for text, want := range map[string]int{"Three.": 0, "Three [1].": 0, "Three [fees.md] [other.md] [7].": 1} {
		calls := 0
		checker.Check(text, []strategies.Chunk{{Text: "Three euros."}}, func(int) []string {
			calls++
			return []string{"fees.md"}
		})
		assert.Equal(t, want, calls, text)
	}
}

func TestCitationsPastTheLimitAreUnchecked(t *testing.T) {
	var text strings.Builder
	for i := range 1005 {
		fmt.Fprintf(&text, "It is so [page%d.md].\n", i)
	}
	got := citation.NewChecker(nil).Check(text.String(), []strategies.Chunk{{Doc: "fees.md"}}, nil)
	assert.Len(t, got.Wrong, 1000)
	assert.Len(t, got.Unchecked, 5)
}
