package evaltest

import (
	"maps"
	"slices"
	"time"

	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/evaltest/rag"
	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/base/metric"
	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/eval/run"
	"github.com/ragtest/ragtest/internal/eval/session"
	"github.com/ragtest/ragtest/internal/eval/terminal"
)

// Result is one system's evaluation. Gates only read it, except that they add
// to Usage. They read its fields as they stand, so one built by hand works too.
type Result struct {
	Name       string           // the system's name in Compare, or run1, run2, ...
	JudgeID    string           // empty without a judge
	Questions  []QuestionResult // those that ran, in the suite's order
	Unselected int              // questions left out by -run, -skip or RAGTEST_SHARD
	Usage      Usage            // includes indexing, and the fresh verdicts that gates ask for

	facts   *run.Facts       // nil in a Result that the user built
	history *session.History // likewise
	part    *part            // set if a gate narrowed this one to some questions
}

// QuestionResult is what happened to one question.
type QuestionResult struct {
	Pair      golden.Pair
	Answer    rag.Answer
	Verdicts  []judge.Verdict    // one per [Suite.Samples]
	Scores    map[Metric]float64 // means over Verdicts, and the metrics that need no judge; only what was measured
	Usage     Usage
	Err       error // from the system or the judge; the question then counts in no score
	Diagnosis Diagnosis
	Latency   time.Duration // the system's own time, without indexing, judging or ragtest's queues; 0 for a saved answer
}

// Usage counts the model calls that went through [HTTPClient].
type Usage struct {
	Calls    int // answered by a provider
	Replayed int // answered by a recording, for free
	Unpriced int // those of Calls whose price is unknown, and so not in CostUSD

	InputTokens, OutputTokens int // of Calls
	CostUSD                   float64

	// OtherRequests were not known as model calls. They reached their server,
	// and whatever they cost is not in CostUSD.
	OtherRequests int
}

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
func (r *Result) Summary() Summary { return Summary(r.record().Summary()) }

// Score returns a metric's mean over the questions that ran without error.
// It reports false if the metric was not measured, or is missing for a
// question that should have it.
func (r *Result) Score(m Metric) (float64, bool) {
	record := r.record()
	if record == nil {
		return 0, false
	}
	mean, err := record.Mean(record.Own.Name(string(m)))
	return mean, err == nil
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
	var named []*run.Result
	for _, name := range slices.Sorted(maps.Keys(rs)) {
		if record := rs[name].record(); record != nil {
			record.Name = name
			named = append(named, record)
		}
	}
	if len(named) == 0 {
		return "no results"
	}
	return safetext.Block(terminal.Scoreboard(named))
}

// Diagnosis says how far a question's evidence got, and so which stage to
// look at if the answer is bad. It is zero for a pair without evidence.
type Diagnosis struct {
	Stage  Stage
	Rank   int    // of missed evidence in a [rag.Pipeline]'s ranking, from 1; 0 if unknown
	Detail string // one line for people; its wording may change
}

// Stage is where evidence was lost, if it was.
type Stage string

// The stages, in the order of the pipeline.
const (
	EvidenceCut       Stage = "cut"       // a chunk boundary cut it, and a part was not retrieved
	EvidenceMissed    Stage = "missed"    // it was not retrieved
	EvidenceRetrieved Stage = "retrieved" // all of it was retrieved; Detail says if it arrived in pieces
)
