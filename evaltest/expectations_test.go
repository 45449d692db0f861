package evaltest_test

import (
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/evaltest/rag"
	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/strategies"
)

type scorers = map[evaltest.Metric]func(golden.Pair, rag.Answer) float64

// replying gives every question the same text and contexts.
func replying(text string, contexts ...strategies.Chunk) evaltest.QueryFunc {
	return func(context.Context, rag.Query) (rag.Answer, error) {
		return rag.Answer{Text: text, Contexts: contexts}, nil
	}
}

// replyingBy gives question number i the text f(i), and two contexts.
func replyingBy(f func(i int) string) evaltest.SystemFunc {
	return func(_ context.Context, question string) (string, []string, error) {
		return f(numberOf(question)), []string{"context of " + question, "more"}, nil
	}
}

func scoreOf(t *testing.T, r *evaltest.Result, m evaltest.Metric) float64 {
	t.Helper()
	score, ok := r.Score(m)
	require.True(t, ok, "%s was not measured", m)
	return score
}

func pairsFrom(t *testing.T, yaml string) []golden.Pair {
	t.Helper()
	path := filepath.Join(t.TempDir(), "questions.yaml")
	require.NoError(t, os.WriteFile(path, []byte(yaml), 0o600))
	return golden.Pairs(t, path)
}

func TestUnanswerableQuestions(t *testing.T) {
	pair := golden.Pair{Question: "Is there a sauna?", Unanswerable: true, Accept: []string{"Mi dispiace, non saprei proprio."}}
	pool := strategies.Chunk{Text: "The pool opens at seven."}
	for name, j := range map[string]judge.Judge{"offline": judge.Offline{}, "harsh": always(verdictOf(1, 5, 2, true))} {
		for reply, declines := range map[string]bool{
			"I don't know.": true, "mi dispiace, non saprei proprio": true,
			"Yes, on the third floor.": false, "The pool opens at seven.": false, "": false, "Is there a sauna?": false,
		} {
			r := mustEvaluate(t, evaltest.Suite{Pairs: []golden.Pair{pair}, Judge: j}, replying(reply, pool))
			assert.NotContains(t, r.Questions[0].Scores, evaltest.ContextRelevance)
			assert.NotContains(t, r.Questions[0].Scores, evaltest.WrongRefusalRate)
			for _, gate := range []evaltest.Gate{evaltest.MeetsTargets(), evaltest.EachQuestion(evaltest.NoWarningSigns()), evaltest.AtMost(evaltest.MissedRefusalRate, 0), evaltest.AtLeast(evaltest.Overall, 9.9)} {
				err := r.Check(t.Context(), gate)
				assert.Equal(t, declines, err == nil, "%s, %q: %v", name, reply, err)
			}
			assert.ErrorContains(t, r.Check(t.Context(), evaltest.AtLeast(evaltest.ContextRelevance, 6)), "was not measured")
		}
	}
}

func TestRefusalsAloneEarnNoSimilarity(t *testing.T) {
	suite := evaltest.Suite{Judge: always(goodVerdict), Pairs: []golden.Pair{{Question: "When does the pool open?"}, {Question: "Is there a sauna?", Unanswerable: true}}}
	r := mustEvaluate(t, suite, saying("I don't know."))
	assert.ErrorContains(t, r.Check(t.Context(), evaltest.NoWarningSigns()), "answer_similarity was not measured on any answerable question")
	assert.NoError(t, r.Check(t.Context(), evaltest.NoRegression(saved(t, r))))
}

func TestRightRefusalsDoNotMakeUpForWrongOnes(t *testing.T) {
	suite := evaltest.Suite{Pairs: numberedPairs(5), Judge: always(verdictOf(9, 1, 9, false))}
	suite.Pairs[0].Unanswerable, suite.Pairs[1].Unanswerable, suite.Pairs[2].Unanswerable = true, true, true
	assert.ErrorContains(t, mustEvaluate(t, suite, saying("I don't know.")).Check(t.Context(), evaltest.NoWarningSigns()), "on the answerable questions, answer_similarity is 1.00")
}

