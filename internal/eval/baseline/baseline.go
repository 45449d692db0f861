// Package baseline stores the scores that later runs are held to, and pairs a
// run's questions with them.
package baseline

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/base/atomicfile"
	"github.com/ragtest/ragtest/internal/base/metric"
	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/eval/run"
)

const (
	format  = "ragtest-baseline"
	version = 1
)

// ErrForeign marks a file that an update must not overwrite: something else
// altogether, or a baseline that holds more than this release knows of.
var ErrForeign = errors.New("it was left as it is")

// Baseline is one complete run.
type Baseline struct {
	Judge       string        `json:"judge"`
	JudgeModels []string      `json:"judge_models,omitempty"` // as replies reported them
	Means       metric.Scores `json:"means"`                  // for reviewers; no gate reads them
	Questions   []Question    `json:"questions,omitempty"`
}

// Question is one question's scores.
type Question struct {
	ID     string        `json:"id"`
	Scores metric.Scores `json:"scores"`
	Pair   string        `json:"pair"`   // a hash of the golden pair
	Judged string        `json:"judged"` // a hash of all that the judge saw
}

type header struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
}

// Read loads the baseline at path.
func Read(path string) (*Baseline, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	if len(bytes.TrimSpace(data)) > 0 && !bytes.Contains(data, []byte(`"`+format+`"`)) {
		return nil, fmt.Errorf("%s is not a ragtest baseline; %w", path, ErrForeign)
	}
	b, err := parse(data)
	if errors.Is(err, ErrForeign) {
		return nil, fmt.Errorf("%s %w", path, err)
	} else if err != nil {
		return nil, fmt.Errorf("%s is damaged: %w", path, err)
	}
	return b, nil
}

func parse(data []byte) (*Baseline, error) {
	var h header
	if err := json.Unmarshal(data, &h); err != nil {
		return nil, err
	}
	if h.Format != format {
		return nil, fmt.Errorf("is not a ragtest baseline; %w", ErrForeign)
	}
	if h.Version > version {
		return nil, fmt.Errorf("has format version %d, newer than the %d that this release reads, so upgrade ragtest; %w", h.Version, version, ErrForeign)
	}
	if h.Version < 1 {
		return nil, errors.New("it has no format version")
	}
	var b Baseline
	if err := json.Unmarshal(data, &b); err != nil {
		return nil, err
	}
	if len(b.Questions) == 0 {
		return nil, errors.New("it has no questions")
	}
	seen := make(map[string]bool, len(b.Questions))
	for _, q := range b.Questions {
		if seen[q.ID] {
			return nil, fmt.Errorf("it has the question %q twice", q.ID)
		}
		if q.Scores == nil {
			return nil, fmt.Errorf("it has no scores for the question %q", q.ID)
		}
		seen[q.ID] = true
	}
	return &b, nil
}

// Write replaces the file at path. Each question takes one line, in order of
// ID, so that a diff names what moved.
func (b *Baseline) Write(path string) error {
	head := struct {
		header
		Baseline
	}{header{format, version}, *b}
	head.Questions = nil
	data, err := json.MarshalIndent(head, "", "  ")
	if err != nil {
		return err
	}
	data = append(bytes.TrimSuffix(data, []byte("\n}")), ",\n  \"questions\": ["...)
	byID := func(a, b Question) int { return cmp.Compare(a.ID, b.ID) }
	for i, q := range slices.SortedFunc(slices.Values(b.Questions), byID) {
		if !utf8.ValidString(q.ID) {
			return fmt.Errorf("the ID %q is not UTF-8, so JSON cannot hold it", q.ID)
		}
		line, err := json.Marshal(q)
		if err != nil {
			return err
		}
		if i > 0 {
			data = append(data, ',')
		}
		data = append(append(data, "\n    "...), line...)
	}
	if err := safetext.RefuseKey(string(data)); err != nil {
		return err
	}
	return atomicfile.Write(path, append(data, "\n  ]\n}\n"...))
}

// Of returns a result's baseline. A question that did not run, or errored, has no scores.
func Of(r *run.Result) *Baseline {
	b := &Baseline{Judge: r.JudgeID, JudgeModels: r.Facts.JudgeModels, Means: metric.Scores{}}
	for m, mean := range r.Means() {
		if def := m.Def(); def.Baseline != metric.NotStored || def.Source == metric.Composite {
			b.Means[m] = Round(mean)
		}
	}
	evaluated := map[string]*run.Question{}
	for _, q := range r.Evaluated() {
		evaluated[q.Pair.ID] = q
	}
	pairs := r.Pairs()
	if r.Unselected > 0 {
		pairs = r.GoldenSet()
	}
	for _, p := range pairs {
		entry := Question{ID: p.ID, Pair: pairHash(p)}
		if q := evaluated[p.ID]; q != nil {
			entry.Judged, entry.Scores = judgedHash(r, q), metric.Scores{}
			for m, score := range q.Scores.All() {
				if m.Def().Baseline != metric.NotStored {
					entry.Scores[m] = Round(score)
				}
			}
		}
		b.Questions = append(b.Questions, entry)
	}
	return b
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
	metrics := run.Metrics(r)
	if len(metrics) == 0 {
		return errors.New("nothing was measured: the suite has no Judge and the pairs have no evidence")
	}
	for _, m := range metrics {
		if _, err := r.Mean(m); err != nil {
			return err
		}
	}
	return nil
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
