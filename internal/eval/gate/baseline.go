package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"

	"github.com/ragtest/ragtest/internal/base/gotest"
	"github.com/ragtest/ragtest/internal/base/metric"
	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/base/settings"
	"github.com/ragtest/ragtest/internal/eval/baseline"
	"github.com/ragtest/ragtest/internal/eval/run"
)

// NoRegression compares with the baseline at path, or under RAGTEST_UPDATE writes to it.
func NoRegression(path string) Gate {
	g := &twoStep{func(whole *run.Result) Gate {
		mode, err := settings.Update()
		switch {
		case err != nil:
			return decided(Outcome{Err: err})
		case path == "":
			return decided(Outcome{Err: errors.New("the baseline's path is empty")})
		}
		test := whole.Facts.Test.Name
		f := baselineFile{path: path, whole: whole, updateAll: gotest.Update(test), updateNew: gotest.UpdateNew(test)}
		switch {
		case mode == settings.UpdateNothing || whole.Facts.Shard.Partial():
			return f.compare()
		case mode == settings.UpdateNew:
			return f.writeNew()
		default:
			return decided(f.writeAll())
		}
	}}
	return named("NoRegression", g.check)
}

// baselineFile is a stored baseline, and the result that is held to it.
type baselineFile struct {
	path                 string
	whole                *run.Result
	updateAll, updateNew string // the commands
}

func (f baselineFile) compare() Gate {
	writes.forget(f.path)
	old, err := baseline.Read(f.path, f.whole.Own)
	ref, err := f.reference(old, err)
	if err != nil {
		return decided(Outcome{Err: err})
	}
	return f.against(ref, ref.Edits(f.whole).String())
}

// reference takes what came of reading the file, and says what to do if it does not serve.
func (f baselineFile) reference(old *baseline.Baseline, err error) (*baseline.Reference, error) {
	if err := baseline.CheckIDs(f.whole); err != nil {
		return nil, err
	}
	label := "the baseline " + f.path
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, f.needsRewrite(f.whole, errors.New(label+" is missing"))
	case errors.Is(err, baseline.ErrForeign), errors.Is(err, baseline.ErrRepeated):
		return nil, err
	case errors.Is(err, baseline.ErrConflict):
		return nil, &failure{r: f.whole, lines: []string{err.Error()}, advice: []string{"To keep the questions of both sides, and gate them: " + f.updateNew}}
	case err != nil:
		return nil, f.needsRewrite(f.whole, err)
	}
	ref := old.Reference(label)
	if err := ref.MatchJudge(f.whole); err != nil && !ref.HasEarlierJudge(f.whole) {
		return nil, f.needsRewrite(f.whole, err)
	}
	return ref, nil
}

func (f baselineFile) needsRewrite(r *run.Result, reason error) error {
	return &failure{r: r, lines: []string{reason.Error()}, advice: []string{"To write " + f.path + ": " + f.updateAll}}
}

// against gates the unchanged questions, and fails for edits if there are any.
func (f baselineFile) against(ref *baseline.Reference, edits string) Gate {
	earlierJudge := ref.HasEarlierJudge(f.whole)
	return func(ctx context.Context, s *Subject) Outcome {
		c, err := ref.Compare(s.Result)
		if errors.Is(err, baseline.ErrMostErrored) {
			return Outcome{Err: err}
		} else if err != nil {
			return Outcome{Err: f.needsRewrite(s.Result, err)}
		}
		outcome, gains := rule{c}.decide(ctx, s.fresh)
		if earlierJudge {
			// A gain may be the judge's doing.
			outcome.Notes, gains = append(outcome.Notes, f.earlierJudgeNote(c)), ""
		}
		switch failed := asFailure(outcome.Err); {
		case edits != "" && earlierJudge:
			return failForEdits(outcome, c, edits, "RAGTEST_UPDATE=new writes nothing to a baseline of an earlier version of the judge, which would then hold two versions' scores. "+
				"Once the other questions show no regression, write all of it: "+f.updateAll)
		case edits != "":
			// Not the full update, which would write any regression in with them.
			return failForEdits(outcome, c, edits, "To write only those questions, and still gate the rest: "+f.updateNew)
		case failed != nil && len(failed.causes) == 0:
			failed.advice = []string{"To accept the change: " + gotest.Accept(f.whole.Facts.Test.Name)}
		case gains != "" && s.Of == nil && s.Unselected == 0: // outside a part, anything may have fallen
			outcome.Notes = append(outcome.Notes, fmt.Sprintf("improved: %s. To hold later runs to that, update the baseline: %s", gains, f.updateAll))
		case failed == nil && len(c.Lacking) > 0:
			outcome.Notes = append(outcome.Notes, "to compare every metric, update the baseline: "+f.updateAll)
		}
		return outcome
	}
}