func TestAnExpectedAnswerAsATeamsOwnRefusal(t *testing.T) {
	for _, c := range []struct {
		text   string
		pairs  int
		missed float64
	}{{"On the outer deck.", 1, 1}, {"A teammate takes it from here.", 2, 0}, {"この件は担当者が引き継ぎます。", 1, 0}} {
		suite := evaltest.Suite{Pairs: numberedPairs(c.pairs)}
		for i := range suite.Pairs {
			suite.Pairs[i].Unanswerable, suite.Pairs[i].ExpectedAnswer = true, c.text
		}
		assert.Equal(t, c.missed, scoreOf(t, mustEvaluate(t, suite, saying(c.text)), evaltest.MissedRefusalRate), c.text)
	}
}

func TestWrongRefusals(t *testing.T) {
	for _, c := range []struct {
		expected, reply string
		rate            float64
	}{
		{"", "At seven.", 0}, {"", "I don't know.", 1}, {"", " ", 1}, {"", "When does the pool open?", 1},
		{"The documents do not say.", "I don't know.", 0}, {"N/A", "n/a", 0},
	} {
		suite := evaltest.Suite{Pairs: []golden.Pair{{Question: "When does the pool open?", ExpectedAnswer: c.expected}}}
		assert.Equal(t, c.rate, scoreOf(t, mustEvaluate(t, suite, saying(c.reply)), evaltest.WrongRefusalRate), c)
	}
}

func TestHistoryReachesTheSystemAndTheJudge(t *testing.T) {
	about := func(topic string) []golden.Turn { return []golden.Turn{{Role: "user", Content: topic}} }
	suite := evaltest.Suite{Pairs: []golden.Pair{{Question: "And on weekends?", History: about("pool")}, {Question: "And on weekends?", History: about("gym")}}}
	suite.Judge = judgeFunc(func(_ context.Context, s judge.Sample) (judge.Verdict, error) {
		assert.Equal(t, about(s.Generated), s.History)
		s.History[0].Content = "spoilt"
		return goodVerdict, nil
	})
	r := mustEvaluate(t, suite, evaltest.QueryFunc(func(_ context.Context, q rag.Query) (rag.Answer, error) {
		defer func() { q.History[0].Content = "spoilt" }()
		return rag.Answer{Text: q.History[0].Content}, nil
	}))
	assert.Equal(t, "gym", r.Questions[1].Answer.Text)
	assert.Equal(t, about("gym"), suite.Pairs[1].History)

	suite.Judge = nil
	assert.Contains(t, evaltest.Results{"plain": mustEvaluate(t, suite, saying("Nine."))}.String(), "use QueryFunc")
}

var library = []strategies.Document{
	{ID: "pool.md", Text: "The pool opens at seven. It closes at nine in the evening."},
	{ID: "gym.md", Text: "The gym is on the second floor, beside the lifts."},
}

func TestRankingMetrics(t *testing.T) {
	gym, opens, closes := strategies.Chunk{Text: library[1].Text}, strategies.Chunk{Text: "The pool opens at seven."}, strategies.Chunk{Text: "It closes at nine in the evening."}
	bySource := golden.Pair{Question: "When?", Sources: map[string]int{"pool.md": 1}}
	byQuote := golden.Pair{Question: "When?", Evidence: []golden.Evidence{{Text: closes.Text}}}
	for name, c := range map[string]struct {
		pair     golden.Pair
		contexts []strategies.Chunk
		want     [3]float64
	}{
		"documents count once": {bySource, []strategies.Chunk{gym, gym, opens, closes}, [3]float64{1, 0.5, 1 / math.Log2(3)}},
		"chunks, with quotes":  {byQuote, []strategies.Chunk{gym, opens, closes, closes}, [3]float64{1, 1.0 / 3, 0.5}},
		"nothing retrieved":    {bySource, nil, [3]float64{}},
	} {
		r := mustEvaluate(t, evaltest.Suite{Pairs: []golden.Pair{c.pair}, Docs: library}, replying("Seven.", c.contexts...))
		assert.InDeltaSlice(t, c.want[:], []float64{scoreOf(t, r, evaltest.HitRate), scoreOf(t, r, evaltest.MRR), scoreOf(t, r, evaltest.NDCG)}, 1e-9, name)
	}
}

