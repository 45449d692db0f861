// Package baseline stores the scores that later runs are held to, and pairs a
// run's questions with them.
package baseline

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"unicode/utf8"

	"github.com/ragtest/ragtest/internal/base/atomicfile"
	"github.com/ragtest/ragtest/internal/base/metric"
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
	return atomicfile.Write(path, append(data, "\n  ]\n}\n"...))
}
