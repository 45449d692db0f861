package evaltest

import (
	"context"
	"fmt"
	"strings"

	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/base/pool"
	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/score/evidence"
	"github.com/ragtest/ragtest/strategies"
)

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
	EvidenceRetrieved Stage = "retrieved" // it was retrieved, so a bad answer is the answerer's doing
)

// rankDepth is how far down a pipeline's ranking to look for missed evidence.
const rankDepth = 100

func (e *evaluation) measureEvidence(a *answered, target evidence.Target) {
	if len(a.Pair.Evidence) == 0 {
		return
	}
	corpus, retrieved := e.batch.corpus, a.Answer.Contexts
	a.places = corpus.Measure(target, retrieved)
	a.Scores[EvidenceRecall] = a.places.Recall
	a.Scores[EvidencePrecision] = a.places.Precision
	a.Scores[EvidenceIoU] = a.places.IoU

	var deeper func() []strategies.Chunk
	searched := false
	if system, ok := e.system.(indexed); ok {
		deeper = func() []strategies.Chunk {
			chunks, err := e.searchDeeper(system, &a.QuestionResult)
			searched = err == nil
			return chunks
		}
	}
	d := corpus.Diagnose(target, retrieved, e.layout, deeper)
	a.Diagnosis = describe(d, searched)
}

func (e *evaluation) searchDeeper(system indexed, q *QuestionResult) ([]strategies.Chunk, error) {
	// Metered apart: replaying the question's own embedding is no news, and a
	// rank that cannot be had is no error.
	ctx, meter := modelcall.WithOwnMeter(e.ctx)
	query := q.query()
	chunks, err := pool.Guard(ctx, func(ctx context.Context) ([]strategies.Chunk, error) {
		return system.Search(ctx, query, rankDepth)
	})
	paid := meter.Read().Usage
	paid.Replayed = 0
	e.meter.Add(paid)
	return chunks, err
}

func describe(d evidence.Diagnosis, searched bool) Diagnosis {
	switch d.Stage {
	case evidence.Cut:
		return Diagnosis{Stage: EvidenceCut, Rank: d.Rank, Detail: fmt.Sprintf(
			`evidence cut by a chunk boundary: "%s" ✂ "%s"`, clipStart(d.Before, 36), safetext.Clip(d.After, 36))}
	case evidence.Missed:
		where := ""
		switch {
		case d.Rank > 0:
			where = fmt.Sprintf(" (whole, at rank %d)", d.Rank)
		case d.Dropped:
			where = " (in no chunk: left out or rewritten before indexing)"
		case searched:
			where = fmt.Sprintf(" (no rank in the top %d)", rankDepth)
		}
		return Diagnosis{Stage: EvidenceMissed, Rank: d.Rank, Detail: fmt.Sprintf(
			`evidence not retrieved%s: "%s"`, where, safetext.Clip(d.Quote, 50))}
	case evidence.Retrieved:
		return Diagnosis{Stage: EvidenceRetrieved, Detail: "evidence retrieved, so look at the step that writes the answer"}
	default:
		return Diagnosis{}
	}
}

// clipStart keeps the end of s.
func clipStart(s string, limit int) string {
	runes := []rune(safetext.Line(s))
	if len(runes) <= limit {
		return string(runes)
	}
	return "…" + string(runes[len(runes)-limit+1:])
}

// bad reports whether the question alone shows a warning sign or, with no
// judge, misses evidence.
func (q *QuestionResult) bad() bool {
	scores := q.scores()
	if len(q.Verdicts) == 0 {
		recall, ok := scores[EvidenceRecall]
		return ok && !EvidenceRecall.meets(recall, 1)
	}
	for _, s := range standards {
		if score, ok := scores[s.metric]; ok && !s.metric.meets(score, s.warning) {
			return true
		}
	}
	return false
}

// stageCounts sums up the diagnoses of questions, or returns "" if they have none.
func stageCounts(questions []*QuestionResult) string {
	counts := map[Stage]int{}
	retrieved := "retrieved but answered badly"
	for _, q := range questions {
		counts[q.Diagnosis.Stage]++
		if q.Diagnosis.Stage == EvidenceRetrieved && !q.bad() {
			retrieved = "retrieved" // a score can fall and still be good
		}
	}
	if counts[""] == len(questions) {
		return ""
	}
	var parts []string
	add := func(s Stage, label string) {
		if counts[s] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[s], label))
		}
	}
	add(EvidenceCut, "cut by a chunk boundary")
	add(EvidenceMissed, "not retrieved")
	add(EvidenceRetrieved, retrieved)
	add("", "not given")
	return "evidence: " + strings.Join(parts, ", ")
}
