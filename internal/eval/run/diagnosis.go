package run

import (
	"context"
	"fmt"

	"github.com/ragtest/ragtest/evaltest/rag"
	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/base/pool"
	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/score/evidence"
	"github.com/ragtest/ragtest/strategies"
)

// Diagnosis says how far a question's evidence got. See evaltest.Diagnosis.
type Diagnosis struct {
	Stage  evidence.Stage
	Rank   int
	Detail string
}

// rankDepth is how far down a pipeline's ranking to look for missed evidence.
const rankDepth = 100

func (e *Evaluation) diagnose(q *Question, target evidence.Target) Diagnosis {
	var deeper func() []strategies.Chunk
	searched := false
	if system, ok := e.system.(indexed); ok {
		deeper = func() []strategies.Chunk {
			chunks, err := e.searchDeeper(system, q.Query())
			searched = err == nil
			return chunks
		}
	}
	d := e.batch.Corpus.Diagnose(target, q.Answer.Contexts, e.layout, deeper)
	return Diagnosis{Stage: d.Stage, Rank: d.Rank, Detail: describe(d, searched)}
}

func (e *Evaluation) searchDeeper(system indexed, query rag.Query) ([]strategies.Chunk, error) {
	// Metered apart: replaying the question's own embedding is no news, and a
	// rank that cannot be had is no error.
	ctx, meter := modelcall.WithOwnMeter(e.ctx)
	chunks, err := pool.Guard(ctx, func(ctx context.Context) ([]strategies.Chunk, error) {
		return system.Search(ctx, query, rankDepth)
	})
	paid := meter.Read().Usage
	paid.Replayed = 0
	e.meter.Add(paid)
	return chunks, err
}

func describe(d evidence.Diagnosis, searched bool) string {
	page := ""
	if d.Page > 0 {
		page = fmt.Sprintf(" (%s, page %d)", clipStart(d.Doc, 60), d.Page)
	}
	boundary := func() string {
		return fmt.Sprintf(`"%s" ✂ "%s"%s`, clipStart(d.Before, 36), safetext.Clip(d.After, 36), page)
	}
	switch d.Stage {
	case evidence.Cut:
		return "evidence cut by a chunk boundary: " + boundary()
	case evidence.InPieces:
		return "evidence arrived in pieces, so try larger chunks or more overlap: " + boundary()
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
		return fmt.Sprintf(`evidence not retrieved%s: "%s"%s`, where, safetext.Clip(d.Quote, 50), page)
	case evidence.Retrieved:
		return "evidence retrieved" + page + ", so look at the step that writes the answer"
	default:
		return ""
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
