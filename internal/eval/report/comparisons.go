package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ragtest/ragtest/internal/base/metric"
	"github.com/ragtest/ragtest/internal/eval/baseline"
	"github.com/ragtest/ragtest/internal/eval/gate"
	"github.com/ragtest/ragtest/internal/eval/run"
	"github.com/ragtest/ragtest/internal/eval/wording"
)

// Comparison is what one NoRegression or NoWorseThan held a system to.
type Comparison struct {
	Name      string   `json:"name"`     // the gate's, after those of the gates around it
	Baseline  string   `json:"baseline"` // names what the answers were compared with
	Status    Status   `json:"status"`   // its own, whatever a gate around it made of that
	Skipped   bool     `json:"skipped,omitempty"`
	Questions []string `json:"questions,omitempty"` // the IDs behind a failure
	// Before has the baseline's scores of each question compared, by ID and metric key.
	Before map[string]map[string]float64 `json:"before"`

	scope *gate.Scope
}

func (c *Comparison) shown() (status Status, words string) {
	return Gate{Status: c.Status, Skipped: c.Skipped}.shown()
}

// addComparisons gives s its comparisons, failed ones first, and each answer its baseline.
func (s *System) addComparisons(r *run.Result, outcomes []gate.Outcome) {
	byID := make(map[string]*run.Question, len(r.Questions))
	for _, q := range r.Questions {
		byID[q.Pair.ID] = q
	}
	namesakes := map[[2]string]int{}
	for _, group := range joinSingles(outcomes) {
		c := comparisonOf(group, byID)
		if r.Facts.Shard.Partial() { // its gates wait for the merged run
			c.Status, c.Skipped, c.Questions = Passed, true, nil
		}
		key := [2]string{c.Name, c.Baseline}
		if namesakes[key]++; namesakes[key] > 1 {
			c.Name += fmt.Sprintf(" (%d)", namesakes[key])
		}
		s.Comparisons = append(s.Comparisons, c)
	}
	slices.SortStableFunc(s.Comparisons, func(a, b Comparison) int { return falseFirst(a.Status != Failed, b.Status != Failed) })
	for i := range s.Gates {
		g := &s.Gates[i]
		for j, c := range s.Comparisons {
			if c.scope.Within(g.scope) {
				g.Comparisons = append(g.Comparisons, j)
			}
		}
	}
	s.chooseBaselines()
}

// joinSingles groups the outcomes, so that the many of an EachQuestion make one comparison.
func joinSingles(outcomes []gate.Outcome) (groups [][]gate.Outcome) {
	type key struct {
		name, baseline, id string
		turn               int // tells apart gates of the same name and baseline
	}
	turns, groupOf, seen := map[key]int{}, map[key]int{}, map[*baseline.Comparison]bool{}
	for _, o := range outcomes {
		c := o.Comparison
		if seen[c] { // an update has the same outcome for every question
			continue
		}
		seen[c] = true
		if c.Result.Of == nil || len(c.Result.Questions) != 1 {
			groups = append(groups, []gate.Outcome{o})
			continue
		}
		k := key{name: o.Scope.Name(), baseline: c.Reference.Label, id: c.Result.Questions[0].Pair.ID}
		turns[k]++
		k.id, k.turn = "", turns[k]
		if i, ok := groupOf[k]; ok {
			groups[i] = append(groups[i], o)
		} else {
			groupOf[k], groups = len(groups), append(groups, []gate.Outcome{o})
		}
	}
	return groups
}

func comparisonOf(group []gate.Outcome, byID map[string]*run.Question) Comparison {
	first := group[0]
	c := Comparison{
		Name: first.Scope.Name(), Baseline: first.Comparison.Reference.Label, Status: Passed, Skipped: true,
		Before: map[string]map[string]float64{}, scope: first.Scope,
	}
	for _, o := range group {
		if c.Skipped = c.Skipped && o.Skipped; o.Err != nil {
			_, _, blamed := o.Parts()
			c.Status, c.Questions = Failed, append(c.Questions, blamed...)
		}
		for id, before := range o.Comparison.ScoresBefore() {
			if q := byID[id]; q != nil && q.Err == nil {
				c.Before[id] = scoresBefore(q, before)
			}
		}
	}
	return c
}

