//go:build scenario

package scenario

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/evaltest/rag"
	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/strategies"
)

// TestOddNames has IDs and system names that an address could mangle. Every
// answer fails a gate of its own, which links to it. The rerun has other positions.
func TestOddNames(t *testing.T) {
	ids := []string{"a/b#c", "100% a+b", "%41", "返品 🔑", "q1-s0", "gates", "x&system=y", "__proto__", "bad\xe2\x82byte"}
	names := []string{"size=500&k=3", "größe #1/50%"}
	for _, run := range []string{"first", "rerun"} {
		t.Run(run, func(t *testing.T) {
			suite, systems := evaltest.Suite{Judge: overlap{}}, map[string]evaltest.System{}
			var gates []evaltest.Gate
			for _, id := range ids {
				tag := fmt.Sprintf("%x", id)
				suite.Pairs = append(suite.Pairs, golden.Pair{ID: id, Question: "Question " + tag, ExpectedAnswer: "Mumbai", Tags: []string{tag}})
				gates = append(gates, evaltest.Tagged(tag, evaltest.AtLeast(evaltest.AnswerSimilarity, 9)))
			}
			for i, name := range names {
				systems[name] = evaltest.SystemFunc(func(_ context.Context, question string) (string, []string, error) {
					reply := name + " on " + question
					return reply, []string{reply, []string{"Mumbai", ferries[:9]}[i]}, nil
				})
			}
			for _, result := range suite.Compare(t, systems) {
				evaltest.Assert(t, result, gates...)
			}
		})
		slices.Reverse(ids)
		slices.Reverse(names)
	}
}

// TestFiftySystems has more rows than are drawn at first, and names that differ only at their ends.
func TestFiftySystems(t *testing.T) {
	suite, systems := evaltest.Suite{Judge: overlap{}}, map[string]evaltest.System{}
	words := strings.Fields(ferries)
	for q := range 200 {
		suite.Pairs = append(suite.Pairs, golden.Pair{
			ID: fmt.Sprint("ferry-", q), Question: fmt.Sprintf("When does ferry %d leave the harbour?", q), ExpectedAnswer: ferries,
			History: ferryCases[0].History,
		})
	}
	for s := range 50 {
		systems[fmt.Sprintf("recursive size=500 overlap=50 k=%d", s+1)] = evaltest.SystemFunc(func(_ context.Context, question string) (string, []string, error) {
			var q int
			_, err := fmt.Sscanf(question, "When does ferry %d", &q)
			answer, found := words[:1+(q*7+s)%len(words)], words[:1+(q*5+s*3)%len(words)]
			return strings.Join(answer, " "), []string{strings.Join(found, " "), strings.Repeat("Nothing more.\n", 60)}, err
		})
	}
	suite.Compare(t, systems)
}

// reasoner gives a reason that no other text has.
type reasoner struct{ overlap }

func (r reasoner) Judge(ctx context.Context, s judge.Sample) (judge.Verdict, error) {
	v, err := r.overlap.Judge(ctx, s)
	if v.Reasoning = "Fine."; s.Question == "reason?" {
		v.Reasoning = "It reads like a\nCafe\u0301 menu."
	}
	return v, err
}

// TestSearchable has, in each question, words that stand in only one kind of place.
func TestSearchable(t *testing.T) {
	docs := []strategies.Document{{ID: "timetable.md", Text: ferries}, {ID: "prices.md", Text: tickets}, {ID: "hold.md", Text: luggage}, {ID: "crew.md", Text: "Ada steers."}}
	suite := evaltest.Suite{Docs: docs, Judge: reasoner{}, AllowFailed: 1, Pairs: []golden.Pair{
		{ID: "reason"}, {ID: "error"}, {ID: "retrieved"}, {ID: "citations"},
		{ID: "history", History: []golden.Turn{{Role: "user", Content: "I have a kayak."}, {Role: "assistant", Content: "Good."}}},
		{ID: "source", Sources: map[string]int{"crew.md": 1}},
		{ID: "evidence", Evidence: []golden.Evidence{{Text: "Bicycles travel free."}}},
	}}
	for i, p := range suite.Pairs {
		suite.Pairs[i].Question, suite.Pairs[i].ExpectedAnswer = p.ID+"?", "Mumbai"
	}
	bot := func(odd bool) evaltest.System {
		return evaltest.QueryFunc(func(_ context.Context, q rag.Query) (rag.Answer, error) {
			a := rag.Answer{Text: "Mumbai", Contexts: []strategies.Chunk{{Doc: "timetable.md", Text: ferries}}}
			switch {
			case odd && q.Text == "error?":
				return a, errors.New("the gateway timed out")
			case odd && q.Text == "retrieved?":
				a.Contexts = append(a.Contexts, strategies.Chunk{Doc: "prices.md", Text: tickets})
			case odd && q.Text == "citations?":
				a.Text = "😀 Set `a[1]` for Mumbai [1]. It leaves at 07:30 [1, 7].\nSo does the next [1]. <b>Ada</b> steers (source: crew.md)."
			}
			return a, nil
		})
	}
	suite.Compare(t, map[string]evaltest.System{"plain": bot(false), "odd": bot(true)})
}

// TestBetterAndWorse has one answer of each kind, and one that is as it was.
func TestBetterAndWorse(t *testing.T) {
	suite := evaltest.Suite{Judge: overlap{}}
	for _, id := range []string{"better", "same", "worse"} {
		suite.Pairs = append(suite.Pairs, golden.Pair{ID: id, Question: id + "?", ExpectedAnswer: "Mumbai"})
	}
	wrongOn := func(wrong string) evaltest.System {
		return evaltest.SystemFunc(func(_ context.Context, question string) (string, []string, error) {
			return map[bool]string{true: "Delhi (source: fees.md)", false: "Mumbai"}[question == wrong], []string{ferries}, nil
		})
	}
	results := suite.Compare(t, map[string]evaltest.System{"old": wrongOn("better?"), "new": wrongOn("worse?")})
	evaltest.Assert(t, results["new"], evaltest.NoWorseThan(results["old"]))
}
