//go:build scenario

package scenario

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/golden/snapshot"
	"github.com/ragtest/ragtest/strategies"
)

// selfMarked takes the answer for its similarity.
type selfMarked struct{}

func (selfMarked) ID() string { return "self-marked" }

func (selfMarked) Judge(_ context.Context, s judge.Sample) (judge.Verdict, error) {
	score, err := strconv.ParseFloat(s.Generated, 64)
	return judge.Verdict{ContextRelevance: 9, AnswerSimilarity: score, Faithfulness: 9}, err
}

// marked has the questions a to d, of which a and b are tagged "early".
func marked() evaltest.Suite {
	suite := evaltest.Suite{Judge: selfMarked{}}
	for i, id := range []string{"a", "b", "c", "d"} {
		tag := []string{"early", "late"}[i/2]
		suite.Pairs = append(suite.Pairs, golden.Pair{ID: id, Question: id, ExpectedAnswer: "10", Tags: []string{tag}})
	}
	return suite
}

// scoring gets the given similarities on a to d.
func scoring(scores ...int) evaltest.SystemFunc {
	return func(_ context.Context, question string) (string, []string, error) {
		return fmt.Sprint(scores[question[0]-'a']), []string{"context"}, nil
	}
}

func namedResult(t *testing.T, name string, scores ...int) *evaltest.Result {
	r, err := marked().Evaluate(t.Context(), scoring(scores...))
	require.NoError(t, err)
	r.Name = name
	return r
}

// storedBaseline leaves t in a folder with baseline.json.
func storedBaseline(t *testing.T, scores ...int) evaltest.Gate {
	t.Chdir(t.TempDir())
	gate := evaltest.NoRegression("baseline.json")
	t.Setenv("RAGTEST_UPDATE", "1")
	require.NoError(t, namedResult(t, "", scores...).Check(t.Context(), gate))
	t.Setenv("RAGTEST_UPDATE", "")
	return gate
}

// TestSeveralBaselines beats one rival, loses a to its baseline, and loses c to another rival.
func TestSeveralBaselines(t *testing.T) {
	regression, weak := storedBaseline(t, 9, 9, 1, 9), evaltest.NoWorseThan(namedResult(t, "weak", 1, 1, 1, 1))
	result := marked().Run(t, scoring(2, 9, 2, 9))
	evaltest.Assert(t, result, weak, regression, evaltest.NoWorseThan(namedResult(t, "strong", 1, 9, 10, 9)))
	evaltest.Assert(t, result, weak)
}

// TestNestedBaselines loses a to a baseline that only other gates hold.
func TestNestedBaselines(t *testing.T) {
	regression := storedBaseline(t, 9, 9, 8, 9)
	own := evaltest.GateFunc(func(ctx context.Context, r *evaltest.Result) evaltest.Outcome {
		return evaltest.Outcome{Name: "mine", Err: evaltest.Tagged("early", regression).Check(ctx, r).Err}
	})
	evaltest.Assert(t, marked().Run(t, scoring(2, 9, 9, 9)),
		evaltest.Tagged("late", regression), evaltest.Tagged("early", regression),
		evaltest.EachQuestion(evaltest.NoWorseThan(namedResult(t, "", 1, 1, 1, 1)), evaltest.NoWorseThan(namedResult(t, "", 1, 2, 3, 4)), regression), own)
}

// TestPieces returns plain strings. The evidence comes whole for a, and in halves for the rest, of which b is bad.
func TestPieces(t *testing.T) {
	halves := []string{"The kiosk on the north pier sells", "tea and cinnamon buns until noon."}
	suite, whole := marked(), strings.Join(halves, " ")
	for i := range suite.Pairs {
		suite.Pairs[i].Evidence = []golden.Evidence{{Text: whole}}
	}
	result := suite.Run(t, evaltest.SystemFunc(func(ctx context.Context, question string) (string, []string, error) {
		answer, _, err := scoring(3, 2, 7, 10)(ctx, question)
		if question == "a" {
			return answer, append([]string{whole}, halves...), err
		}
		return answer, halves, err
	}))
	evaltest.Assert(t, result, evaltest.AtLeast(evaltest.AnswerSimilarity, 8))
}

// TestSnapshot has no file to compare with. It is here to be named in the command that accepts a change.
func TestSnapshot(t *testing.T) {
	snapshot.Chunks(t, strategies.Fixed{}, []strategies.Document{{ID: "a", Text: "Tea."}}, "missing.golden")
}
