package report

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
)

// Version is that of the result files this package writes.
const Version = 1

// JSON returns the result file.
func (r *Report) JSON() ([]byte, error) {
	stamped := *r
	stamped.Version = Version
	var b bytes.Buffer
	enc := json.NewEncoder(&b)
	enc.SetEscapeHTML(false)
	enc.SetIndent("", "\t")
	err := enc.Encode(stamped)
	return b.Bytes(), err
}

// Parse reads a result file.
func Parse(data []byte) (*Report, error) {
	// The version comes first: a newer file may not fit our types at all.
	var head struct{ Version int }
	if err := json.Unmarshal(data, &head); err != nil {
		return nil, fmt.Errorf("not a result file: %w", err)
	}
	switch {
	case head.Version < 1:
		return nil, errors.New("not a result file: it has no version")
	case head.Version > Version:
		return nil, fmt.Errorf("the result file has version %d, and this ragtest reads up to %d: upgrade ragtest", head.Version, Version)
	}
	r := new(Report)
	if err := json.Unmarshal(data, r); err != nil {
		return nil, fmt.Errorf("damaged result file: %w", err)
	}
	if err := r.checkReferences(); err != nil {
		return nil, fmt.Errorf("damaged result file: %w", err)
	}
	return r, nil
}

func (r *Report) checkReferences() error {
	questions := r.questionIndex()
	for _, s := range r.Systems {
		for _, a := range s.Answers {
			if _, ok := questions[a.ID]; !ok {
				return fmt.Errorf("system %q answers %q, which is not among the questions", s.Name, a.ID)
			}
			for _, i := range a.Contexts {
				if i < 0 || i >= len(r.Passages) {
					return fmt.Errorf("system %q, question %q: there is no passage %d", s.Name, a.ID, i)
				}
			}
		}
	}
	return nil
}

func (r *Report) questionIndex() map[string]int {
	index := make(map[string]int, len(r.Questions))
	for i, q := range r.Questions {
		index[q.ID] = i
	}
	return index
}
