package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/ragtest/ragtest/internal/base/gotest"
	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/base/settings"
	"github.com/ragtest/ragtest/internal/eval/baseline"
	"github.com/ragtest/ragtest/internal/eval/run"
	"github.com/ragtest/ragtest/internal/eval/terminal"
)

// NoRegression compares with the baseline at path, or under RAGTEST_UPDATE rewrites it.
func NoRegression(path string) Gate {
	g := &twoStep{func(whole *run.Result) Gate {
		update, err := settings.Update()
		switch {
		case err != nil:
			return decided(Outcome{Err: err})
		case path == "":
			return decided(Outcome{Err: errors.New("the baseline's path is empty")})
		case update && !whole.Facts.Shard.Partial():
			return decided(updateBaseline(whole, path))
		}
		ref, err := readBaseline(whole, path)
		if err != nil {
			return decided(Outcome{Err: err})
		}
		return againstFile(ref, path, gotest.Update(whole.Facts.Test.Name))
	}}
	return named("NoRegression", g.check)
}

func readBaseline(r *run.Result, path string) (*baseline.Reference, error) {
	if err := baseline.CheckIDs(r); err != nil {
		return nil, err
	}
	label := "the baseline " + path
	old, err := baseline.Read(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, needsUpdate(r, path, errors.New(label+" is missing"))
	case errors.Is(err, baseline.ErrForeign):
		return nil, err
	case err != nil:
		return nil, needsUpdate(r, path, err)
	}
	ref := old.Reference(label)
	if err := ref.Match(r); err != nil {
		return nil, needsUpdate(r, path, err)
	}
	return ref, nil
}

// againstFile advises command, which updates the baseline at path.
func againstFile(ref *baseline.Reference, path, command string) Gate {
	return func(ctx context.Context, s *Subject) Outcome {
		c, err := ref.Compare(s.Result)
		if err != nil {
			return Outcome{Err: needsUpdate(s.Result, path, err)}
		}
		outcome, gains := rule{c}.decide(ctx, s.fresh)
		if f := asFailure(outcome.Err); f != nil && len(f.causes) == 0 {
			f.advice = []string{"To accept the change: " + command}
		} else if gains != "" {
			outcome.Notes = append(outcome.Notes, fmt.Sprintf("improved: %s. To hold later runs to that, update the baseline: %s", gains, command))
		} else if outcome.Err == nil && len(c.Lacking) > 0 {
			outcome.Notes = append(outcome.Notes, "to compare every metric, update the baseline: "+command)
		}
		return outcome
	}
}

func needsUpdate(r *run.Result, path string, reason error) error {
	return &failure{r: r, lines: []string{reason.Error()}, advice: []string{"To write " + path + ": " + gotest.Update(r.Facts.Test.Name)}}
}

func updateBaseline(r *run.Result, path string) Outcome {
	notWritten := func(err error) Outcome { return Outcome{Err: fmt.Errorf("the baseline was not updated: %w", err)} }
	switch {
	case r.Unselected > 0:
		return notWritten(fmt.Errorf("only %s ran; update without narrowing the questions", terminal.Extent(r)))
	case len(r.Errored()) > 0:
		return Outcome{Err: failForErrors(r, "the baseline was not updated: "+terminal.ErrorCount(r))}
	}
	if err := cmp.Or(baseline.CheckIDs(r), baseline.CheckScores(r)); err != nil {
		return notWritten(err)
	}
	old, err := baseline.Read(path)
	if errors.Is(err, baseline.ErrForeign) {
		return notWritten(err)
	}
	current := baseline.Of(r)
	if err := current.Write(path); err != nil {
		return notWritten(err)
	}
	if old == nil {
		return Outcome{Wrote: path, Notes: []string{fmt.Sprintf("wrote %s, with %s", path, terminal.Extent(r))}}
	}
	moves, c := old.Reference("the baseline before this update").Moves(r, current)
	return Outcome{Wrote: path, Comparison: c, Notes: []string{"updated " + path + "\n  " + strings.Join(moves, "\n  ")}}
}

// NoWorseThan compares with the result that other returns at the time of the check.
func NoWorseThan(other func() *run.Result) Gate {
	g := &twoStep{func(whole *run.Result) Gate {
		other, label := other(), "the other result"
		if other != nil && other.Name != "" {
			label = safetext.Clip(other.Name, 40)
		}
		if other != nil && other.Facts.FilteredOut {
			return decided(Outcome{Notes: []string{"not compared, because the filter left out " + label}})
		}
		err := Unsound(other)
		if err == nil {
			err = cmp.Or(baseline.CheckIDs(other), baseline.CheckIDs(whole))
		}
		if err != nil {
			return decided(Outcome{Err: fmt.Errorf("cannot compare with %s: %w", label, err)})
		}
		ref := baseline.Of(other).Reference(label)
		if err := ref.Match(whole); err != nil {
			return decided(Outcome{Err: err})
		}
		return func(ctx context.Context, s *Subject) Outcome {
			c, err := ref.Compare(s.Result)
			if err != nil {
				return Outcome{Err: err}
			}
			outcome, gains := rule{c}.decide(ctx, s.fresh)
			if gains != "" {
				outcome.Notes = append(outcome.Notes, "improved on "+label+": "+gains)
			}
			return outcome
		}
	}}
	return named("NoWorseThan", g.check)
}
