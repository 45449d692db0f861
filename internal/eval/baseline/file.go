package baseline

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/ragtest/ragtest/internal/base/metric"
	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/load/textfile"
)

const (
	format  = "ragtest-baseline"
	version = 3
	// From this version on, a question with no Expects has no such fields. Before
	// it, its file may have had them unread.
	versionOfExpects = 3
)

var (
	// ErrForeign marks a file that an update must not overwrite: something else
	// altogether, or a baseline that holds more than this release knows of.
	ErrForeign = errors.New("it was left as it is")
	// ErrConflict comes with the baseline that keeping both sides gives.
	ErrConflict = errors.New("it has merge conflict markers")
	// ErrRepeated marks a question with two lines that differ, as when two branches changed it.
	ErrRepeated = errors.New("delete the line that is out of date")
)

type file struct {
	Format string `json:"format"`
	Baseline
}

var (
	lastComma    = regexp.MustCompile(`,(\s*\]\s*\}\s*)$`)
	questionLine = regexp.MustCompile(`(?m)^[ \t]*(\{"id":.*\}),?[ \t\r]*$`)
)

// Read loads the baseline at path, for a result with these metrics of its own.
func Read(path string, own metric.Own) (*Baseline, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	if len(bytes.TrimSpace(data)) > 0 && !bytes.Contains(data, []byte(`"`+format+`"`)) {
		return nil, fmt.Errorf("%s is not a ragtest baseline; %w", path, ErrForeign)
	}
	b, err := parse(data)
	conflict := false
	if _, malformed := errors.AsType[*json.SyntaxError](err); malformed {
		data, conflict = keepBothSides(string(data))
		b, err = parse(mendCommas(data))
	}
	switch {
	case errors.Is(err, ErrForeign):
		return nil, fmt.Errorf("%s %w", path, err)
	case err != nil && conflict:
		return nil, fmt.Errorf("%s is damaged by a merge conflict; with both sides kept, %w", path, err)
	case err != nil:
		return nil, fmt.Errorf("%s is damaged: %w", path, err)
	}
	for i, q := range b.Questions {
		b.Questions[i].Scores = renamed(q.Scores, func(m metric.Name) metric.Name { return own.Name(string(m)) })
	}
	if conflict {
		return b, fmt.Errorf("%s is damaged: %w", path, ErrConflict)
	}
	return b, nil
}

func renamed(scores metric.Scores, rename func(metric.Name) metric.Name) metric.Scores {
	if scores == nil {
		return nil
	}
	out := make(metric.Scores, len(scores))
	for m, score := range scores {
		out[rename(m)] = score
	}
	return out
}

// keepBothSides drops a merge's conflict markers, and the common ancestor that may stand among them.
func keepBothSides(text string) (kept []byte, conflict bool) {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	signs := maps.Collect(textfile.ConflictMarkers(text))
	ancestor := -1 // where it starts in kept
	for i, line := range strings.SplitAfter(text, "\n") {
		switch sign := signs[i+1]; {
		case sign == 0:
			kept = append(kept, line...)
		case sign == '|' && ancestor < 0:
			ancestor = len(kept)
		case sign == '=' && ancestor >= 0:
			kept, ancestor = kept[:ancestor], -1
		}
	}
	return kept, len(signs) > 0
}

// mendCommas is for a merge in which the last question of version 1 changed,
// which leaves a comma too few or too many.
func mendCommas(data []byte) []byte {
	return lastComma.ReplaceAll(questionLine.ReplaceAll(data, []byte("$1,")), []byte("$1"))
}

func parse(data []byte) (*Baseline, error) {
	// The version comes first: a newer file may not fit our types at all.
	var head struct {
		Format  string
		Version int
	}
	if err := json.Unmarshal(data, &head); err != nil {
		return nil, err
	}
	switch {
	case head.Format != format:
		return nil, fmt.Errorf("is not a ragtest baseline; %w", ErrForeign)
	case head.Version > version:
		return nil, fmt.Errorf("has format version %d, newer than the %d that this release reads, so upgrade ragtest; %w", head.Version, version, ErrForeign)
	case head.Version < 1:
		return nil, errors.New("it has no format version")
	}
	var b Baseline
	if err := json.Unmarshal(data, &b); err != nil {
		return nil, err
	}
	// The null that ends the list reads as an empty question.
	b.Questions = slices.DeleteFunc(b.Questions, func(q Question) bool { return q.ID == "" && q.Pair == "" && q.Scores == nil })
	if len(b.Questions) == 0 {
		return nil, errors.New("it has no questions")
	}
	seen := make(map[string]Question, len(b.Questions))
	var distinct []Question
	for _, q := range b.Questions {
		// A merge that keeps both sides can repeat a line.
		switch first, again := seen[q.ID]; {
		case q.Scores == nil:
			return nil, fmt.Errorf("it has no scores for the question %q", q.ID)
		case !again:
			seen[q.ID], distinct = q, append(distinct, q)
		case !first.equal(q):
			return nil, fmt.Errorf("it has the question %q twice: %w", q.ID, ErrRepeated)
		}
	}
	b.Questions = distinct
	return &b, nil
}

func (was Question) equal(q Question) bool {
	return was.Pair == q.Pair && was.Places == q.Places && was.Expects == q.Expects && was.Judged == q.Judged && maps.Equal(was.Scores, q.Scores)
}

// Bytes returns the file. Each question takes one line, so that a diff names what moved.
func (b *Baseline) Bytes() ([]byte, error) {
	head := file{format, *b}
	head.Questions = nil
	data, err := json.MarshalIndent(head, "", "  ")
	if err != nil {
		return nil, err
	}
	data = append(bytes.TrimSuffix(data, []byte("\n}")), ",\n  \"questions\": [\n"...)
	for i, slot := range b.slots() {
		if i > 0 {
			data = append(data, '\n')
		}
		for _, q := range slot {
			if !utf8.ValidString(q.ID) {
				return nil, fmt.Errorf("the ID %q is not UTF-8, so JSON cannot hold it", q.ID)
			}
			q.Scores = renamed(q.Scores, func(m metric.Name) metric.Name { return metric.Name(m.String()) })
			line, err := json.Marshal(q)
			if err != nil {
				return nil, err
			}
			data = fmt.Appendf(data, "    %s,\n", line)
		}
	}
	if b.Version == 1 {
		data = bytes.TrimSuffix(data, []byte(",\n"))
	} else {
		data = append(data, "    null"...) // so that every line has its comma, and a new one changes no other
	}
	return append(data, "\n  ]\n}\n"...), safetext.RefuseKey(string(data))
}

// slots returns the groups of questions that empty lines set apart. Git merges
// two new lines only if an old one lies between them, and new IDs tend to be
// alike. So a hash picks each one's slot, and the empty slots are kept.
func (b *Baseline) slots() [][]Question {
	sorted := slices.SortedFunc(slices.Values(b.Questions), func(a, b Question) int { return cmp.Compare(a.ID, b.ID) })
	if b.Version == 1 {
		return [][]Question{sorted}
	}
	slots := make([][]Question, 256)
	for _, q := range sorted {
		i := sha256.Sum256([]byte(q.ID))[0]
		slots[i] = append(slots[i], q)
	}
	return slots
}
