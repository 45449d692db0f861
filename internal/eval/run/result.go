package run

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/evaltest/rag"
	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/base/metric"
	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/score/evidence"
	"github.com/ragtest/ragtest/strategies"
)

// Result is one system's evaluation, or some of its questions. It is only read.
type Result struct {
	Name, JudgeID string
	Questions     []*Question // those that ran, in the suite's order
	Unselected    int
	Usage         modelcall.Usage
	Facts         *Facts // never nil
	Own           metric.Own

	// Of is the whole, if this result holds only some of its questions.
	Of *Result

	texts texts
}

// Facts is what only a real run knows. It is zero for a result that the user built.
type Facts struct {
	Plan
	Test     Test
	Chunks   []strategies.Chunk          // all of a pipeline's; nil for other systems
	Evidence map[string][]evidence.Place // where it stands in the documents, by question ID
	Details  map[string]Detail           // by question ID

	Models      []string // as replies reported them
	JudgeModels []string // those that gave verdicts
	Warnings    []string

	Stopped     error    // why questions went unasked
	Late        []string // the questions under way when time ran out
	FilteredOut bool     // -run picked another system of the same Compare
}

// Test names the test that made a result. It is zero after Evaluate.
type Test struct {
	Name     string
	Subtests map[string]string // by question ID; nil in a search, which has none
}

// ErrNilResult stands in for the scores of a nil result.
var ErrNilResult = errors.New("the result is nil, so there is nothing to check")

// OwnMetrics returns the names that do not mean what the metrics' table says.
func (f *Facts) OwnMetrics(questions []*Question) metric.Own {
	own := metric.Own{}
	for key := range f.Scorers {
		own[key] = metric.Scorer(key)
	}
	for _, q := range questions {
		for _, v := range q.Verdicts {
			for key := range v.Extra {
				if m := metric.Criterion(key); m != metric.Name(key) {
					own[key] = m
				}
			}
		}
	}
	return own
}

// BuiltByUser reports whether the result comes from no run.
func (r *Result) BuiltByUser() bool { return r.Facts.Corpus == nil }

// Where returns the questions that keep accepts.
func (r *Result) Where(keep func(*Question) bool) []*Question {
	var kept []*Question
	for _, q := range r.Questions {
		if keep(q) {
			kept = append(kept, q)
		}
	}
	return kept
}

// Errored returns the questions that count in no score.
func (r *Result) Errored() []*Question {
	return r.Where(func(q *Question) bool { return q.Err != nil })
}

// Evaluated returns the questions that ran without error.
func (r *Result) Evaluated() []*Question {
	return r.Where(func(q *Question) bool { return q.Err == nil })
}

// ErrorsAllowed reports whether AllowFailed covers the questions that errored.
func (r *Result) ErrorsAllowed() bool {
	errored := r.Errored()
	return r.Facts.Stopped == nil && !r.Facts.HasStale() && len(errored) <= r.Facts.AllowFailed && !r.mostErrored() && !slices.ContainsFunc(errored, (*Question).Blocked)
}

// mostErrored reports errors on more than half of the questions. A small shard
// can have that by chance, so it is held to half of the whole set.
func (r *Result) mostErrored() bool {
	total := len(r.Questions)
	if r.Facts.Shard.Partial() {
		total += r.Unselected
	}
	return 2*len(r.Errored()) > total
}

// Clamped counts the verdicts whose scores were moved onto the scale.
func (r *Result) Clamped() (clamped, total int) {
	for _, q := range r.Evaluated() {
		for _, v := range q.Verdicts {
			if total++; v.Clamped {
				clamped++
			}
		}
	}
	return clamped, total
}

// Whole undoes any narrowing.
func (r *Result) Whole() *Result { return cmp.Or(r.Of, r) }

// Narrow returns a result of the given questions alone.
func (r *Result) Narrow(questions ...*Question) *Result {
	return &Result{Name: r.Name, JudgeID: r.JudgeID, Questions: questions, Unselected: r.Unselected, Facts: r.Facts, Own: r.Own, Of: r.Whole()}
}

// Pairs returns the pairs of the questions that ran.
func (r *Result) Pairs() []golden.Pair {
	pairs := make([]golden.Pair, len(r.Questions))
	for i, q := range r.Questions {
		pairs[i] = q.Pair
	}
	return pairs
}

// GoldenSet returns every pair, whatever part of them ran.
func (r *Result) GoldenSet() []golden.Pair {
	if r.BuiltByUser() {
		return r.Whole().Pairs()
	}
	return r.Facts.Pairs
}

// Question is what happened to one pair. See evaltest.QuestionResult.
type Question struct {
	Pair      golden.Pair
	Answer    rag.Answer
	Verdicts  []judge.Verdict
	Scores    metric.View // may be nil if Err is not
	Usage     modelcall.Usage
	Err       error
	Diagnosis Diagnosis
	Latency   time.Duration
	Detail

	Position     int  // among the questions of the public Result that it shows
	UserVerdicts bool // its scores come from verdicts that no run has validated
}

// Detail is what a run knows of a question beyond evaltest.QuestionResult.
type Detail struct {
	Faults           []string // a line for each thing that ragtest itself found wrong, safe to print
	Replayed         bool     // the system's answer rests on a stored result, so its Latency is not real
	EarlierRecording bool     // it was asked and judged without its History and Accept
	CutPrompt        bool     // a model read only a part of a prompt for its answer or verdict
	Declined         bool     // its answer declines the question, rightly or not
	UncheckedCites   bool     // it has a citation that may or may not be of a context
	InPieces         bool     // its evidence arrived so, which the public Stage does not tell
}

// Label is the question's ID, safe to print.
func (q *Question) Label() string { return safetext.Clip(q.Pair.ID, 60) }

// Blocked reports whether one of its model calls could not be made at all.
func (q *Question) Blocked() bool { return modelcall.Blocks(q.Err) }

// Bad reports whether the question alone has a fault, shows a warning sign or,
// with no judge, misses evidence.
func (q *Question) Bad() bool {
	if len(q.Faults) > 0 {
		return true
	}
	if q.Scores == nil { // it errored
		return false
	}
	if len(q.Verdicts) == 0 {
		recall, ok := q.Scores.Lookup(metric.EvidenceRecall)
		return ok && !metric.EvidenceRecall.Meets(recall, 1)
	}
	for m, score := range q.Scores.All() {
		if m.Warns(score) {
			return true
		}
	}
	return false
}

// Overall returns the overall score that some scores give the question.
func (q *Question) Overall(scores metric.Scores) (float64, bool) {
	if q.Pair.Unanswerable {
		return scores.OverallWithoutRelevance()
	}
	return scores.Overall()
}

// AskedPair is the pair less what an earlier recording kept from the system and the judge.
func (q *Question) AskedPair() golden.Pair {
	p := q.Pair
	if q.EarlierRecording {
		p.Accept, p.History = nil, nil
	}
	return p
}

// Query copies what every system of a Compare would otherwise share.
func (q *Question) Query() rag.Query {
	return rag.Query{ID: q.Pair.ID, Text: q.Pair.Question, Meta: maps.Clone(q.Pair.Meta), History: slices.Clone(q.AskedPair().History)}
}

// Sample is what the judge sees of the question.
func (q *Question) Sample() judge.Sample {
	p := q.AskedPair()
	s := judge.Sample{Question: p.Question, Expected: p.ExpectedAnswer, Generated: q.Answer.Text, Accept: p.Accept, History: p.History}
	for _, c := range q.Answer.Contexts {
		s.Contexts = append(s.Contexts, c.Text)
	}
	return s
}
