package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/ragtest/ragtest/internal/eval/run"
	"github.com/ragtest/ragtest/internal/eval/wording"
)

// ErrNotTimed marks a latency that is not that of the real system.
var ErrNotTimed = errors.New("latency was not measured")

// LatencyAtMost sets a ceiling over a quantile of the system's time.
func LatencyAtMost(quantile float64, limit time.Duration) Gate {
	return named(fmt.Sprintf("LatencyAtMost(%v, %v)", quantile, limit), func(_ context.Context, s *Subject) Outcome {
		switch {
		case !(quantile > 0 && quantile <= 1):
			return Outcome{Err: fmt.Errorf("the quantile is %v: want above 0 and at most 1, such as 0.95", quantile)}
		case limit < time.Microsecond:
			return Outcome{Err: fmt.Errorf("the limit is %v: want a duration such as 2*time.Second", limit)}
		}
		// A quick error is no quick answer, but one that timed out was slow.
		timed := s.Where(func(q *run.Question) bool { return q.Err == nil || q.Latency > limit })
		if err := checkTimed(s.Result, timed); err != nil {
			return Outcome{Err: err}
		}
		took := run.Latency(timed, quantile)
		line := fmt.Sprintf("%.4g%% of %s took up to %s", 100*quantile, wording.Count(len(timed), "question"), wording.Duration(took))
		if took <= limit {
			return Outcome{Notes: passNote(s, line)}
		}
		slow := slices.DeleteFunc(timed, func(q *run.Question) bool { return q.Latency <= limit })
		slices.SortStableFunc(slow, func(a, b *run.Question) int { return cmp.Compare(b.Latency, a.Latency) })
		var slowest []string
		for _, q := range slow {
			slowest = append(slowest, q.Label()+" "+wording.Duration(q.Latency))
		}
		line += fmt.Sprintf(", above the limit of %v; slowest: %s", limit, strings.Join(wording.FirstFew(slowest, 3), ", "))
		f := &failure{r: s.Result, lines: []string{line}}
		if atOnce := min(s.Facts.Concurrency, len(s.Whole().Questions)); atOnce > 1 {
			f.lines = append(f.lines, fmt.Sprintf("up to %d questions were under way at once; Suite.Concurrency sets that", atOnce))
		}
		return Outcome{Err: f}
	})
}

func passNote(s *Subject, line string) []string {
	if s.singly() {
		return nil
	}
	return []string{line}
}

func checkTimed(r *run.Result, timed []*run.Question) error {
	if replayed := r.Where(func(q *run.Question) bool { return q.Replayed }); len(replayed) > 0 {
		return fmt.Errorf("%w: the answers to %s (%s) rest on replayed model calls or other stored results. "+
			"Time the system on a client that does not record, or with RAGTEST_MODE=refresh and RAGTEST_CACHE=off",
			ErrNotTimed, wording.Count(len(replayed), "question"), idsOf(replayed))
	}
	if i := slices.IndexFunc(timed, func(q *run.Question) bool { return q.Latency <= 0 }); i >= 0 {
		return fmt.Errorf("%w for question %s", ErrNotTimed, timed[i].Label())
	}
	return nil
}
