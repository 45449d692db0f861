package evaltest_test

import (
	"context"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/evaltest/rag"
	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/dev/fakeapi"
	"github.com/ragtest/ragtest/strategies"
)

func TestRegressionsThatNeedNoJudge(t *testing.T) {
	suite := evaltest.Suite{Pairs: numberedPairs(12), Scorers: scorers{"calm": func(_ golden.Pair, a rag.Answer) float64 {
		return 1 / float64(1+strings.Count(a.Text, "!"))
	}}}
	for i := range suite.Pairs {
		suite.Pairs[i].ExpectedAnswer, suite.Pairs[i].Sources = "", map[string]int{"right": 1}
	}
	suite.Pairs[0].MustNotContain, suite.Pairs[11].Unanswerable = []string{"sudo"}, true
	right, other := strategies.Chunk{Doc: "right", Text: "It is seven."}, strategies.Chunk{Doc: "other", Text: "It is not."}
	// changing edits the answers to the questions from one number to another.
	changing := func(from, to int, edit func(*rag.Answer)) *evaltest.Result {
		return mustEvaluate(t, suite, evaltest.QueryFunc(func(_ context.Context, q rag.Query) (rag.Answer, error) {
			i, a := numberOf(q.Text), rag.Answer{Text: "Seven [1].", Contexts: []strategies.Chunk{right, other}}
			if i >= 10 {
				a.Text = []string{"Seven.", "I don't know."}[i-10]
			}
			if from <= i && i <= to {
				edit(&a)
			}
			return a, nil
		}))
	}
	says := func(text string) func(*rag.Answer) { return func(a *rag.Answer) { a.Text = text } }
	gate := evaltest.NoRegression(saved(t, changing(0, -1, nil)))
	for name, c := range map[string]struct {
		r    *evaltest.Result
		want string
	}{
		"reworded":          {changing(0, 9, says("It is seven [1][2].")), ""},
		"more tokens":       {changing(0, 11, func(a *rag.Answer) { a.Contexts = append(a.Contexts, slices.Repeat(a.Contexts, 9)...) }), ""},
		"one refusal":       {changing(1, 1, says("I don't know.")), ""},
		"one lower rank":    {changing(1, 1, func(a *rag.Answer) { slices.Reverse(a.Contexts) }), ""},
		"a few stop citing": {changing(1, 3, says("Seven.")), ""},

		"two refusals":         {changing(1, 2, says("I don't know.")), "wrong_refusal_rate got worse on 2 questions"},
		"empty answers":        {changing(0, 10, says("")), "wrong_refusal_rate got worse on 11 questions"},
		"a guess":              {changing(11, 11, says("Seven.")), "missed_refusal_rate got worse on 1 question"},
		"a forbidden word":     {changing(0, 0, says("Sudo seven [1].")), "phrase_match got worse on 1 question"},
		"a wrong citation":     {changing(1, 1, says("Seven [1][2][7].")), "citation_accuracy got worse on 1 question"},
		"a first, wrong one":   {changing(10, 10, says("Seven [7].")), "citation_accuracy got worse on 1 question"},
		"no citations":         {changing(0, 9, says("Seven.")), "10 of 10 answers that had citations now have none"},
		"a lost source":        {changing(1, 1, func(a *rag.Answer) { a.Contexts = a.Contexts[1:] }), "hit_rate got worse on 1 question"},
		"lower ranks":          {changing(0, 6, func(a *rag.Answer) { slices.Reverse(a.Contexts) }), "drift: ndcg"},
		"a scorer's own check": {changing(1, 1, says("Seven [1]!")), "calm fell by 0.5 or more on 1 question"},
	} {
		t.Run(name, func(t *testing.T) { assertOutcome(t, c.r.Check(t.Context(), gate), c.want) })
	}
	assert.Contains(t, notesOf(t, changing(1, 1, says("I don't know.")), gate), "wrong_refusal_rate got worse on q1")
}

