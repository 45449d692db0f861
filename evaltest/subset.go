package evaltest

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/base/safetext"
)

// Tagged applies gates to the questions that carry a tag. It fails if none does.
func Tagged(tag string, gates ...Gate) Gate {
	return newGate(fmt.Sprintf("Tagged(%q)", tag), func(ctx context.Context, r *Result) Outcome {
		if err := checkGates(gates); err != nil {
			return Outcome{Err: err}
		}
		tagged := r.where(func(q *QuestionResult) bool { return slices.Contains(q.Pair.Tags, tag) })
		if len(tagged) == 0 {
			return Outcome{Err: r.missingTag(tag)}
		}
		part := r.narrow(tagged...)
		if err := part.unsound(); err != nil {
			return Outcome{Err: err}
		}
		return part.merge(runGates(ctx, part, gates))
	})
}

func (r *Result) missingTag(tag string) error {
	tags := map[string]bool{}
	for _, p := range r.pairs() {
		for _, t := range p.Tags {
			tags[t] = true
		}
	}
	switch {
	case tags[tag]:
		return fmt.Errorf("none of the questions that ran (%s) has the tag %q", r.extent(), tag)
	case len(tags) == 0:
		return fmt.Errorf("no question has the tag %q, or any other", tag)
	default:
		known := strings.Join(slices.Sorted(maps.Keys(tags)), ", ")
		return fmt.Errorf("no question has the tag %q; the tags are %s", tag, safetext.Clip(known, 200))
	}
}

// pairs returns the whole golden set, whatever part of it ran.
func (r *Result) pairs() []golden.Pair {
	if r.run != nil {
		return r.run.Pairs
	}
	var pairs []golden.Pair
	for _, q := range r.whole().Questions {
		pairs = append(pairs, q.Pair)
	}
	return pairs
}

// EachQuestion applies gates to every question singly, because a mean hides
// the one question that must never fail. A question that errored fails it,
// whatever AllowFailed is. Put it inside [Tagged] to hold only some questions to it.
func EachQuestion(gates ...Gate) Gate {
	return newGate("EachQuestion", func(ctx context.Context, r *Result) Outcome {
		if err := checkGates(gates); err != nil {
			return Outcome{Err: err}
		}
		ctx = context.WithValue(ctx, memoKey{}, new(sync.Map))
		f := &failure{r: r, before: map[string]map[Metric]float64{}}
		var notes, lines []string
		for i := range r.Questions {
			q := &r.Questions[i]
			if q.Err != nil {
				f.suspects, f.causes = append(f.suspects, q), append(f.causes, q.Err)
				lines = append(lines, q.label()+": errored, so nothing was measured")
				continue
			}
			one := r.narrow(q)
			outcome := one.merge(runGates(ctx, one, gates))
			notes = append(notes, outcome.Notes...)
			if failed := asFailure(outcome.Err); failed != nil {
				f.suspects, f.causes = append(f.suspects, q), append(f.causes, failed.causes...)
				f.advice = append(f.advice, failed.advice...)
				maps.Copy(f.before, failed.before)
				lines = append(lines, q.label()+": "+failed.lines[0])
			}
		}
		if len(lines) > 0 {
			f.lines = append([]string{fmt.Sprintf("%d of %s failed", len(lines), count(len(r.Questions), "question"))},
				firstFew(lines, 5)...)
		}
		return Outcome{Notes: firstFew(distinct(notes), 5), Err: f.orNil()}
	})
}

type memoKey struct{}

// perWhole wraps a gate's work on the whole result, such as reading a
// baseline, so that [EachQuestion] does it once and not for every question.
func perWhole[T any](work func(whole *Result) (T, error)) func(context.Context, *Result) (T, error) {
	type key struct {
		work  *func(*Result) (T, error)
		whole *Result
	}
	return func(ctx context.Context, r *Result) (T, error) {
		do := sync.OnceValues(func() (T, error) { return work(r.whole()) })
		if memo, ok := ctx.Value(memoKey{}).(*sync.Map); ok {
			first, _ := memo.LoadOrStore(key{&work, r.whole()}, do)
			do = first.(func() (T, error))
		}
		return do()
	}
}