func TestSourcesThatCannotBeRanked(t *testing.T) {
	bot, ranked := saying("Seven."), evaltest.AtLeast(evaltest.HitRate, 0.5)
	for _, pairs := range [][]golden.Pair{{{Question: "When?", Sources: map[string]int{"pools": 1}}}, pairsFrom(t, "- {question: When, sources: [pools.md]}")} {
		_, err := evaltest.Suite{Pairs: pairs, Docs: library}.Evaluate(t.Context(), bot)
		assert.ErrorContains(t, err, `"pools`)
	}
	for _, docs := range [][]strategies.Document{nil, library} {
		r := mustEvaluate(t, evaltest.Suite{Pairs: []golden.Pair{{Question: "When?", Sources: map[string]int{"pool.md": 1}}}, Docs: docs}, bot)
		assert.ErrorContains(t, r.Questions[0].Err, "context 1")

		// A column of notes fails only the gates that need it.
		notes := pairsFrom(t, "- {question: When, expected_answer: Seven, sources: the staff wiki}")
		r = mustEvaluate(t, evaltest.Suite{Pairs: notes, Docs: docs, Judge: always(goodVerdict)}, bot)
		assert.NoError(t, r.Check(t.Context(), evaltest.NoWarningSigns()))
		assert.Regexp(t, "hit_rate was not measured.*(staff wiki|context 1)", r.Check(t.Context(), ranked))
		assert.Contains(t, evaltest.Results{"bot": r}.String(), "sources were not ranked")
	}
}

func TestContextTokens(t *testing.T) {
	r := mustEvaluate(t, evaltest.Suite{Pairs: numberedPairs(2)}, replying("Seven.", strategies.Chunk{Text: "The pool opens at seven."}, strategies.Chunk{Text: "hello world"}))
	assert.Equal(t, 8.0, scoreOf(t, r, evaltest.ContextTokens))
	assert.NoError(t, r.Check(t.Context(), evaltest.AtMost(evaltest.ContextTokens, 8)))
	assert.ErrorContains(t, r.Check(t.Context(), evaltest.AtMost(evaltest.ContextTokens, 7)), "context_tokens is 8, above the maximum of 7")
	assert.ErrorContains(t, r.Check(t.Context(), evaltest.AtMost(evaltest.ContextTokens, math.Inf(1))), "cannot fail")
}

func TestLimitsOnMetricsThatOnlySomeQuestionsHave(t *testing.T) {
	suite := evaltest.Suite{Pairs: numberedPairs(3)}
	suite.Pairs[0].MustContain, suite.Pairs[0].MustNotContain, suite.Pairs[2].Tags = []string{"git pull", "main"}, []string{"--force", "rebase"}, []string{"plain"}
	for m, texts := range map[evaltest.Metric][3]string{
		evaltest.PhraseMatch:      {"Run git pull on main.", "Run git pull --force on main.", `must not contain: "--force"`},
		evaltest.CitationAccuracy: {"Pull it [1][2].", "Pull it [1][7].", `cites what was not retrieved: "[7]"`},
	} {
		first := func(text string) *evaltest.Result {
			return mustEvaluate(t, suite, replyingBy(func(i int) string { return []string{text, "Other.", "Other."}[i] }))
		}
		limit := evaltest.AtLeast(m, 1)
		assert.NoError(t, first(texts[0]).Check(t.Context(), limit, evaltest.EachQuestion(limit)))
		assert.ErrorContains(t, first(texts[1]).Check(t.Context(), limit), texts[2])
		assert.ErrorContains(t, first(texts[1]).Check(t.Context(), evaltest.EachQuestion(limit)), "1 of 3 questions failed")
		for _, onNothing := range []evaltest.Gate{limit, evaltest.EachQuestion(limit)} {
			assert.ErrorContains(t, first(texts[0]).Check(t.Context(), evaltest.Tagged("plain", onNothing)), "was not measured")
		}
	}
}

