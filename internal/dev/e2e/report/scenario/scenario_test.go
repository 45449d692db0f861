//go:build scenario

// Package scenario holds tests, most of which fail on purpose, whose reports
// other tests read.
package scenario

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/dev/testkit"
	"github.com/ragtest/ragtest/strategies"
)

// overlap scores by shared words. It stands in for a real judge, so that no
// test of reports changes when a judge does.
type overlap struct{}

func (overlap) ID() string { return "overlap/v1" }

func (overlap) Judge(_ context.Context, s judge.Sample) (judge.Verdict, error) {
	score := func(words, text string) float64 {
		found, all := 0, strings.Fields(words)
		for _, word := range all {
			if strings.Contains(text, strings.Trim(word, ".,")) {
				found++
			}
		}
		return 1 + 9*float64(found)/float64(max(len(all), 1))
	}
	retrieved := strings.Join(s.Contexts, " ")
	v := judge.Verdict{
		ContextRelevance: score(s.Expected, retrieved), AnswerSimilarity: score(s.Expected, s.Generated),
		Faithfulness: score(s.Generated, retrieved), Reasoning: "Counted the words of: " + s.Expected,
	}
	v.Hallucination = v.Faithfulness < 5
	return v, nil
}

func handbook(t *testing.T) evaltest.Suite {
	return evaltest.Suite{
		Pairs: golden.Pairs(t, "../../../../../examples/quickstart/testdata/questions.yaml"),
		Docs:  golden.Docs(t, "../../../../../examples/quickstart/testdata/handbook"),
		Judge: overlap{},
	}
}

func chunkers(suite evaltest.Suite, fixedSize, size int) map[string]evaltest.System {
	return map[string]evaltest.System{
		"fixed":     suite.Pipeline(strategies.Fixed{Size: fixedSize}),
		"recursive": suite.Pipeline(strategies.Recursive{Size: size}),
		"sentence":  suite.Pipeline(strategies.Sentence{Size: size}),
		"markdown":  suite.Pipeline(strategies.Markdown{Size: size}),
		"semantic":  suite.Pipeline(strategies.Semantic{Size: size}),
	}
}

// TestHandbook fails because the fixed chunker has shrunk since its baseline.
func TestHandbook(t *testing.T) {
	suite := handbook(t)
	baseline := evaltest.NoRegression(filepath.Join(t.TempDir(), "baseline.json"))
	before, err := suite.Evaluate(t.Context(), suite.Pipeline(strategies.Fixed{Size: 500}))
	require.NoError(t, err)
	t.Setenv("RAGTEST_UPDATE", "1")
	require.NoError(t, before.Check(t.Context(), baseline))
	t.Setenv("RAGTEST_UPDATE", "")

	results := suite.Compare(t, chunkers(suite, 70, 300))
	evaltest.Assert(t, results["fixed"], baseline)
	evaltest.Assert(t, results["recursive"], evaltest.AtLeast(evaltest.EvidenceRecall, 0.5))
}

func TestXQuAD(t *testing.T) {
	suite := evaltest.Suite{
		Pairs: golden.Pairs(t, testkit.Data(t, "xquad-en", "questions.jsonl")),
		Docs:  golden.Docs(t, testkit.Data(t, "xquad-en", "corpus")),
		Judge: judge.Offline{},
	}
	evaltest.Assert(t, suite.Compare(t, chunkers(suite, 20, 500))["fixed"], evaltest.NoWarningSigns())
}

// TestPassing has several runs, under names that differ only in case.
func TestPassing(t *testing.T) {
	suite := handbook(t)
	for _, name := range []string{"a:b", "A:B"} {
		t.Run(name, func(t *testing.T) {
			for range 2 {
				evaltest.Assert(t, suite.Run(t, suite.Pipeline(strategies.Recursive{})), evaltest.AtLeast(evaltest.EvidenceRecall, 0.5))
			}
		})
	}
}

const markup = "</script><img src=x onerror=\"document.title='run'\"> @octocat\n::error::forged ##[error]forged \x1b[31m\u202e"

// TestHostile has markup in every text, wide characters before the evidence,
// contexts without offsets, and an error.
func TestHostile(t *testing.T) {
	const fact = "鍵は 🔑 <b>under the mat</b>."
	suite := evaltest.Suite{
		Docs: []strategies.Document{{ID: "<i>.md", Text: strings.Repeat("😀é語 ", 200) + fact + " " + markup}},
		Pairs: []golden.Pair{
			{ID: "key", Question: "Where is the key? " + markup, ExpectedAnswer: markup, Evidence: []golden.Evidence{{Text: fact}}, Tags: []string{markup}},
			{ID: "error", Question: "broken", ExpectedAnswer: "nothing", Evidence: []golden.Evidence{{Text: fact}}},
		},
		Judge:       overlap{},
		AllowFailed: 1,
	}
	results := suite.Compare(t, map[string]evaltest.System{
		"<u>my system</u>": evaltest.SystemFunc(func(_ context.Context, question string) (string, []string, error) {
			if question == "broken" {
				return "", nil, errors.New(markup)
			}
			return "Nobody knows, said Ada in 1843.", []string{"not in any document <hr>", "😀é語 " + fact}, nil
		}),
	})
	evaltest.Assert(t, results["<u>my system</u>"], evaltest.NoWarningSigns())
}

// TestTwice compares systems of the same names twice, and passes.
func TestTwice(t *testing.T) {
	suite := handbook(t)
	for _, n := range []int{2, 3} {
		suite.Pairs = handbook(t).Pairs[:n]
		suite.Compare(t, map[string]evaltest.System{"mine": suite.Pipeline(strategies.Recursive{})})
	}
}

// TestEnding passes its gate, and then ends as SCENARIO_END says.
func TestEnding(t *testing.T) {
	suite, end := handbook(t), os.Getenv("SCENARIO_END")
	if end == "refused" {
		suite.Pairs = suite.Pairs[:1]
		suite.Pairs[0].Evidence[0].Text = "<b>Nothing like this</b> is in the handbook."
	}
	evaltest.Assert(t, suite.Run(t, suite.Pipeline(strategies.Recursive{})), evaltest.AtLeast(evaltest.EvidenceRecall, 0.5))
	switch end {
	case "fatal":
		t.Fatal("on purpose")
	case "panic":
		panic("on purpose")
	}
}

func TestBrokenChunker(t *testing.T) {
	suite := handbook(t)
	suite.Run(t, suite.Pipeline(strategies.Fixed{Size: -1}))
}
