//go:build scenario

package scenario

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/evaltest/rag"
	"github.com/ragtest/ragtest/evaltest/tune"
	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/dev/testkit"
	"github.com/ragtest/ragtest/strategies"
)

func withTopK(suite evaltest.Suite, c strategies.Chunker, k int) *rag.Pipeline {
	p := suite.Pipeline(c)
	p.TopK = k
	return p
}

// TestCrowd compares 54 settings, and a retriever of the whole corpus.
func TestCrowd(t *testing.T) {
	suite := handbook(t)
	suite.Judge = nil
	systems := map[string]evaltest.System{
		"everything": evaltest.SystemFunc(func(context.Context, string) (string, []string, error) {
			var all []string
			for _, d := range suite.Docs {
				all = append(all, d.Text)
			}
			return "See the handbook.", all, nil
		}),
	}
	for _, size := range []int{60, 120, 240} {
		for k := 1; k <= 6; k++ {
			for kind, c := range map[string]strategies.Chunker{
				"fixed": strategies.Fixed{Size: size}, "recursive": strategies.Recursive{Size: size}, "sentence": strategies.Sentence{Size: size},
			} {
				systems[fmt.Sprintf("%s %d, top %d", kind, size, k)] = withTopK(suite, c, k)
			}
		}
	}
	suite.Compare(t, systems)
}

// TestFlaky has a system whose mean is the highest, because it errors on the harder half of the questions.
func TestFlaky(t *testing.T) {
	suite := handbook(t)
	suite.Pairs, suite.AllowFailed = suite.Pairs[:20], 10
	hard := map[string]bool{}
	for _, p := range suite.Pairs[:10] {
		hard[p.ID] = true
	}
	suite.Compare(t, map[string]evaltest.System{
		"steady": withTopK(suite, strategies.Recursive{Size: 200}, 1),
		"flaky": evaltest.QueryFunc(func(_ context.Context, q rag.Query) (rag.Answer, error) {
			for _, p := range suite.Pairs {
				if p.ID == q.ID && !hard[q.ID] && len(p.Evidence) > 0 {
					return rag.Answer{Text: p.ExpectedAnswer, Contexts: []strategies.Chunk{{Text: p.Evidence[0].Text}, {Text: p.ExpectedAnswer}}}, nil
				}
			}
			return rag.Answer{}, errors.New("timeout")
		}),
	})
}

// TestLookalikes has long names, markup, and points that coincide.
func TestLookalikes(t *testing.T) {
	suite := handbook(t)
	systems := map[string]evaltest.System{}
	for _, name := range []string{"<img src=x> WWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWW", "日本語の名前がとても長いシステムの設定その一とその二とその三", "a", "b", "c", "d"} {
		systems[name] = suite.Pipeline(strategies.Recursive{})
	}
	suite.Compare(t, systems)
}

func TestSearch(t *testing.T) {
	suite := handbook(t)
	suite.Judge = nil
	tune.Search{Suite: suite, MaxContextTokens: 400}.Run(t)
}

func TestJudgedSearch(t *testing.T) {
	tune.Search{Suite: handbook(t), MaxContextTokens: 400, Metric: evaltest.Overall}.Run(t)
}

// TestChroma is the search in docs/plot.png.
func TestChroma(t *testing.T) {
	suite := evaltest.Suite{
		Pairs: golden.Pairs(t, testkit.Data(t, "chroma", "questions.jsonl")),
		Docs:  golden.Docs(t, testkit.Data(t, "chroma", "corpus")),
	}
	tune.Search{Suite: suite, MaxContextTokens: 1000}.Run(t)
}