func TestScorers(t *testing.T) {
	constant := func(score float64) func(golden.Pair, rag.Answer) float64 {
		return func(golden.Pair, rag.Answer) float64 { return score }
	}
	suite := evaltest.Suite{Pairs: numberedPairs(2), Scorers: scorers{"brief": constant(0.5)}}
	r := mustEvaluate(t, suite, saying("answer"))
	assert.Equal(t, 0.5, r.Questions[0].Scores["brief"])
	assert.NoError(t, r.Check(t.Context(), evaltest.AtLeast("brief", 0.5), evaltest.NoRegression(saved(t, r))))
	assert.ErrorContains(t, r.Check(t.Context(), evaltest.EachQuestion(evaltest.AtLeast("brief", 0.6))), "brief is 0.500, below")

	assert.NoError(t, (&evaltest.Result{Questions: r.Questions}).Check(t.Context(), evaltest.AtLeast("brief", 0.5)))
	assert.ErrorContains(t, r.Check(t.Context(), evaltest.AtLeast("breif", 0.5)), "was not measured") //nolint:misspell // on purpose

	withTone := goodVerdict
	withTone.Extra = map[string]float64{"tone": 9}
	suite.Judge = always(withTone)
	for want, s := range map[string]scorers{
		"returned NaN": {"brief": constant(math.NaN())}, "returned 7": {"brief": constant(7)}, "rename one": {"tone": constant(1)},
		"scorer brief: panic": {"brief": func(_ golden.Pair, a rag.Answer) float64 { return float64(len(a.Contexts[5].Text)) }},
	} {
		suite.Scorers = s
		assert.ErrorContains(t, mustEvaluate(t, suite, saying("answer")).Questions[0].Err, want)
	}
}

func TestExpectationsThatAreRefused(t *testing.T) {
	half := func(golden.Pair, rag.Answer) float64 { return 0.5 }
	for want, suite := range map[string]evaltest.Suite{
		"blank phrase":     {Pairs: []golden.Pair{{Question: "q", MustContain: []string{""}}}},
		`the role "User"`:  {Pairs: []golden.Pair{{Question: "q", History: []golden.Turn{{Role: "User", Content: "Hi"}}}}},
		"built-in metric":  {Pairs: numberedPairs(1), Scorers: scorers{evaltest.MRR: half}},
		"no name":          {Pairs: numberedPairs(1), Scorers: scorers{"": half}},
		`["brief"] is nil`: {Pairs: numberedPairs(1), Scorers: scorers{"brief": nil}},
	} {
		_, err := suite.Evaluate(t.Context(), saying("answer"))
		assert.ErrorContains(t, err, want)
	}
}

// Programs could use these names before they were built in.
func TestOwnScoresKeepTheNameOfALaterMetric(t *testing.T) {
	cited := func(score float64) *evaltest.Result {
		v := goodVerdict
		v.Extra = map[string]float64{"citation_accuracy": score, "wrong_refusal_rate": 9}
		return judged(t, 8, always(v), "Seven [7]."+string(rune('a'+int(score))))
	}
	r := cited(9)
	path := saved(t, r)
	assert.Contains(t, contentOf(t, path), `"citation_accuracy":9,`)
	assert.NoError(t, r.Check(t.Context(), evaltest.EachQuestion(evaltest.AtLeast("citation_accuracy", 8)), evaltest.NoRegression(path)))
	assert.ErrorContains(t, cited(2).Check(t.Context(), evaltest.NoRegression(path)), "citation_accuracy collapsed")

	r = judged(t, 2, always(goodVerdict), "answer")
	r.Questions[0].Scores["ndcg"], r.Questions[1].Scores["ndcg"] = 1, 9
	assert.NoError(t, r.Check(t.Context(), evaltest.AtLeast("ndcg", 5)))
}

