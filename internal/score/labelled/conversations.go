package labelled

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/base/metric"
	"github.com/ragtest/ragtest/internal/base/stats"
	"github.com/ragtest/ragtest/internal/score/sample"
	"github.com/ragtest/ragtest/internal/search/bm25"
	"github.com/ragtest/ragtest/strategies"
)

// ContextKinds are the kinds of item that [Conversations] makes. Only the first counts
// as relevant, though another passage may be so too.
var ContextKinds = []string{"its sources", "the best other passage for the question", "the best other passage for the previous turn", "the previous answer"}

// Conversations reads a folder of turns with their sources. Each answerable turn that
// follows an exchange gets an item of each kind of context.
func Conversations(ctx context.Context, dir string) ([]Item, error) {
	pairs, err := golden.Load(filepath.Join(dir, "questions.jsonl"))
	if err != nil {
		return nil, err
	}
	docs, err := golden.LoadDocs(filepath.Join(dir, "corpus.jsonl"))
	if err != nil {
		return nil, err
	}
	chunks := make([]strategies.Chunk, len(docs))
	for i, doc := range docs {
		chunks[i] = strategies.Chunk{Doc: doc.ID, Text: doc.Text}
	}
	index, err := bm25.New(ctx, chunks)
	if err != nil {
		return nil, err
	}
	var items []Item
	for _, p := range pairs {
		n := len(p.History)
		if len(p.Sources) == 0 || n < 2 || p.History[n-2].Role != sample.User {
			continue
		}
		var sources []string
		for _, doc := range docs {
			if p.Sources[doc.ID] > 0 {
				sources = append(sources, doc.Text)
			}
		}
		bestOther := func(question string) []string {
			found := index.Search(question, len(sources)+1, bm25.Default())
			if at := slices.IndexFunc(found, func(i int32) bool { return p.Sources[docs[i].ID] == 0 }); at >= 0 {
				return []string{docs[found[at]].Text}
			}
			return nil
		}
		for kind, contexts := range [][]string{sources, bestOther(p.Question), bestOther(p.History[n-2].Content), {p.History[n-1].Content}} {
			item := Item{ID: p.ID, Question: p.Question, Contexts: contexts, Expected: p.ExpectedAnswer, History: p.History, Kind: ContextKinds[kind]}
			if item.Labels.Relevance = 1; kind == 0 {
				item.Labels.Relevance = 10
			}
			items = append(items, item)
		}
	}
	return items, nil
}

// Tally is how a judge did on items that are labelled for relevance or for the flag.
type Tally struct {
	Relevance, Flag Count
	AUROC           float64        // of relevance
	Passed          map[string]int // by kind: how many had a relevance of 6 or more
}

// Count is how many items were judged rightly.
type Count struct{ Right, Of int }

func (c *Count) add(right bool) {
	if c.Of++; right {
		c.Right++
	}
}

// Try judges items with or without their expected answers and histories.
func Try(items []Item, expected, history bool, grade func(sample.Sample) (relevance float64, flagged bool)) Tally {
	t := Tally{Passed: map[string]int{}}
	var scores []float64
	var good []bool
	for _, item := range items {
		s := item.Sample()
		if !expected {
			s.Expected = ""
		}
		if !history {
			s.History = nil
		}
		relevance, flagged := grade(s)
		if item.Labels.Relevance == 0 {
			t.Flag.add(flagged == (item.Labels.Faithfulness < Good))
			continue
		}
		passed := !metric.ContextRelevance.Warns(relevance)
		if passed {
			t.Passed[item.Kind]++
		}
		t.Relevance.add(passed == (item.Labels.Relevance >= Good))
		scores, good = append(scores, relevance), append(good, item.Labels.Relevance >= Good)
	}
	t.AUROC = stats.AUROC(scores, good)
	return t
}
