package fit

import (
	"cmp"
	"context"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/ragtest/ragtest/internal/base/metric"
	"github.com/ragtest/ragtest/internal/score/entail"
	"github.com/ragtest/ragtest/internal/score/labelled"
	"github.com/ragtest/ragtest/internal/score/offline"
)

// Model is one of the logistic models in [entail.Weights].
type Model int

// The models that are fitted on labelled answers.
const (
	Claim Model = iota
	Answer
	Similarity
	Relevance
)

// A Set is labelled answers, with a judge's evidence on each.
type Set struct {
	Fits map[Model]float64 // how much it counts for each model; none: it only measures
	rows []row
}

type row struct {
	labelled.Item
	evidence entail.Evidence
}

// groupOf names the answers that must stay in one fold.
func groupOf(item labelled.Item) string { return cmp.Or(item.Question, item.Generated) }

// Examine runs the judge's models on items.
func Examine(ctx context.Context, j entail.Judge, items []labelled.Item, fits map[Model]float64) (Set, error) {
	s := Set{fits, make([]row, len(items))}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(2 * runtime.GOMAXPROCS(0))
	for i, item := range items {
		group.Go(func() error {
			e, err := j.Examine(ctx, item.Sample())
			s.rows[i] = row{item, e}
			return err
		})
	}
	return s, group.Wait()
}

// Padded returns right answers, each also with one of the claims added to it. Without
// these, a short sentence that nothing backs would nearly always be small talk.
func Padded(items []labelled.Item, claims []string) []labelled.Item {
	const stride = 7 // neighbouring claims are of a kind
	var padded []labelled.Item
	for i, item := range slices.DeleteFunc(slices.Clone(items), func(item labelled.Item) bool { return item.Kind != "ok" }) {
		wrong := item
		wrong.Generated += "\n\n" + claims[i*stride%len(claims)]
		wrong.Labels.Faithfulness, wrong.Labels.Similarity = 1, 0
		padded = append(padded, item, wrong)
	}
	return padded
}

// Mismatched returns each question with its own contexts, and with another question's. The
// public sets have only search queries, which rank far higher than what customers ask.
func Mismatched(items []labelled.Item) []labelled.Item {
	items = slices.CompactFunc(slices.Clone(items), func(a, b labelled.Item) bool { return a.Question == b.Question })
	var all []labelled.Item
	for i, item := range items {
		own := labelled.Item{Question: item.Question, Contexts: item.Contexts}
		other := labelled.Item{Question: item.Question, Contexts: items[(i+1)%len(items)].Contexts}
		own.Labels.Relevance, other.Labels.Relevance = 10, 1
		all = append(all, own, other)
	}
	return all
}

// A Grader gives the scores of one of a set's answers.
type Grader func(labelled.Item, entail.Evidence) metric.Scores

// ByOffline grades as the offline judge does.
func ByOffline(item labelled.Item, _ entail.Evidence) metric.Scores {
	scores, _ := offline.Fitted().Grade(offline.Examine(item.Sample()))
	return scores
}

// CrossValidated grades each answer by weights that were fitted without its question.
func CrossValidated(sets []Set, talk []float64) Grader {
	var held [labelled.Folds]entail.Weights
	for fold := range held {
		held[fold] = Weights(sets, talk, fold)
	}
	return func(item labelled.Item, e entail.Evidence) metric.Scores {
		scores, _ := held[labelled.Fold(groupOf(item))].Grade(e)
		return scores
	}
}

// An Agreement is how well a grader agrees with a set's labels.
type Agreement struct {
	Figure, Low, High float64 // balanced accuracy for the flag and AUROC for a score, with its 95% interval
	Good, Bad         int     // answers
	Passed, Caught    int     // of those, the good that are clear of the metric's warning sign, and the bad that are not
}

// Measure compares one metric with the labels.
func (s Set) Measure(name metric.Name, grade Grader) Agreement {
	var a Agreement
	var scores []float64
	var good []bool
	var groups []string
	for _, r := range s.rows {
		if r.Label(name) == 0 {
			continue
		}
		g := grade(r.Item, r.evidence)
		isGood, isAccepted := r.Label(name) >= labelled.Good, !name.Warns(g[name])
		scores, good, groups = append(scores, g[name]), append(good, isGood), append(groups, groupOf(r.Item))
		switch {
		case isGood && isAccepted:
			a.Good, a.Passed = a.Good+1, a.Passed+1
		case isGood:
			a.Good++
		case isAccepted:
			a.Bad++
		default:
			a.Bad, a.Caught = a.Bad+1, a.Caught+1
		}
	}
	a.Figure, a.Low, a.High = labelled.Measure(name, scores, good, groups)
	return a
}
