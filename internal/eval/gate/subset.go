package gate

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/base/metric"
	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/eval/run"
	"github.com/ragtest/ragtest/internal/eval/wording"
)

// Tagged applies gates to the questions that carry a tag.
func Tagged(tag string, gates ...Gate) Gate {
	return named(fmt.Sprintf("Tagged(%q)", tag), func(ctx context.Context, s *Subject) Outcome {
		if err := Validate(gates); err != nil {
			return Outcome{Err: err}
		}
		hasTag := func(p golden.Pair) bool {
			return slices.ContainsFunc(p.Tags, func(t string) bool { return strings.EqualFold(strings.TrimSpace(t), strings.TrimSpace(tag)) })
		}
		tagged := s.Where(func(q *run.Question) bool { return hasTag(q.Pair) })
		switch {
		case len(tagged) > 0:
		case onlyFilteredOut(s.Result, hasTag):
			return Outcome{Skipped: true, Notes: []string{"not checked, because the filter left out every question with this tag"}}
		case slices.ContainsFunc(s.GoldenSet(), hasTag):
			return Outcome{Err: fmt.Errorf("none of the questions that this gate was given has the tag %q", tag)}
		default:
			return Outcome{Err: missingTag(s.Result, tag)}
		}
		part := s.narrow(tagged...)
		if err := Unsound(part.Result); err != nil {
			return Outcome{Err: err}
		}
		return Merge(part.Result, Apply(ctx, part, gates))
	})
}

func missingTag(r *run.Result, tag string) error {
	tags := map[string]bool{}
	for _, p := range r.GoldenSet() {
		for _, t := range p.Tags {
			tags[t] = true
		}
	}
	if len(tags) == 0 {
		return fmt.Errorf("no question has the tag %q, or any other", tag)
	}
	known := strings.Join(slices.Sorted(maps.Keys(tags)), ", ")
	return fmt.Errorf("no question has the tag %q; the tags are %s", tag, safetext.Clip(known, 200))
}

// EachQuestion applies gates to every question singly.
func EachQuestion(gates ...Gate) Gate {
	return named("EachQuestion", func(ctx context.Context, s *Subject) Outcome {
		if err := Validate(gates); err != nil {
			return Outcome{Err: err}
		}
		s = &Subject{Result: s.Result, fresh: s.fresh, prepared: &preparations{scope: s.Result, gates: map[*twoStep]Gate{}}}
		defer s.prepared.end()
		f := &failure{r: s.Result, before: map[string]metric.Scores{}}
		var notes, lines, unchecked []string
		var limited []metric.Name
		skipped := true
		for _, q := range s.Questions {
			if q.Err != nil {
				f.suspects, f.causes = append(f.suspects, q), append(f.causes, q.Err)
				lines = append(lines, q.Label()+": errored, so nothing was measured")
				continue
			}
			one := s.narrow(q)
			outcome := Merge(one.Result, Apply(ctx, one, gates))
			notes, skipped = append(notes, outcome.Notes...), skipped && outcome.Skipped
			unchecked, limited = append(unchecked, outcome.Unchecked...), outcome.Limited
			failed := asFailure(outcome.Err)
			if failed == nil {
				continue
			}
			f.ofSet, f.advice = append(f.ofSet, failed.ofSet...), append(f.advice, failed.advice...)
			if len(failed.lines) > 0 {
				f.suspects, f.causes = append(f.suspects, q), append(f.causes, failed.causes...)
				maps.Copy(f.before, failed.before)
				lines = append(lines, q.Label()+": "+failed.lines[0])
			}
		}
		f.ofSet = wording.Distinct(f.ofSet)
		if len(lines) > 0 {
			f.lines = append([]string{fmt.Sprintf("%d of %s failed", len(lines), wording.Count(len(s.Questions), "question"))},
				wording.FirstFew(lines, 5)...)
		}
		return Outcome{Notes: wording.FirstFew(wording.Distinct(notes), 5), Err: f.orNil(), Skipped: skipped, Unchecked: wording.Distinct(unchecked), Limited: limited}
	})
}
