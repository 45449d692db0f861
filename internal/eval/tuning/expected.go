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
	luck := crossValidate(shortlist(field), screen) - crossValidate(field, screen)
	if slope := o.slope(); luck > 0 && o.Metric.Gain(0, slope) > 0 {
		return luck * slope
	}
	return 0
}

// slope is how the score of a finalist's answer moves with its screen, by least squares.
func (o *Outcome) slope() float64 {
	places := map[string]int{}
	for place, i := range o.job.goal.questions {
		places[o.job.plan.Pairs[i].ID] = place
	}
	var n, x, y, xx, xy float64
	for _, c := range o.Candidates {
		scores, _ := c.result.Values(o.Metric) // it was ranked by them
		for _, v := range scores {
			if place, ok := places[v.ID]; ok {
				screened := c.screened[place]
				n, x, y, xx, xy = n+1, x+screened, y+v.Score, xx+screened*screened, xy+screened*v.Score
			}
		}
	}
	if spread := n*xx - x*x; spread > metric.Tolerance*n*n {
		return min(max((n*xy-x*y)/spread, -top(o.Metric)), top(o.Metric))
	}
	return 0
}