func (f baselineFile) earlierJudgeNote(c *baseline.Comparison) string {
	compared := "no answer or context has changed, so no judged score counts as a difference"
	if changed := slices.DeleteFunc(slices.Clone(c.Changes), func(ch baseline.Change) bool { return ch.SameSample }); len(changed) > 0 {
		compared = "where an answer or its contexts changed (" + idsOf(questionsOf(changed)) + "), the two versions' scores were compared, and may differ by that alone"
		// A new hallucination can hide behind a flag that this version would not have raised.
		if flagged := slices.DeleteFunc(changed, func(ch baseline.Change) bool {
			return ch.Before[metric.HallucinationRate] == 0 || ch.Now.Scores.Of(metric.HallucinationRate) == 0
		}); len(flagged) > 0 {
			compared += ". Check " + idsOf(questionsOf(flagged)) + ": a hallucination there does not count as new, since the earlier version flagged one too, perhaps wrongly"
		}
	}
	return fmt.Sprintf("warning: %s was scored by an earlier version of the judge (%s); %s. Update the baseline: %s",
		c.Reference.Label, c.Reference.JudgeChange(f.whole), compared, f.updateAll)
}

// failForEdits lists the edits after any regression.
func failForEdits(o Outcome, c *baseline.Comparison, edits string, advice ...string) Outcome {
	f := cmp.Or(asFailure(o.Err), &failure{r: c.Result})
	f.ofSet, f.advice = []string{c.Reference.Label + " has other questions: " + edits}, advice
	for _, q := range c.Reference.EditedSinceFirstRelease(c.Result) {
		f.advice = append(f.advice, earlierReading(q, "If it wrote the baseline, that is why the questions count as edited."))
	}
	o.Err = f
	return o
}

// NoWorseThan compares with the result that other returns at the time of the check.
func NoWorseThan(other func() *run.Result) Gate {
	g := &twoStep{func(whole *run.Result) Gate {
		other, label := other(), "the other result"
		if other != nil && other.Name != "" {
			label = safetext.Clip(other.Name, 40)
		}
		if other != nil && other.Facts.FilteredOut {
			return decided(Outcome{Err: filteredOutError("not compared, because the filter left out " + label + "; run both systems")})
		}
		err := Unsound(other)
		if err == nil {
			err = cmp.Or(baseline.CheckIDs(other), baseline.CheckIDs(whole))
		}
		if err != nil {
			return decided(Outcome{Err: fmt.Errorf("cannot compare with %s: %w", label, err)})
		}
		theirs := baseline.Of(other)
		if whole.OnlyRetrieves() { // beside a whole pipeline, say
			for _, q := range theirs.Questions {
				maps.DeleteFunc(q.Scores, func(m metric.Name, _ float64) bool { return m.BuiltIn() && m.Def().Part == metric.Answer })
			}
		}
		ref := theirs.Reference(label)
		if err := ref.MatchJudge(whole); err != nil {
			return decided(Outcome{Err: err})
		}
		return againstResult(ref, ref.Edits(whole).String(), other.Facts == whole.Facts)
	}}
	return named("NoWorseThan", g.check)
}

func againstResult(ref *baseline.Reference, edits string, sameRun bool) Gate {
	return func(ctx context.Context, s *Subject) Outcome {
		c, err := ref.Compare(s.Result)
		if err != nil {
			return Outcome{Err: err}
		}
		outcome, gains := rule{c}.decide(ctx, s.fresh)
		switch {
		case edits != "":
			return failForEdits(outcome, c, edits)
		case gains != "":
			outcome.Notes = append(outcome.Notes, "improved on "+ref.Label+": "+gains)
		case sameRun && outcome.Err == nil && !slices.ContainsFunc(c.Changes, func(ch baseline.Change) bool { return !ch.SameSample }):
			outcome.Notes, outcome.Skipped = append(outcome.Notes, "the result was compared with itself, so nothing could fall"), true
		}
		return outcome
	}
}
