package gate

import (
	"errors"
	"slices"
	"sync"

	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/base/metric"
	"github.com/ragtest/ragtest/internal/eval/run"
)

// excuses decides when a limit whose metric was not measured is passed over, and does not fail.
type excuses struct {
	amongOthers bool     // the gate has other limits
	inScope     sync.Map // an excuse for each metric, for all the questions of an EachQuestion
}

type excuse struct {
	note    string
	granted bool
}

// of excuses a limit for a filter, or if it is not meant for s. Something else
// must then be checked: another limit, or this one on another question of an EachQuestion.
func (e *excuses) of(l limit, s *Subject, why error) (note string, granted bool) {
	spared := errors.Is(why, run.ErrUnmeasured) && !slices.ContainsFunc(s.Questions, func(q *run.Question) bool { return !l.spares(q.Pair) })
	switch {
	case spared && e.amongOthers:
		return "", true
	case !s.singly():
		filtered := l.filteredOut(s.Result)
		return filtered.note, filtered.granted
	case !spared:
		return "", false
	}
	found, known := e.inScope.Load(l.metric)
	if !known {
		found = excuse{granted: true}
		if _, err := s.prepared.scope.Mean(l.metric); err != nil {
			found = l.filteredOut(s.prepared.scope)
		}
		e.inScope.Store(l.metric, found)
	}
	return found.(excuse).note, found.(excuse).granted
}

func (l limit) filteredOut(r *run.Result) excuse {
	if l.metric == metric.CitationAccuracy { // any answer that was left out may have had some
		return excuse{"citation_accuracy was not checked, because no answer that the filter left in has citations", r.Unselected > 0}
	}
	return excuse{l.metric.Label() + " was not checked, because the filter left out every question that has it", onlyFilteredOut(r, l.applies)}
}

// applies reports whether the pair can give the mean a score.
func (l limit) applies(p golden.Pair) bool {
	if l.metric == metric.Overall {
		return run.Applies(metric.AnswerSimilarity, p)
	}
	return run.Applies(l.metric, p)
}

// spares reports whether the metric is not meant for a pair. One that merely
// lacks an expected answer, evidence or sources may be an oversight.
func (l limit) spares(p golden.Pair) bool {
	switch l.metric.Def().Needs {
	case metric.ExpectedAnswer, metric.Evidence:
		return p.Unanswerable && !run.Applies(l.metric, p)
	case metric.Relevant:
		return (p.Unanswerable || len(p.Sources) > 0) && !run.Applies(l.metric, p)
	default:
		return !run.Applies(l.metric, p)
	}
}

// sparesTheRest reports whether it goes without saying which questions lack the metric.
func (l limit) sparesTheRest(r *run.Result) bool {
	return l.metric != metric.CitationAccuracy &&
		!slices.ContainsFunc(r.Evaluated(), func(q *run.Question) bool { return !run.Applies(l.metric, q.Pair) && !l.spares(q.Pair) })
}
