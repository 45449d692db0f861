// Package baseline stores the scores that later runs are held to, and pairs a
// run's questions with them.
package baseline

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/base/metric"
	"github.com/ragtest/ragtest/internal/eval/run"
)

// Baseline is one complete run.
type Baseline struct {
	Version     int        `json:"version"`
	Judge       string     `json:"judge"`
	JudgeModels []string   `json:"judge_models,omitempty"` // as replies reported them
	Questions   []Question `json:"questions,omitempty"`
}

// Question is one question's scores.
type Question struct {
	ID      string        `json:"id"`
	Scores  metric.Scores `json:"scores"`
	Pair    string        `json:"pair"`              // a hash of the golden pair
	Places  string        `json:"places,omitempty"`  // a hash of where its evidence is said to be
	Expects string        `json:"expects,omitempty"` // a hash of its history, and of what it expects beyond the above
	Judged  string        `json:"judged"`            // a hash of the texts that the judge saw
}

// Of returns a result's baseline. A question that did not run, or errored, has no scores.
func Of(r *run.Result) *Baseline {
	b := &Baseline{Version: version, Judge: r.JudgeID, JudgeModels: r.Facts.JudgeModels}
	evaluated := map[string]*run.Question{}
	for _, q := range r.Evaluated() {
		evaluated[q.Pair.ID] = q
	}
	pairs := r.Pairs()
	if r.Unselected > 0 {
		pairs = r.GoldenSet()
	}
	for _, p := range pairs {
		entry, asked := Question{ID: p.ID, Pair: pairHash(p), Places: placesHash(p)}, p
		if q := evaluated[p.ID]; q != nil {
			asked, entry.Judged, entry.Scores = q.AskedPair(), judgedHash(r, q), metric.Scores{}
			for m, score := range q.Scores.All() {
				if m.Def().Baseline != metric.NotStored {
					entry.Scores[m] = Round(score)
				}
			}
		}
		entry.Expects = expectsHash(asked)
		b.Questions = append(b.Questions, entry)
	}
	return b
}

// means returns each metric's mean over the questions that have it.
func (b *Baseline) means() metric.Scores {
	means, counts := metric.Scores{}, metric.Scores{}
	for _, q := range b.Questions {
		for m, score := range q.Scores {
			means[m] += score
			counts[m]++
		}
	}
	for m := range means {
		means[m] /= counts[m]
	}
	return means
}

// CheckIDs reports questions that cannot be paired, in a result that the user built.
func CheckIDs(r *run.Result) error {
	seen := make(map[string]bool, len(r.Questions))
	for _, q := range r.Questions {
		if seen[q.Pair.ID] {
			return fmt.Errorf("two questions have the ID %q, and a comparison pairs them by ID", q.Label())
		}
		seen[q.Pair.ID] = true
	}
	return nil
}

// CheckScores reports a result whose scores are too few to compare.
func CheckScores(r *run.Result) error {
	measured := false
	for _, m := range run.Metrics(r) {
		switch _, err := r.Mean(m); {
		case errors.Is(err, run.ErrUnmeasured), errors.Is(err, run.ErrIncomplete) && m.Def().Baseline != metric.Required:
		case err != nil:
			return err
		}
		measured = measured || m.Def().Baseline != metric.NotStored && (m != metric.WrongRefusalRate || refusalsSuffice(r))
	}
	if !measured {
		return errors.New("nothing was measured: the suite has no Judge and the pairs have no evidence, sources or phrases")
	}
	return nil
}

// refusalsSuffice reports whether the refusals alone can be what a suite is for.
// With expected answers its judge was forgotten, and with no replies there is nothing to lose.
func refusalsSuffice(r *run.Result) bool {
	return !r.HasExpectedAnswers() && !r.OnlyRetrieves()
}

// Round rounds a score as it is stored, so that a baseline is the same on every platform.
func Round(score float64) float64 { return math.Round(score*1e4) / 1e4 }

// pairHash leaves out tags and Meta, which change no score.
func pairHash(p golden.Pair) string {
	texts := []string{p.Question, p.ExpectedAnswer}
	for _, e := range p.Evidence {
		texts = append(texts, e.Text)
	}
	return hashTexts(texts)
}

// placesHash is apart from pairHash, which released baselines have without it.
func placesHash(p golden.Pair) string {
	if len(p.Evidence) == 0 {
		return ""
	}
	var texts []string
	for _, e := range p.Evidence {
		start := ""
		if e.Start != nil {
			start = strconv.Itoa(*e.Start)
		}
		texts = append(texts, e.Doc, start)
	}
	return hashTexts(texts)
}

// expectsHash is empty for a pair with none of these fields.
func expectsHash(p golden.Pair) string {
	var texts []string
	add := func(field string, values []string) {
		for _, value := range values {
			texts = append(texts, field, value)
		}
	}
	add("accept", slices.Sorted(slices.Values(p.Accept)))
	add("must_contain", slices.Sorted(slices.Values(p.MustContain)))
	add("must_not_contain", slices.Sorted(slices.Values(p.MustNotContain)))
	if p.Unanswerable {
		texts = append(texts, "unanswerable")
	}
	for _, turn := range p.History {
		texts = append(texts, "history", turn.Role, turn.Content)
	}
	for _, id := range slices.Sorted(maps.Keys(p.Sources)) {
		texts = append(texts, "source", id, strconv.Itoa(p.Sources[id]))
	}
	if texts == nil {
		return ""
	}
	return hashTexts(texts)
}

// judgedHash is empty if the user built the result and gave no answer: nothing
// then shows that the question is unchanged.
func judgedHash(r *run.Result, q *run.Question) string {
	s := q.Sample()
	if r.BuiltByUser() && s.Generated == "" && len(s.Contexts) == 0 {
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
