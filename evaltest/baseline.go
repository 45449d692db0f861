package evaltest

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"strings"

	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/baseline"
	"github.com/ragtest/ragtest/internal/safetext"
	"github.com/ragtest/ragtest/internal/settings"
	"github.com/ragtest/ragtest/internal/testrun"
)

// NoRegression fails if quality fell from the baseline stored at baselinePath
// by more than a judge's noise explains; docs/regression.md has the rule. It
// also fails if the baseline is missing, or has other questions or another judge.
//
// With RAGTEST_UPDATE=1 it rewrites the baseline and passes, provided that
// every question ran without error.
func NoRegression(baselinePath string) Gate {
	return newGate("NoRegression", func(ctx context.Context, r *Result) Outcome {
		update, err := settings.Update()
		switch {
		case err != nil:
			return Outcome{Err: err}
		case baselinePath == "":
			return Outcome{Err: errors.New("the baseline's path is empty")}
		case update && !r.state().shard.Partial():
			return r.whole().updateBaseline(baselinePath)
		}

		command := testrun.Update(r.state().test)
		refuse := func(reason string) Outcome {
			return Outcome{Err: &failure{r: r, lines: []string{reason}, advice: []string{"To write " + baselinePath + ": " + command}}}
		}
		old, err := baseline.Read(baselinePath)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return refuse("the baseline " + baselinePath + " is missing")
		case errors.Is(err, baseline.ErrForeign):
			return Outcome{Err: err}
		case err != nil:
			return refuse(err.Error())
		}
		c, err := r.compareWith(old, "the baseline "+baselinePath)
		if err != nil {
			return refuse(err.Error())
		}
		outcome := c.decide(ctx)
		if f := asFailure(outcome.Err); f != nil && len(f.causes) == 0 {
			f.advice = []string{"To accept the change: " + command}
		} else if gains := c.improvements(); outcome.Err == nil && len(gains) > 0 {
			outcome.Notes = append(outcome.Notes, fmt.Sprintf("improved: %s. To hold later runs to that, update the baseline: %s", strings.Join(gains, "; "), command))
		}
		return outcome
	})
}

// NoWorseThan is [NoRegression] with another result in place of a stored baseline.
func NoWorseThan(other *Result) Gate {
	label := "the other result"
	if other != nil && other.Name != "" {
		label = safetext.Clip(other.Name, 40)
	}
	return newGate("NoWorseThan", func(ctx context.Context, r *Result) Outcome {
		if other != nil && other.state().passedOver {
			return Outcome{Notes: []string{"not compared, because the filter left out " + label}}
		}
		if err := other.unsound(); err != nil {
			return Outcome{Err: fmt.Errorf("cannot compare with %s: %w", label, err)}
		}
		c, err := r.compareWith(other.baseline(), label)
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
	if err := r.measuredThroughout(); err != nil {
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
	if old == nil {
		return Outcome{Notes: []string{fmt.Sprintf("wrote %s, with %s", path, r.extent())}}
	}
	return Outcome{Notes: []string{"updated " + path + "\n  " + strings.Join(r.moves(old, current), "\n  ")}}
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
	for _, p := range r.pairs() {
		entry := baseline.Question{ID: p.ID, Pair: pairHash(p)}
		if q := evaluated[p.ID]; q != nil {
			entry.Judged, entry.Scores = q.judgedHash(), map[string]float64{}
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

func (q *QuestionResult) judgedHash() string {
	s := q.sample()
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
