package evaltest_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/evaltest/rag"
	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/strategies"
)

// lockers has a document of one sentence for each question, which is its evidence.
func lockers(n int) evaltest.Suite {
	s := evaltest.Suite{Pairs: numberedPairs(n)}
	for i := range n {
		doc := strategies.Document{ID: fmt.Sprint("doc", i), Text: fmt.Sprintf("Locker %d opens with the code %d.", i, 700+i)}
		s.Docs, s.Pairs[i].Evidence = append(s.Docs, doc), []golden.Evidence{{Text: doc.Text}}
	}
	return s
}

// finding retrieves k documents. The right one of question i is at rank(i), from 0.
func finding(s evaltest.Suite, k int, rank func(i int) int) evaltest.QueryFunc {
	return func(_ context.Context, q rag.Query) (rag.Answer, error) {
		i, n := numberOf(q.Text), len(s.Docs)
		answer := rag.Answer{Text: "answer"}
		for j := range k {
			doc := s.Docs[(i+j-rank(i)+n)%n]
			answer.Contexts = append(answer.Contexts, strategies.Chunk{Doc: doc.ID, Text: doc.Text, End: len(doc.Text)})
		}
		return answer, nil
	}
}

func first(int) int     { return 0 }
func inOrder(i int) int { return i }

// lateEvery ranks the right document first, but fourth for every nth question.
func lateEvery(n int) func(int) int {
	return func(i int) int {
		if i%n == 0 {
			return 3
		}
		return 0
	}
}

// readsContexts gives good marks if the right locker was retrieved.
var readsContexts = judgeFunc(func(_ context.Context, s judge.Sample) (judge.Verdict, error) {
	if strings.Contains(strings.Join(s.Contexts, ""), fmt.Sprintf("Locker %d ", numberOf(s.Question))) {
		return goodVerdict, nil
	}
	return verdictOf(2, 2, 2, false), nil
})

type systems map[string]evaltest.System

func ranked(t *testing.T, s evaltest.Suite, all systems) string {
	results := evaltest.Results{}
	for name, system := range all {
		results[name] = mustEvaluate(t, s, system)
	}
	return results.String()
}

func TestALeadThatComesFromRetrievingMore(t *testing.T) {
	s := lockers(20)
	withJudge, sources, bare := s, lockers(20), evaltest.Suite{Pairs: numberedPairs(20), Judge: readsContexts}
	withJudge.Judge = readsContexts
	for i := range sources.Pairs {
		sources.Pairs[i].Evidence, sources.Pairs[i].Sources = nil, map[string]int{s.Docs[i].ID: 1}
	}
	whole, two, four := finding(s, 20, inOrder), finding(s, 2, lateEvery(5)), finding(s, 4, lateEvery(5))
	wordy := evaltest.QueryFunc(func(ctx context.Context, q rag.Query) (rag.Answer, error) {
		a, err := finding(s, 4, first)(ctx, q)
		a.Text = "better"
		return a, err
	})
	likesWordy := s
	likesWordy.Judge = judgeFunc(func(_ context.Context, s judge.Sample) (judge.Verdict, error) {
		return verdictOf(9, float64(16-2*strings.Count(s.Generated+"aaa", "a")), 9, false), nil
	})
	for name, c := range map[string]struct {
		suite   evaltest.Suite
		systems systems
		want    string
	}{
		"a higher top-k": {s, systems{"four": four, "two": two},
			"Highest evidence_recall: four, but only by retrieving more: 2.0 times the tokens of two.\n" +
				"Cut to that size, its recall is 0.800 against 0.800. Prefer two, unless 0.200 more recall is worth the tokens."},
		"the whole corpus": {s, systems{"whole": whole, "two": two, "one": finding(s, 1, lateEvery(2))},
			"Highest evidence_recall: whole, but only by retrieving more: the whole corpus, 10 times the tokens of two.\nCut to that size, its recall is 0.100 against 0.800."},
		"under a judge": {withJudge, systems{"whole": whole, "two": two}, "Highest overall: whole, but perhaps only by retrieving more: the whole corpus"},
		"by sources":    {sources, systems{"four": four, "two": two}, "Cut to that size, its nDCG is 0.800 against 0.800. Prefer two"},
		"nothing to measure": {bare, systems{"whole": whole, "two": two},
			"Highest overall: whole, but it retrieves 10 times the tokens of two, which may be all of its lead."},
		"a tie goes to fewer tokens": {s, systems{"all": whole, "four": four}, "Best by evidence_recall: four"},
		"a tie under a judge too":    {withJudge, systems{"all": whole, "four": four}, "Best by overall: four"},
		"better at equal size": {s, systems{"four": finding(s, 4, first), "two": two},
			"Best by evidence_recall: four. It retrieves 2.0 times the tokens of two. Cut to that size, its recall is 1.000 against 0.800."},
		"better answers from the same evidence": {likesWordy, systems{"four": wordy, "two": finding(s, 2, first)}, "Best by overall: four. It retrieves"},
		"the whole corpus, well ranked":         {s, systems{"whole": finding(s, 20, first), "two": two}, "Highest evidence_recall: whole, but it retrieves the whole corpus"},
		"the whole corpus twice":                {s, systems{"a": whole, "b": whole}, "Highest evidence_recall: a, but it retrieves the whole corpus."},
		"a rival that finds nothing":            {s, systems{"four": finding(s, 4, lateEvery(1)), "two": finding(s, 2, lateEvery(1))}, "Best by evidence_recall: four."},
		"a cheaper rival that is worse": {s, systems{"four": finding(s, 4, lateEvery(2)), "one": finding(s, 1, lateEvery(2))},
			"0.500 against 0.500. The extra tokens buy 0.500 more recall, so choose by what you can pay.\nWorse: one."},
		"nothing is found":         {s, systems{"one": finding(s, 1, lateEvery(1)), "two": finding(s, 2, lateEvery(1))}, "No system can be called best"},
		"long names":               {s, systems{strings.Repeat("model/", 20) + "k=4": four, strings.Repeat("model/", 20) + "k=2": two}, "model/k=2, unless"},
		"a rival with no contexts": {s, systems{"four": four, "none": finding(s, 0, first)}, "Best by evidence_recall: four.\nWorse: none."},
	} {
		assert.Contains(t, ranked(t, c.suite, c.systems), c.want, name)
	}
}