func TestASystemThatRefusesOrEchoesEverythingRegresses(t *testing.T) {
	echo := evaltest.SystemFunc(func(_ context.Context, question string) (string, []string, error) {
		return question, []string{"context of " + question}, nil
	})
	for _, j := range []judge.Judge{nil, judge.Offline{}, always(goodVerdict)} {
		suite := evaltest.Suite{Pairs: []golden.Pair{{Question: "When does the pool open?"}, {Question: "Where is the gym?"}}, Judge: j}
		gate := evaltest.NoRegression(saved(t, mustEvaluate(t, suite, saying("Ask at seven, upstairs."))))
		for _, system := range []evaltest.System{saying("I don't know."), echo} {
			assert.ErrorContains(t, mustEvaluate(t, suite, system).Check(t.Context(), gate), "wrong_refusal_rate got worse")
		}
	}
	assert.ErrorContains(t, judged(t, 8, always(goodVerdict), "I don't know.").Check(t.Context(), evaltest.NoRegression("testdata/baseline-v1.json")),
		"8 of 8 answers changed, and now decline")
}

func TestARetrieverAloneBesideAPipeline(t *testing.T) {
	suite := evaltest.Suite{Pairs: numberedPairs(3)}
	for i, p := range suite.Pairs {
		suite.Pairs[i].Evidence = []golden.Evidence{{Text: "context of " + p.Question}}
	}
	assert.NoError(t, mustEvaluate(t, suite, saying("")).Check(t.Context(), evaltest.NoWorseThan(mustEvaluate(t, suite, saying("Seven [1].")))))
}

var newFields = map[string]func(*golden.Pair){
	"accept":           func(p *golden.Pair) { p.Accept = []string{"old"} },
	"unanswerable":     func(p *golden.Pair) { p.Unanswerable = true },
	"history":          func(p *golden.Pair) { p.History = []golden.Turn{{Role: "user", Content: "old"}} },
	"sources":          func(p *golden.Pair) { p.Sources = map[string]int{"old": 0} },
	"must_contain":     func(p *golden.Pair) { p.MustContain = []string{"old"} },
	"must_not_contain": func(p *golden.Pair) { p.MustNotContain = []string{"old"} },
}

func TestNewFieldsAreEditsOnlyToABaselineThatKnewThem(t *testing.T) {
	for name, add := range newFields {
		suite := evaltest.Suite{Pairs: numberedPairs(8), Judge: always(goodVerdict)}
		add(&suite.Pairs[3])
		r := mustEvaluate(t, suite, saying("old"))
		assert.ErrorContains(t, r.Check(t.Context(), evaltest.NoRegression("testdata/baseline-v3.json")), "1 edited (q3)", name)
		assert.NoError(t, r.Check(t.Context(), evaltest.NoRegression("testdata/baseline-v1.json")), "%s may have been in the file, unread", name)
		assert.ErrorContains(t, judged(t, 8, suite.Judge, "old").Check(t.Context(), evaltest.NoRegression(saved(t, r))), "1 edited (q3)", name)
	}
}

func TestRecordingsFromBeforeAColumnWasRead(t *testing.T) {
	server := httptest.NewServer(&fakeapi.Provider{})
	defer server.Close()
	t.Setenv("OPENAI_BASE_URL", server.URL+"/v1")
	t.Chdir(t.TempDir())
	run := func(t *testing.T, pairs []golden.Pair) *evaltest.Result {
		return mustEvaluate(t, evaltest.Suite{Pairs: pairs, Judge: judge.LLM{API: evaltest.OpenAI(t), Model: "m"}}, saying("Bombay."))
	}
	unread := golden.Pair{Question: "Which city?", ExpectedAnswer: "Mumbai"}
	t.Run("record", func(t *testing.T) { require.NoError(t, run(t, []golden.Pair{unread}).Questions[0].Err) })

	t.Setenv("RAGTEST_MODE", "replay")
	spy := &spyT{TB: t}
	r := run(t, pairsFrom(t, "- question: Which city?\n  answers: [Mumbai, Bombay]\n  history: [{role: user, content: On India.}]"))
	assert.True(t, evaltest.Assert(spy, r, evaltest.NoWarningSigns()), spy.failures.String())
	assert.Contains(t, spy.logs.String(), "was recorded without them")
	assert.NotContains(t, contentOf(t, saved(t, r)), `"expects"`, "its scores are those of the pair without them")

	inGo := golden.Pair{ID: "in-go", Question: unread.Question, ExpectedAnswer: "Mumbai", Accept: []string{"Bombay"}}
	assert.ErrorIs(t, run(t, []golden.Pair{inGo}).Questions[0].Err, evaltest.ErrNoRecording)
}