func scoresBefore(q *run.Question, before metric.Scores) map[string]float64 {
	was, byKey := metric.Scores{}, map[string]float64{}
	for m, score := range before {
		// What a baseline lost to rounding is no change.
		if now, ok := q.Scores.Lookup(m); ok && baseline.Round(now) == score {
			score = now
		}
		was[m], byKey[m.String()] = score, score
	}
	if overall, ok := q.Overall(was); ok {
		byKey[string(metric.Overall)] = overall
	}
	return byKey
}

// chooseBaselines gives each answer that of the first comparison that blames
// it, or else of the first that has it, so that no pass hides a failure.
func (s *System) chooseBaselines() {
	blamedBy := map[string]int{}
	for i, c := range slices.Backward(s.Comparisons) {
		for _, id := range c.Questions {
			blamedBy[id] = i
		}
	}
	used := make([]string, len(s.Comparisons))
	for j := range s.Answers {
		a := &s.Answers[j]
		for i := blamedBy[a.ID]; i < len(s.Comparisons) && a.Comparison == nil; i++ {
			if before, ok := s.Comparisons[i].Before[a.ID]; ok {
				a.Baseline, a.Comparison, used[i] = before, new(i), s.Comparisons[i].Baseline
			}
		}
	}
	s.Baseline = strings.Join(wording.Distinct(used), " and ")
}

// fellFrom returns the baseline of each question that a comparison inside g blames.
func (s *System) fellFrom(g Gate) map[string]map[string]float64 {
	before := map[string]map[string]float64{}
	for _, i := range slices.Backward(g.Comparisons) {
		for _, id := range s.Comparisons[i].Questions {
			before[id] = s.Comparisons[i].Before[id]
		}
	}
	return before
}

// comparedWith names the source of an answer's baseline, or is "".
func (s *System) comparedWith(a *Answer) string {
	if a.Comparison == nil {
		return ""
	}
	c := &s.Comparisons[*a.Comparison]
	_, words := c.shown()
	return fmt.Sprintf("%s (%s %s)", c.Baseline, c.Name, words)
}

// compared is one system's comparison.
type compared struct {
	*Comparison
	system int
}

// comparisons lists those of all systems, failed ones first.
func (r *Report) comparisons() (all []compared) {
	for i, s := range r.Systems {
		for j := range s.Comparisons {
			all = append(all, compared{&s.Comparisons[j], i})
		}
		if len(s.Comparisons) == 0 && s.Baseline != "" { // an earlier result file has one, with no name
			c := &Comparison{Baseline: s.Baseline, Before: map[string]map[string]float64{}}
			for _, a := range s.Answers {
				c.Before[a.ID] = a.Baseline
			}
			all = append(all, compared{c, i})
		}
	}
	slices.SortStableFunc(all, func(a, b compared) int { return falseFirst(a.Status != Failed, b.Status != Failed) })
	return all
}

// extent is ", on 6 of 21 questions", or "" if the comparison has them all.
func (r *Report) extent(c compared) string {
	if left := len(r.Systems[c.system].Answers) - len(c.Before); left > 0 {
		return ", on " + wording.Extent(len(c.Before), left)
	}
	return ""
}

func (s *System) checkComparisons() error {
	var named []int
	for _, g := range s.Gates {
		named = append(named, g.Comparisons...)
	}
	for _, a := range s.Answers {
		if a.Comparison != nil {
			named = append(named, *a.Comparison)
		}
	}
	for _, i := range named {
		if i < 0 || i >= len(s.Comparisons) {
			return fmt.Errorf("system %q: there is no comparison %d", s.Name, i)
		}
	}
	return nil
}