func TestAContextIsCutWithinItself(t *testing.T) {
	s := lockers(20)
	oneBlock := evaltest.SystemFunc(func(context.Context, string) (string, []string, error) {
		var all []string
		for _, d := range s.Docs {
			all = append(all, d.Text)
		}
		return "answer", []string{strings.Join(all, "\n")}, nil
	})
	assert.Regexp(t, `its recall is 0\.1\d\d against 0\.800`, ranked(t, s, systems{"block": oneBlock, "two": finding(s, 2, lateEvery(5))}))
}

func TestAboutAsGoodTakesEnoughQuestions(t *testing.T) {
	board := func(n int) string {
		s := lockers(n)
		return ranked(t, s, systems{"four": finding(s, 4, first), "three": finding(s, 3, lateEvery(n)), "two": finding(s, 2, lateEvery(n)), "poor": finding(s, 1, lateEvery(2))})
	}
	assert.Contains(t, board(20), "Too few questions to tell (up to 0.21 behind): two; three.\nWorse: poor.")
	assert.Regexp(t, `About as good \(within 0.05\): two; three. The cheapest is two, with \d+ tokens against \d+.\nWorse: poor.`, board(120))
}

// erring fails on the questions that bad picks.
func erring(system evaltest.System, bad func(i int) bool) evaltest.QueryFunc {
	return func(ctx context.Context, q rag.Query) (rag.Answer, error) {
		if bad(numberOf(q.Text)) {
			return rag.Answer{}, errors.New("timeout")
		}
		return system.Answer(ctx, q)
	}
}

func TestErrorsMakeNobodyBest(t *testing.T) {
	s := lockers(20)
	s.AllowFailed = 10
	steady := finding(s, 2, lateEvery(4))
	flaky := erring(steady, func(i int) bool { return i%2 == 0 })
	once := func(system evaltest.System) evaltest.System {
		return erring(system, func(i int) bool { return i == 0 })
	}

	board := ranked(t, s, systems{"flaky": flaky, "steady": steady})
	assert.Contains(t, board, "Best by evidence_recall: steady, the only one that can be ranked.\nNot ranked, as over 5% of their questions errored and the rest may be easier: flaky.")
	assert.Contains(t, board, "flaky: 10 of 20 questions errored, which AllowFailed covers")
	assert.Contains(t, ranked(t, s, systems{"a": flaky, "b": flaky}), "No system can be called best.")
	assert.Contains(t, ranked(t, s, systems{"spared": once(steady), "steady": steady}), "Best by evidence_recall: steady", "the error is all of its lead")
	assert.Contains(t, ranked(t, s, systems{"better": once(finding(s, 2, first)), "steady": steady}), "Best by evidence_recall: better")

	for i := 4; i < len(s.Pairs); i++ {
		s.Pairs[i].Evidence = nil
	}
	assert.Contains(t, ranked(t, s, systems{"once": once(finding(s, 2, first)), "steady": steady}), "may be easier: once.", "one of the four that count")
}

func TestTheLogOfManySystemsIsBounded(t *testing.T) {
	s := lockers(21)
	s.AllowFailed = 5
	all := systems{}
	for k := 1; k <= 9; k++ {
		for spread := range 6 {
			all[fmt.Sprintf("k%d-%d", k, spread)] = finding(s, k, func(i int) int { return i % (10 + spread) })
		}
	}
	for i := range 6 {
		all[fmt.Sprint("flaky", i)] = erring(all["k9-0"], func(i int) bool { return i < 5 })
	}
	board := ranked(t, s, all)
	assert.Less(t, strings.Count(board, "\n"), 30, board)
	for _, want := range []string{"10 of 60 systems shown", "RAGTEST_REPORT", " k1-0 ", "flaky0; flaky1; flaky2 and 3 more", "3 more systems had errors", "the other 58 together"} {
		assert.Contains(t, board, want)
	}
}
