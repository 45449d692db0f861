package evaltest

import (
	"maps"
	"slices"

	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/evaltest/rag"
	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/base/metric"
	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/base/safetext"
)

// Result is one system's evaluation.
type Result struct {
	Name       string           // the system's name in Compare, or run1, run2, ...
	JudgeID    string           // empty without a judge
	Questions  []QuestionResult // those that ran, in the suite's order
	Unselected int              // questions left out by -run, -skip or RAGTEST_SHARD
	Usage      Usage            // includes indexing, and the fresh verdicts that gates ask for

	run *run    // nil in a Result that the user built
	of  *Result // the whole, if a gate narrowed this one to some questions
}

// QuestionResult is what happened to one question.
type QuestionResult struct {
	Pair      golden.Pair
	Answer    rag.Answer
	Verdicts  []judge.Verdict    // one per [Suite.Samples]
	Scores    map[Metric]float64 // means over Verdicts, and evidence metrics; only what was measured
	Usage     Usage
	Err       error // from the system or the judge; the question then counts in no score
	Diagnosis Diagnosis
}

// Usage counts the model calls that went through [HTTPClient].
type Usage struct {
	Calls    int // answered by a provider
	Replayed int // answered by a recording, for free
	Unpriced int // those of Calls whose price is unknown, and so not in CostUSD

	InputTokens, OutputTokens int // of Calls
	CostUSD                   float64
}

func (u Usage) plus(v modelcall.Usage) Usage { return Usage(modelcall.Usage(u).Plus(v)) }

// Summary holds a result's headline figures. One that was not measured is 0.
type Summary struct {
	AvgContextRelevance float64 `json:"avg_context_relevance"`
	AvgAnswerSimilarity float64 `json:"avg_answer_similarity"`
	AvgFaithfulness     float64 `json:"avg_faithfulness"`
	HallucinationRate   float64 `json:"hallucination_rate"`
	TotalQuestions      int     `json:"total_questions"`  // evaluated without error
	FailedQuestions     int     `json:"failed_questions"` // the rest
}

// Overall is (0.3 relevance + 0.4 similarity + 0.3 faithfulness) times
// (1 - hallucination rate), or 0 if one of the scores was not measured.
func (s Summary) Overall() float64 {
	overall, _ := metric.Scores{
		metric.ContextRelevance: s.AvgContextRelevance, metric.AnswerSimilarity: s.AvgAnswerSimilarity,
		metric.Faithfulness: s.AvgFaithfulness, metric.HallucinationRate: s.HallucinationRate,
	}.Overall()
	return overall
}

// Summary returns the means over the questions that ran without error.
func (r *Result) Summary() Summary {
	if r == nil {
		return Summary{}
	}
	var s Summary
	s.AvgContextRelevance, _ = r.Score(ContextRelevance)
	s.AvgAnswerSimilarity, _ = r.Score(AnswerSimilarity)
	s.AvgFaithfulness, _ = r.Score(Faithfulness)
	s.HallucinationRate, _ = r.Score(HallucinationRate)
	s.FailedQuestions = len(r.errored())
	s.TotalQuestions = len(r.Questions) - s.FailedQuestions
	return s
}

// Results holds each system's result by name.
type Results map[string]*Result

// Summaries returns each system's [Summary] by name.
func (rs Results) Summaries() map[string]Summary {
	summaries := make(map[string]Summary, len(rs))
	for name, r := range rs {
		summaries[name] = r.Summary()
	}
	return summaries
}

// String is the ranked table that [Suite.Compare] logs. Its wording may change.
func (rs Results) String() string {
	var named []*Result
	for _, name := range slices.Sorted(maps.Keys(rs)) {
		if rs[name] != nil {
			var r Result
			rs[name].state().locked(func() { r = *rs[name] }) // a gate may be adding to its Usage
			r.Name = name
			named = append(named, &r)
		}
	}
	if len(named) == 0 {
		return "no results"
	}
	return safetext.Block(scoreboard(named))
}

func (r *Result) where(keep func(*QuestionResult) bool) []*QuestionResult {
	var kept []*QuestionResult
	for i := range r.Questions {
		if keep(&r.Questions[i]) {
			kept = append(kept, &r.Questions[i])
		}
	}
	return kept
}

func (r *Result) errored() []*QuestionResult {
	return r.where(func(q *QuestionResult) bool { return q.Err != nil })
}

func (r *Result) evaluated() []*QuestionResult {
	return r.where(func(q *QuestionResult) bool { return q.Err == nil })
}

// whole undoes any narrowing by gates.
func (r *Result) whole() *Result {
	if r.of != nil {
		return r.of
	}
	return r
}

// narrow returns a result of the given questions alone.
func (r *Result) narrow(questions ...*QuestionResult) *Result {
	part := &Result{Name: r.Name, JudgeID: r.JudgeID, Unselected: r.Unselected, run: r.run, of: r.whole()}
	for _, q := range questions {
		part.Questions = append(part.Questions, *q)
	}
	return part
}

// sample is what the judge sees of the question.
func (q *QuestionResult) sample() judge.Sample {
	s := judge.Sample{Question: q.Pair.Question, Expected: q.Pair.ExpectedAnswer, Generated: q.Answer.Text}
	for _, c := range q.Answer.Contexts {
		s.Contexts = append(s.Contexts, c.Text)
	}
	return s
}
