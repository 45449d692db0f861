package gate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/base/metric"
	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/base/settings"
	"github.com/ragtest/ragtest/internal/eval/run"
	"github.com/ragtest/ragtest/internal/eval/terminal"
	"github.com/ragtest/ragtest/internal/eval/wording"
)

// LeftOut says in a sentence what a shard or a filter keeps from the gates, or returns "".
func LeftOut(r *run.Result) string {
	switch r = r.Whole(); {
	case r.Facts.Shard.Partial():
		return fmt.Sprintf("Nothing was checked: RAGTEST_SHARD=%s ran %s, and its gates wait for the merged run.", r.Facts.Shard, terminal.Extent(r))
	case r.Facts.FilteredOut:
		return "Nothing was checked on " + safetext.Clip(r.Name, 60) + ": the -run or -skip filter left it out."
	case r.Unselected > 0:
		return fmt.Sprintf("This is a partial run, of %s. Nothing was checked on the %s that the -run or -skip filter left out.",
			terminal.Extent(r), wording.Count(r.Unselected, "question"))
	default:
		return ""
	}
}

// Strict returns an error under RAGTEST_STRICT if the settings ask for an
// update, or if there is a sentence on something that was not checked.
func Strict(sentences ...string) error {
	strict, err := settings.Strict()
	if !strict {
		return err
	}
	unchecked := strings.Join(wording.Distinct(sentences), "\n")
	switch mode, err := settings.Update(); {
	case mode != settings.UpdateNothing:
		return settings.ErrStrictUpdate
	case unchecked != "":
		return cmp.Or(err, fmt.Errorf("RAGTEST_STRICT is set, so everything must be checked. %s", unchecked))
	default:
		return err
	}
}

// onlyFilteredOut reports whether r has no pair of a kind, and the filter left out some.
func onlyFilteredOut(r *run.Result, ofKind func(golden.Pair) bool) bool {
	count := func(pairs []golden.Pair) (n int) {
		for _, p := range pairs {
			if ofKind(p) {
				n++
			}
		}
		return n
	}
	return r.Unselected > 0 && count(r.Pairs()) == 0 && count(r.Whole().Pairs()) < count(r.GoldenSet())
}

// filteredOutError is the failure of a gate that -run or -skip left with nothing to check.
type filteredOutError string

func (e filteredOutError) Error() string { return string(e) }

// excuseFilteredOut turns such failures into notes, if another gate did check the result.
func excuseFilteredOut(outcomes []Outcome) {
	filteredOut := func(o Outcome) bool {
		_, ok := o.Err.(filteredOutError) //nolint:errorlint // wrapped, it may be one failure of several
		return ok
	}
	if !slices.ContainsFunc(outcomes, func(o Outcome) bool { return !o.Skipped && !filteredOut(o) }) {
		return
	}
	strict, _ := settings.Strict() // a bad value has failed the other gate
	for i, o := range outcomes {
		if filteredOut(o) && !strict {
			outcomes[i] = Outcome{Name: o.Name, Notes: append(o.Notes, o.Err.Error()), Skipped: true}
		}
	}
}

// WarningSigns follows a sentence on what was not checked. It is "" if r has none.
func WarningSigns(r *run.Result) string {
	var signs []string
	means := r.Means()
	for _, m := range metric.Sorted(means) {
		if m.Warns(means[m]) {
			signs = append(signs, fmt.Sprintf("%s is %s", m.Label(), m.Format(means[m])))
		}
	}
	if len(signs) == 0 {
		return ""
	}
	return " Warning signs: " + strings.Join(signs, "; ") + "."
}

// uncheckedCitations has a sentence if any of r's citations count neither way.
func uncheckedCitations(r *run.Result) []string {
	questions := r.Where(func(q *run.Question) bool { return q.UncheckedCites })
	if len(questions) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("Some citations of %s were not checked, because %s.", idsOf(questions), run.WhyUncheckedCites)}
}
