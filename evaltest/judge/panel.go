package judge

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ragtest/ragtest/internal/base/metric"
	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/base/pool"
	"github.com/ragtest/ragtest/internal/score/sample"
)

// disagreement is the least spread of scores worth showing: more than a rubric band.
const disagreement = 3

// Panel is several judges as one. Each score is the median of the judges that
// measured it. An answer is a hallucination if at least half of the judges
// that looked for one say so, so that a tie does not hide one. If any judge
// fails, the panel fails.
//
// The reasoning begins with where they disagree, on the flag or by 3 points or
// more, and goes on with the reason of each judge, numbered in order.
type Panel struct {
	// Judges are asked at the same time, each with its own copy of the sample.
	// One that is listed twice is asked twice.
	Judges []Judge
}

// ID lists the IDs of the judges, whose order does not matter.
func (p Panel) ID() string {
	ids := make([]string, len(p.Judges))
	for i, j := range p.Judges {
		if j != nil {
			ids[i] = j.ID()
		}
	}
	slices.Sort(ids)
	return "panel(" + strings.Join(ids, ", ") + ")"
}

// Judge asks every judge about s and combines their verdicts.
func (p Panel) Judge(ctx context.Context, s Sample) (Verdict, error) {
	if len(p.Judges) == 0 {
		return Verdict{}, fmt.Errorf("%w: judge.Panel has no judges", modelcall.ErrFatal)
	}
	if i := slices.Index(p.Judges, nil); i >= 0 {
		return Verdict{}, fmt.Errorf("%w: judge.Panel: Judges[%d] is nil", modelcall.ErrFatal, i)
	}
	return modelcall.Held(ctx, func(ctx context.Context) (Verdict, error) {
		votes, err := p.poll(ctx, s)
		if err != nil {
			return Verdict{}, err
		}
		return combine(votes), nil
	})
}

type vote struct {
	Verdict
	id string
}

func (p Panel) poll(ctx context.Context, s Sample) ([]vote, error) {
	// Identical requests share one call, so a repeated judge needs attempt
	// numbers of its own, clear of those that a suite uses.
	const attemptsPerListing = 1_000_000
	listed := map[string]int{}
	votes, errs := make([]vote, len(p.Judges)), make([]error, len(p.Judges))
	attempts := make([]int, len(p.Judges))
	for i, j := range p.Judges {
		id := j.ID()
		votes[i].id, attempts[i] = id, modelcall.Attempt(ctx)+listed[id]*attemptsPerListing
		listed[id]++
	}
	pool.Each(len(votes), len(votes), func(i int) {
		votes[i].Verdict, errs[i] = ask(modelcall.WithAttempt(ctx, attempts[i]), p.Judges[i], Sample(sample.Sample(s).Clone()))
	})

	for i, err := range errs {
		if modelcall.Stops(err) {
			return nil, err // the others have most likely failed for the same reason
		}
		if err != nil {
			errs[i] = fmt.Errorf("judge %d of the panel (%s): %w", i+1, votes[i].id, err)
		}
	}
	return votes, errors.Join(errs...)
}

// ask turns into errors what the suite could not see behind a panel: a crash
// on another goroutine, and a bad score that the median would hide.
func ask(ctx context.Context, j Judge, s Sample) (Verdict, error) {
	v, err := pool.Call(func() (Verdict, error) { return j.Judge(ctx, s) })
	if err != nil {
		return v, err
	}
	measured := false
	for _, name := range scoreNames(v.Extra) {
		score := v.get(name)
		if !metric.IsScore(score) && score != 0 {
			return v, fmt.Errorf("%s is %v: want 1 to 10", name, score)
		}
		measured = measured || score != 0
	}
	if !measured && !v.Hallucination {
		return v, errors.New("the verdict is empty, and cannot count as a vote")
	}
	return v, nil
}

func scoreNames(extra map[string]float64) []string {
	return append([]string{relevanceKey, similarityKey, faithfulnessKey}, slices.Sorted(maps.Keys(extra))...)
}

func combine(votes []vote) Verdict {
	var v Verdict
	var disputes, flags, reasons []string
	flagged, cleared := 0, 0
	for i, vote := range votes {
		if v.Extra == nil && len(vote.Extra) > 0 {
			v.Extra = map[string]float64{}
		}
		maps.Copy(v.Extra, vote.Extra)
		v.Clamped = v.Clamped || vote.Clamped
		switch {
		case vote.Hallucination:
			flags, flagged = append(flags, "yes"), flagged+1
		case vote.HallucinationUnmeasured:
			flags = append(flags, "-")
		default:
			flags, cleared = append(flags, "no"), cleared+1
		}
		reasons = append(reasons, strings.TrimSpace(fmt.Sprintf("(%d) %s: %s", i+1, vote.id, vote.Reasoning)))
	}
	v.Hallucination, v.HallucinationUnmeasured = flagged > 0 && flagged >= cleared, flagged+cleared == 0
	if flagged > 0 && cleared > 0 {
		disputes = append(disputes, "hallucination ("+strings.Join(flags, ", ")+")")
	}

	for _, name := range scoreNames(v.Extra) {
		scores, shown := column(votes, name)
		if len(scores) == 0 {
			continue
		}
		v.set(name, (scores[(len(scores)-1)/2]+scores[len(scores)/2])/2)
		if scores[len(scores)-1]-scores[0] >= disagreement {
			disputes = append(disputes, name+" ("+shown+")")
		}
	}
	if len(disputes) > 0 {
		reasons = slices.Insert(reasons, 0, "The judges disagree on "+strings.Join(disputes, ", ")+".")
	}
	v.Reasoning = strings.Join(reasons, "\n")
	return v
}

// column returns the measured scores of one name, sorted, and all of them as
// text in the judges' order.
func column(votes []vote, name string) (sorted []float64, shown string) {
	texts := make([]string, len(votes))
	for i, vote := range votes {
		texts[i] = "-"
		if score := vote.get(name); score != 0 {
			sorted = append(sorted, score)
			texts[i] = fmt.Sprintf("%.3g", score)
		}
	}
	slices.Sort(sorted)
	return sorted, strings.Join(texts, ", ")
}
