package calibrate

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/load/textfile"
)

// Load reads a JSON Lines file of labelled samples, laid out as the package
// documentation shows. Other fields are ignored, and a sample without an id is
// named after its line. The error lists each bad line. An encoding that is not
// Unicode, and an accept or history field of another shape, are noted through the
// standard log package.
func Load(path string) ([]Sample, error) {
	samples, warning, err := loadFile(path)
	if warning != "" {
		log.Print("calibrate: ", warning)
	}
	return samples, err
}

// Samples is [Load] for a test: notes go to the test's log, and an error stops it.
func Samples(t testing.TB, path string) []Sample {
	t.Helper()
	samples, warning, err := loadFile(path)
	if warning != "" {
		t.Logf("warning: %s", warning)
	}
	if err != nil {
		t.Fatal(err)
	}
	return samples
}

func loadFile(path string) (samples []Sample, warning string, err error) {
	name := safetext.Line(path)
	text, warning, err := textfile.Read(path)
	if err != nil {
		return nil, "", fmt.Errorf("%s: %w", name, err)
	}
	if warning != "" {
		warning = name + ": " + warning
	}
	for line := range textfile.ConflictMarkers(text) { // no line of JSON looks like one
		return nil, warning, fmt.Errorf("%s:%d: %s", name, line, textfile.ConflictProblem)
	}
	if first, _, _ := strings.Cut(strings.TrimSpace(text), "\n"); strings.HasPrefix(first, "[") || strings.TrimSpace(first) == "{" {
		return nil, warning, fmt.Errorf("%s: is not JSON Lines: put each sample on one line, with no list around them", name)
	}

	var problems, notes []error
	lines := map[string]int{}
	for i, line := range strings.Split(text, "\n") {
		// Files that were joined end to end keep their byte order marks.
		if line = strings.TrimSpace(strings.TrimPrefix(line, "\ufeff")); line == "" {
			continue
		}
		s, unread, err := parseSample([]byte(line))
		if unread != nil {
			notes = append(notes, fmt.Errorf("%s:%d: %w", name, i+1, unread))
		}
		if s.ID == "" {
			s.ID = fmt.Sprintf("line %d", i+1)
		}
		if first, taken := lines[s.ID]; !taken {
			lines[s.ID] = i + 1
		} else if err == nil {
			err = fmt.Errorf("has the id %s, as line %d does", quote(s.ID), first)
		}
		if err != nil {
			problems = append(problems, fmt.Errorf("%s:%d: %w", name, i+1, err))
		}
		samples = append(samples, s)
	}
	if len(notes) > 0 {
		warning = strings.TrimSpace(warning + "\n" + joinSome(notes).Error())
	}
	if len(samples) == 0 {
		return nil, warning, fmt.Errorf("%s: holds no samples", name)
	}
	if len(problems) > 0 {
		return nil, warning, joinSome(problems)
	}
	return samples, warning, nil
}

// parseSample tells in unread of the fields that it left out. They are no error,
// since files may use their names for something else.
func parseSample(line []byte) (s Sample, unread, err error) {
	fields, err := parseObject(line)
	if err != nil {
		return s, nil, err
	}
	var badAccept, badHistory error
	s.Accept, badAccept = parseAccept(fields["accept"])
	s.History, badHistory = parseHistory(fields["history"])
	err = s.parseFields(fields)
	return s, cmp.Or(badAccept, badHistory), err
}

func (s *Sample) parseFields(fields map[string]json.RawMessage) error {
	for _, field := range []struct {
		key  string
		text *string
	}{{"id", &s.ID}, {"question", &s.Question}, {"expected_answer", &s.Expected}, {"generated_answer", &s.Generated}} {
		var ok bool
		if *field.text, ok = scalar(fields[field.key]); !ok {
			return fmt.Errorf("%s must be text", field.key)
		}
	}
	if raw := fields["contexts"]; raw != nil && string(raw) != `""` && json.Unmarshal(raw, &s.Contexts) != nil {
		return errors.New("contexts must be a list of texts")
	}
	if err := s.parseLabels(fields["labels"]); err != nil {
		return err
	}
	// A field under another name would otherwise be judged as empty.
	for _, metric := range metricsOf([]Sample{*s}) {
		for _, key := range needs(metric) {
			if fields[key] == nil {
				return fmt.Errorf("is labelled for %s but has no %s field", quote(metric), key)
			}
		}
	}
	return s.problem()
}

// needs lists the fields without which a metric cannot be judged.
func needs(metric string) []string {
	switch metric {
	case ContextRelevance:
		return []string{"question", "contexts"}
	case Faithfulness, Hallucination:
		return []string{"contexts", "generated_answer"}
	}
	return []string{"generated_answer"}
}

func (s *Sample) parseLabels(raw json.RawMessage) error {
	if raw == nil || string(raw) == "null" {
		return nil
	}
	labels, err := parseObject(raw)
	if err != nil {
		return fmt.Errorf("labels %w", err)
	}
	for _, metric := range slices.Sorted(maps.Keys(labels)) {
		text, ok := scalar(labels[metric])
		if text = strings.ToLower(strings.TrimSpace(text)); ok && text == "" {
			continue // not judged
		}
		found := safetext.Clip(string(labels[metric]), 40)
		if metric == Hallucination {
			if text != "true" && text != "false" {
				return fmt.Errorf("has %s for hallucination; write true or false", found)
			}
			s.Hallucination = new(text == "true")
			continue
		}
		label, err := strconv.ParseFloat(text, 64)
		if err != nil {
			return fmt.Errorf("has %s for %s; write a number from 1 to 10", found, quote(metric))
		}
		if s.Scores == nil {
			s.Scores = map[string]float64{}
		}
		s.Scores[metric] = label
	}
	return nil
}

// parseObject differs from json.Unmarshal in refusing a key that is given twice.
func parseObject(data []byte) (map[string]json.RawMessage, error) {
	if err := json.Unmarshal(data, new(json.RawMessage)); err != nil {
		return nil, fmt.Errorf("is not JSON: %w", err)
	}
	object := gjson.ParseBytes(data)
	if !object.IsObject() {
		return nil, errors.New("must be a JSON object")
	}
	fields := map[string]json.RawMessage{}
	for key, value := range object.ForEach {
		if fields[key.Str] != nil {
			return nil, fmt.Errorf("has %s twice", quote(key.Str))
		}
		fields[key.Str] = json.RawMessage(value.Raw)
	}
	return fields, nil
}

// scalar returns a JSON value as text: a number as it is written, and null as nothing.
func scalar(raw json.RawMessage) (text string, ok bool) {
	switch {
	case raw == nil:
		return "", true
	case raw[0] == '{' || raw[0] == '[':
		return "", false
	case json.Unmarshal(raw, &text) == nil:
		return text, true
	}
	return string(raw), true
}
