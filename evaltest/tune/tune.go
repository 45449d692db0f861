package tune

import (
	"context"
	"testing"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/evaltest/rag"
	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/base/progress"
	"github.com/ragtest/ragtest/internal/eval/run"
	"github.com/ragtest/ragtest/internal/eval/session"
	"github.com/ragtest/ragtest/internal/eval/tuning"
	"github.com/ragtest/ragtest/strategies"
)

// Search is the settings to try. Each chunker is tried with each retriever and
// each top-k, up to 20,000 candidates in all.
type Search struct {
	// Suite needs Docs and Pairs. Its Judge is asked only for a judged Metric.
	Suite evaltest.Suite

	// Chunkers, by name, each cut the documents once. Nil means Fixed, Recursive,
	// Sentence, Markdown and Semantic at six sizes from 200 to 2,000, with no
	// overlap and, except Semantic, with a quarter.
	Chunkers map[string]strategies.Chunker
	// Retrievers, by name, each index every chunker's chunks once. One has a single
	// index open at a time, which is closed if it is an io.Closer. Nil means BM25.
	Retrievers map[string]rag.Retriever
	// TopK holds numbers from 1 to 200. One search for the largest serves them all,
	// so a retriever's first chunks must not depend on k. Nil means 1 to 20.
	TopK []int

	// MaxContextTokens is the most that a candidate may retrieve for a question, on
	// average. Zero means 2,000.
	MaxContextTokens int
	// Metric is what to choose by. Empty means EvidenceRecall, or NDCG where most
	// pairs have only Sources. A metric of answers, such as a judged one, is measured
	// on at most eight finalists, which are picked by how well they retrieve.
	Metric evaltest.Metric
	// Answerer writes the finalists' answers. Nil means rag.Extractive.
	Answerer rag.Answerer
}

// Candidate is one setting of a [rag.Pipeline], and how it did.
type Candidate struct {
	Name      string
	Chunker   strategies.Chunker
	Retriever rag.Retriever
	TopK      int

	Score         float64 // the mean of the search's metric
	ContextTokens float64 // retrieved per question
}

// Report is what a search found.
type Report struct {
	// Best has the best score and, among equals, the fewest tokens. Cheapest has the
	// fewest tokens of those that are shown, with 95% confidence, to be within a
	// twentieth of the metric's scale of Best. That may be Best itself.
	Best, Cheapest Candidate
	// Expected is what the choice should score on new questions, by cross-validation.
	// Best.Score promises more, since the winner of many was also lucky.
	Expected float64
	// Candidates are all within the budget, best first. For a metric of answers they
	// are the finalists, since no other has a score.
	Candidates []Candidate
	// TooFewQuestions says that another candidate could yet prove better than Best by
	// more than a twentieth of the scale.
	TooFewQuestions bool

	text string
}

// String is the table and the recommendation that [Search.Run] logs, with the
// line of Go for each choice. Its wording may change.
func (r *Report) String() string { return r.text }

// Evaluate searches without a test. Its progress, and what a judge will cost,
// go to standard error. It fails if no candidate fits the budget or scores
// anything, and if a chunker or retriever fails.
func (s Search) Evaluate(ctx context.Context) (*Report, error) {
	o, err := s.record().Evaluate(ctx, "", standardError{})
	if err != nil || !o.Whole() {
		modelcall.NoteUnmade()
	}
	if err != nil {
		return nil, err
	}
	return newReport(o), nil
}

// Run searches, logs the report, and ends the test where [Search.Evaluate] would
// fail. It makes no subtests, ignores RAGTEST_SHARD and gates nothing. With
// RAGTEST_REPORT it writes a page that plots every candidate.
func (s Search) Run(t testing.TB) *Report {
	t.Helper()
	o := session.Of(t).Search(t, s.record())
	if o == nil {
		return nil
	}
	return newReport(o)
}

func (s Search) record() tuning.Search {
	return tuning.Search{
		Suite: run.Suite{
			Pairs: s.Suite.Pairs, Docs: s.Suite.Docs, Judge: s.Suite.Judge, Scorers: run.ByName(s.Suite.Scorers),
			Samples: s.Suite.Samples, Concurrency: s.Suite.Concurrency, AllowFailed: s.Suite.AllowFailed,
		},
		Chunkers: s.Chunkers, Retrievers: s.Retrievers, TopK: s.TopK,
		MaxContextTokens: s.MaxContextTokens, Metric: string(s.Metric), Answerer: s.Answerer,
	}
}

func newReport(o *tuning.Outcome) *Report {
	r := &Report{Best: newCandidate(o.Best), Cheapest: newCandidate(o.Cheapest), Expected: o.Expected, TooFewQuestions: o.TooFewQuestions, text: o.String()}
	for _, c := range o.Candidates {
		r.Candidates = append(r.Candidates, newCandidate(c))
	}
	return r
}

func newCandidate(c *tuning.Candidate) Candidate {
	return Candidate{Name: c.Name, Chunker: c.Chunker, Retriever: c.Retriever, TopK: c.TopK, Score: c.Score, ContextTokens: c.ContextTokens}
}

type standardError struct{}

func (standardError) Helper()              {}
func (standardError) Log(line string)      { progress.Say("%s", line) }
func (standardError) Announce(line string) { progress.Say("%s", line) }
