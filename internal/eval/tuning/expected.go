package tuning

import (
	"math/rand/v2"

	"github.com/ragtest/ragtest/internal/base/metric"
)

const (
	folds    = 10
	shuffles = 10
)

// crossValidate chooses on nine tenths of the questions and scores the choice
// on the rest, for each tenth of several seeded shuffles. It returns the mean.
func crossValidate(candidates []*Candidate, m metric.Name) float64 {
	n := len(candidates[0].values)
	random, total, parts := rand.New(rand.NewPCG(1, 2)), 0.0, min(folds, n)
	for range shuffles {
		order := random.Perm(n)
		for fold := range parts {
			heldOut := order[fold*n/parts : (fold+1)*n/parts]
			var choice *Candidate
			var choiceSeen, choiceUnseen float64
			for _, c := range candidates {
				unseen := 0.0
				for _, q := range heldOut {
					unseen += c.values[q]
				}
				if seen := c.Score*float64(n) - unseen; choice == nil || better(m, c, choice, seen, choiceSeen) < 0 {
					choice, choiceSeen, choiceUnseen = c, seen, unseen
				}
			}
			total += choiceUnseen
		}
	}
	return total / float64(shuffles*n)
}

// narrowingLuck estimates how much of a finalist's score it owes to having been
// shortlisted on the same questions. Cross-validation among the finalists cannot
// see that, and judging each fold's own shortlist would cost ten times as much.
// So the screen's own luck is carried over, by the slope of score on screen.
func (o *Outcome) narrowingLuck(field []*Candidate) float64 {
	screen := o.job.goal.screen
	finalists := shortlist(field)
	luck := max(0, crossValidate(finalists, screen)-crossValidate(field, screen))

	scores, _ := o.Best.result.Values(o.Metric) // it was ranked by them
	byID := make(map[string]float64, len(scores))
	for _, v := range scores {
		byID[v.ID] = v.Score
	}
	var n, x, y, xx, xy float64
	for at, i := range o.job.goal.questions {
		if score, ok := byID[o.job.plan.Pairs[i].ID]; ok {
			screened := o.Best.screened.values[at]
			n, x, y, xx, xy = n+1, x+screened, y+score, xx+screened*screened, xy+screened*score
		}
	}
	spread := n*xx - x*x
	if spread < metric.Tolerance {
		return 0
	}
	slope := min(max((n*xy-x*y)/spread, -top(o.Metric)), top(o.Metric))
	if o.Metric.Gain(0, slope) < 0 {
		return 0 // better retrieval scores worse, so none of the score is its luck
	}
	return slope * luck
}