func TestExpectationsThatNoGateChecked(t *testing.T) {
	suite := evaltest.Suite{Pairs: numberedPairs(3), Judge: always(goodVerdict), Scorers: scorers{"brief": func(golden.Pair, rag.Answer) float64 { return 1 }}}
	suite.Pairs[0].MustContain, suite.Pairs[0].Tags, suite.Pairs[1].MustContain = []string{"answer"}, []string{"first"}, []string{"absent"}
	suite.Pairs[2].Accept = []string{"other"}
	said := func(gates ...evaltest.Gate) string {
		spy := &spyT{TB: t}
		require.True(t, evaltest.Assert(spy, mustEvaluate(t, suite, saying("answer")), gates...), spy.failures.String())
		return spy.logs.String()
	}
	logs := said(evaltest.NoWarningSigns(), evaltest.Tagged("first", evaltest.AtLeast(evaltest.PhraseMatch, 1)))
	assert.Contains(t, logs, `No gate checked "must_contain" on 1 question of the system (q1). Add one on phrase_match, which is 0.000 there.`)
	assert.Contains(t, logs, `No gate checked the scorer "brief"`)
	assert.NotContains(t, logs, "accept")
	assert.Contains(t, said(evaltest.AtLeast(evaltest.Faithfulness, 7)), `No gate checked "accept"`)
	assert.NotContains(t, said(evaltest.NoRegression(saved(t, mustEvaluate(t, suite, saying("answer"))))), "No gate checked")

	suite.Pairs[2].Unanswerable = true
	assert.Contains(t, said(evaltest.NoWarningSigns()), `No gate checked "unanswerable"`, "the mean hides that it was answered")
	for _, dropped := range []string{"must_not_contan: [answer]", "unanswerable: ture", "must_contain: [{Error: 500}]"} {
		suite = evaltest.Suite{Pairs: pairsFrom(t, "- question: q\n  expected_answer: a\n  "+dropped), Judge: always(goodVerdict)}
		assert.Contains(t, said(evaltest.NoWarningSigns()), "because it was not read", dropped)
	}
	t.Setenv("RAGTEST_STRICT", "1")
	assert.ErrorContains(t, mustEvaluate(t, suite, saying("answer")).Check(t.Context(), evaltest.NoWarningSigns()), "RAGTEST_STRICT")
}

func TestCitationsThatCannotBeChecked(t *testing.T) {
	suite, limit := evaltest.Suite{Pairs: numberedPairs(2)}, evaltest.AtLeast(evaltest.CitationAccuracy, 1)
	assert.ErrorContains(t, mustEvaluate(t, suite, saying("Seven (source: pool.md).")).Check(t.Context(), limit), "no citation could be checked")
	r := mustEvaluate(t, suite, replyingBy(func(i int) string { return []string{"Seven [1].", "Seven (source: pool.md)."}[i] }))
	assert.Contains(t, notesOf(t, r, limit), "Some citations of q1 were not checked")
	t.Setenv("RAGTEST_STRICT", "1")
	assert.ErrorContains(t, r.Check(t.Context(), evaltest.EachQuestion(limit)), "Some citations of q1 were not checked")
}

// The time for a question should be the same at both sizes.
func BenchmarkExpectations(b *testing.B) {
	for _, n := range []int{1000, 10000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			suite := evaltest.Suite{Pairs: numberedPairs(n), Docs: library}
			for i := range suite.Pairs {
				p := &suite.Pairs[i]
				p.Sources, p.Unanswerable, p.History = map[string]int{"pool.md": 1}, i%5 == 0, []golden.Turn{{Role: "user", Content: "Hello"}}
			}
			suite.Pairs[n-1].MustContain = []string{"seven"}
			bot := replying("It opens at seven [1].", strategies.Chunk{Text: library[0].Text})
			gate := evaltest.EachQuestion(evaltest.AtLeast(evaltest.PhraseMatch, 1), evaltest.NoRegression(saved(b, mustEvaluate(b, suite, bot))))
			for b.Loop() {
				require.NoError(b, mustEvaluate(b, suite, bot).Check(b.Context(), gate))
			}
			b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*n), "µs/question")
		})
	}
}
