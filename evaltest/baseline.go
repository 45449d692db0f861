package evaltest

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"path/filepath"
	"strings"

	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/base/gotest"
	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/base/settings"
	"github.com/ragtest/ragtest/internal/eval/baseline"
)

// NoRegression fails if quality fell from the baseline stored at baselinePath
// by more than a judge's noise explains; docs/regression.md has the rule. It
// also fails if the baseline is missing, or has other questions or another judge.
//
// With RAGTEST_UPDATE=1 it rewrites the baseline and passes, provided that
// every question ran without error.
func NoRegression(baselinePath string) Gate {
	label := "the baseline " + baselinePath
	write := perWhole(func(r *Result) (Outcome, error) { return r.updateBaseline(baselinePath), nil })
	read := perWhole(func(r *Result) (*baseline.Baseline, error) {
		if err := r.repeatedID(); err != nil {
			return nil, err
		}
		old, err := baseline.Read(baselinePath)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			err = errors.New(label + " is missing")
		case errors.Is(err, baseline.ErrForeign):
			return nil, err
		case err == nil:
			err = r.matches(old, label)
		}
		if err != nil {
			return nil, r.needsUpdate(baselinePath, err)
		}
		return old, nil
	})
	return newGate("NoRegression", func(ctx context.Context, r *Result) Outcome {
		update, err := settings.Update()
		switch {
		case err != nil:
			return Outcome{Err: err}
		case baselinePath == "":
			return Outcome{Err: errors.New("the baseline's path is empty")}
		case update && !r.state().shard.Partial():
			outcome, _ := write(ctx, r)
			return outcome
		}

		old, err := read(ctx, r)
		if err != nil {
			return Outcome{Err: err}
		}
		c, err := r.compareWith(old, label)
		if err != nil {
			return Outcome{Err: r.needsUpdate(baselinePath, err)}
		}
		command := gotest.Update(r.state().test)
		outcome := c.decide(ctx)
		if f := asFailure(outcome.Err); f != nil && len(f.causes) == 0 {
			f.advice = []string{"To accept the change: " + command}
		} else if gains := c.improvements(); outcome.Err == nil && len(gains) > 0 {
			outcome.Notes = append(outcome.Notes, fmt.Sprintf("improved: %s. To hold later runs to that, update the baseline: %s", strings.Join(gains, "; "), command))
		}
		return outcome
	})
}

func (r *Result) needsUpdate(path string, reason error) error {
	return &failure{r: r, lines: []string{reason.Error()}, advice: []string{"To write " + path + ": " + gotest.Update(r.state().test)}}
}

// NoWorseThan is [NoRegression] with another result in place of a stored baseline.
func NoWorseThan(other *Result) Gate {
	label := "the other result"
	if other != nil && other.Name != "" {
		label = safetext.Clip(other.Name, 40)
	}
	convert := perWhole(func(r *Result) (*baseline.Baseline, error) {
		err := other.unsound()
		if err == nil {
			err = cmp.Or(other.repeatedID(), r.repeatedID())
		}
		if err != nil {
			return nil, fmt.Errorf("cannot compare with %s: %w", label, err)
		}
		old := other.baseline()
		return old, r.matches(old, label)
	})
	return newGate("NoWorseThan", func(ctx context.Context, r *Result) Outcome {
		if other != nil && other.state().passedOver {
			return Outcome{Notes: []string{"not compared, because the filter left out " + label}}
		}
		old, err := convert(ctx, r)
		if err != nil {
			return Outcome{Err: err}
		}
		c, err := r.compareWith(old, label)
		if err != nil {
			return Outcome{Err: err}
		}
		outcome := c.decide(ctx)
		if gains := c.improvements(); outcome.Err == nil && len(gains) > 0 {
			outcome.Notes = append(outcome.Notes, "improved on "+label+": "+strings.Join(gains, "; "))
		}
		return outcome
	})
}

func (r *Result) updateBaseline(path string) Outcome {
	notWritten := func(err error) Outcome { return Outcome{Err: fmt.Errorf("the baseline was not updated: %w", err)} }
	switch {
	case r.Unselected > 0:
		return notWritten(fmt.Errorf("only %s ran; update without narrowing the questions", r.extent()))
	case len(r.errored()) > 0:
		return Outcome{Err: r.failForErrors("the baseline was not updated: " + r.errorCount())}
	}
	if err := cmp.Or(r.repeatedID(), r.measuredThroughout()); err != nil {
		return notWritten(err)
	}
	old, err := baseline.Read(path)
	if errors.Is(err, baseline.ErrForeign) {
		return notWritten(err)
	}
	current := r.baseline()
	if err := current.Write(path); err != nil {
		return notWritten(err)
	}
	notes := []string{fmt.Sprintf("wrote %s, with %s", path, r.extent())}
	if old != nil {
		notes[0] = "updated " + path + "\n  " + strings.Join(r.moves(old, current), "\n  ")
	}
	if writer, ok := r.state().baselines.Swap(filepath.Clean(path), r.Name); ok && writer != r.Name {
		notes = append(notes, safetext.Line(fmt.Sprintf("warning: %s has overwritten what %s wrote to %s; give each system its own baseline", r.Name, writer, path)))
	}
	return Outcome{Notes: notes}
}

// measuredThroughout reports a result whose scores are too few to hold a later run to.
func (r *Result) measuredThroughout() error {
	metrics := r.metrics()
	if len(metrics) == 0 {
		return errors.New("nothing was measured: the suite has no Judge and the pairs have no evidence")
	}
	for _, m := range metrics {
		if _, err := r.score(m); err != nil {
			return err
		}
	}
	return nil
}

// baseline gives a question that did not run, or errored, no scores.
func (r *Result) baseline() *baseline.Baseline {
	b := &baseline.Baseline{Judge: r.JudgeID, JudgeModels: r.state().judgeModels, Means: map[string]float64{}}
	for _, m := range r.metrics() {
		if score, ok := r.Score(m); ok {
			b.Means[string(m)] = stored(score)
		}
	}
	evaluated := map[string]*QuestionResult{}
	for _, q := range r.evaluated() {
		evaluated[q.Pair.ID] = q
	}
	var pairs []golden.Pair
	for _, q := range r.Questions {
		pairs = append(pairs, q.Pair)
	}
	if r.Unselected > 0 {
		pairs = r.pairs()
	}
	for _, p := range pairs {
		entry := baseline.Question{ID: p.ID, Pair: pairHash(p)}
		if q := evaluated[p.ID]; q != nil {
			entry.Judged, entry.Scores = r.judgedHash(q), map[string]float64{}
			for m, score := range q.scores() {
				if m != Overall {
					entry.Scores[string(m)] = stored(score)
				}
			}
		}
		b.Questions = append(b.Questions, entry)
	}
	return b
}

// stored rounds a score, so that a baseline is the same on every platform.
func stored(score float64) float64 { return math.Round(score*1e4) / 1e4 }

// pairHash leaves out tags and Meta, which change no score.
func pairHash(p golden.Pair) string {
	texts := []string{p.Question, p.ExpectedAnswer}
	for _, e := range p.Evidence {
		texts = append(texts, e.Text)
	}
	return hashTexts(texts)
}

// judgedHash is empty if the user built the result and gave no answer: nothing
// then shows that the question is unchanged.
func (r *Result) judgedHash(q *QuestionResult) string {
	s := q.sample()
	if r.run == nil && s.Generated == "" && len(s.Contexts) == 0 {
		return ""
	}
	return hashTexts(append([]string{s.Question, s.Expected, s.Generated}, s.Contexts...))
}

// hashTexts is part of the stored format: a change would orphan every baseline.
func hashTexts(texts []string) string {
	h := sha256.New()
	for _, text := range texts {
		text = strings.ReplaceAll(text, "\r\n", "\n")
		fmt.Fprintf(h, "%d:%s", len(text), text)
	}
	return fmt.Sprintf("%.8x", h.Sum(nil))
}
