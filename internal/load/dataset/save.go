package dataset

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/load/syntax"
	"github.com/ragtest/ragtest/internal/load/textfile"
)

// Encode returns a golden set for the file at path, in the format of its extension.
// It reads the result back, and refuses what would load as anything else.
func Encode(path string, pairs []Pair) ([]byte, error) {
	isYAML, err := writesYAML(path)
	if err != nil {
		return nil, err
	}
	if pairs, err = tidied(pairs); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	var text string
	if isYAML {
		text = fmt.Sprintf("ragtest: %d\npairs:", version) + yamlItemsOf(pairs, "  ")
	} else {
		text = jsonLinesOf(pairs, version)
	}
	if err := safetext.RefuseKey(text); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	loaded, err := pairsIn(path, []byte(text))
	if err != nil {
		return nil, fmt.Errorf("the file would not load:\n%w", err)
	}
	if err := compareLoaded(pairs, loaded); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return []byte(text), nil
}

// Addition returns the bytes that add pairs to the end of the golden set at path.
// It is refused if they would not load so, or would change a pair that is there.
func Addition(path string, more []Pair) ([]byte, error) {
	isYAML, err := writesYAML(path)
	if err != nil || len(more) == 0 {
		return nil, err
	}
	data, err := textfile.Bytes(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if !utf8.Valid(data) || bytes.Contains(data, []byte{0}) {
		return nil, fmt.Errorf("%s: is not UTF-8; save it so, to add pairs to it", path)
	}
	before, err := pairsIn(path, data)
	if err != nil {
		return nil, err
	}
	text := textfile.Newlines(strings.TrimPrefix(string(data), "\ufeff"))
	var added string
	if isYAML {
		added = yamlItemsOf(more, itemIndent(text, before[0].Line))
	} else {
		added = jsonLinesOf(more, statedVersion(text))
	}
	if err := safetext.RefuseKey(added); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if !strings.HasSuffix(text, "\n") {
		added = "\n" + added
	}
	if bytes.Contains(data, []byte("\r\n")) {
		added = strings.ReplaceAll(added, "\n", "\r\n")
	}

	after, err := pairsIn(path, append(data, added...))
	want := slices.Concat(before, more)
	for i := len(before); i < min(len(want), len(after)); i++ {
		want[i].Meta = after[i].Meta // a file of version 1 repeats some fields there
	}
	if err == nil {
		err = compareLoaded(want, after)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: pairs can be added only to a list in ragtest's own format that ends the file, "+
			`and has "question" and "expected_answer" in each. With them it would fail so: %w`, path, err)
	}
	return []byte(added), nil
}

func writesYAML(path string) (bool, error) {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".yaml", ".yml":
		return true, nil
	case ".jsonl", ".ndjson":
		return false, nil
	}
	return false, fmt.Errorf("%s: only a .yaml or .jsonl file can be written", path)
}

var listItem = regexp.MustCompile(`(?m)^( *)-\s`)

// itemIndent returns what stands before the dash of the list item that starts on a line, or just above it.
func itemIndent(text string, line int) string {
	lines := strings.SplitAfterN(text, "\n", line+1)
	if matches := listItem.FindAllStringSubmatch(strings.Join(lines[:min(line, len(lines))], ""), -1); matches != nil {
		return matches[len(matches)-1][1]
	}
	return ""
}

// statedVersion returns the version on the first row of a JSONL file if it is the current one, or else 0.
func statedVersion(text string) int {
	first, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	if rows, _ := syntax.JSON(first); len(rows) == 1 && rows[0].Get("ragtest").Text == fmt.Sprint(version) {
		return version
	}
	return 0
}

// pairsIn is [Pairs] for a file that would hold data.
func pairsIn(path string, data []byte) ([]Pair, error) {
	if len(data) > textfile.MaxSize {
		return nil, fmt.Errorf("%s: is larger than the limit of %d MiB", path, textfile.MaxSize>>20)
	}
	l := newLoader(path, vocabulary{})
	l.readErr = l.parse(data)
	pairs, _, err := l.pairs()
	return pairs, err
}

// tidied returns copies of pairs with the changes that loading makes to any
// file: IDs filled in, LF line ends, no space around a text, and no blank or repeated entry.
func tidied(pairs []Pair) ([]Pair, error) {
	if len(pairs) == 0 {
		return nil, errors.New("there are no pairs to write")
	}
	pairs = slices.Clone(pairs)
	for i := range pairs {
		var invalid string
		exact := func(s string) string {
			if !utf8.ValidString(s) {
				invalid = s
			}
			return textfile.Newlines(s)
		}
		trimmed := func(s string) string { return strings.TrimSpace(exact(s)) }
		pairs[i].tidy(exact, trimmed)
		if invalid != "" {
			return nil, fmt.Errorf("pair %d has a text that is not UTF-8: %.70q", i+1, safetext.Mask(invalid))
		}
	}
	FillIDs(pairs, func(p *Pair) (*string, string, []Turn) { return &p.ID, p.Question, p.History })
	return pairs, nil
}

// tidy replaces the slices and maps that it changes, since they are the caller's.
func (p *Pair) tidy(exact, trimmed func(string) string) {
	p.ID, p.Question, p.Expected = trimmed(p.ID), trimmed(p.Question), trimmed(p.Expected)
	p.Tags = slices.DeleteFunc(mapped(p.Tags, trimmed), func(tag string) bool { return tag == "" })
	p.Accept = distinct(mapped(p.Accept, trimmed), p.Expected)
	p.MustContain, p.MustNotContain = distinct(mapped(p.MustContain, exact), ""), distinct(mapped(p.MustNotContain, exact), "")
	p.History = mapped(p.History, func(t Turn) Turn { return Turn{t.Role, trimmed(t.Content)} })
	p.Evidence = mapped(p.Evidence, func(e QuotedText) QuotedText { return QuotedText{trimmed(e.Doc), exact(e.Text), e.Start} })
	meta := map[string]string{}
	for key, value := range p.Meta {
		if value = trimmed(value); value != "" {
			meta[exact(key)] = value
		}
	}
	p.Meta = meta
}

func mapped[T any](items []T, f func(T) T) (out []T) {
	for _, item := range items {
		out = append(out, f(item))
	}
	return out
}

// compareLoaded names the first field of a pair that did not load as it was written.
func compareLoaded(written, loaded []Pair) error {
	if len(loaded) != len(written) {
		return fmt.Errorf("%d pairs would load, and not %d", len(loaded), len(written))
	}
	for i, p := range written {
		p.Line, p.Unread = loaded[i].Line, loaded[i].Unread
		got := reflect.ValueOf(loaded[i])
		for field, want := range reflect.ValueOf(p).Fields() {
			got := got.FieldByIndex(field.Index)
			bothEmpty := (want.Kind() == reflect.Slice || want.Kind() == reflect.Map) && want.Len()+got.Len() == 0
			if !bothEmpty && !reflect.DeepEqual(want.Interface(), got.Interface()) {
				return fmt.Errorf("the %s of pair %s would load as %.100q, and not as %.100q", field.Name, quote(p.ID), safetext.Mask(fmt.Sprint(got)), safetext.Mask(fmt.Sprint(want)))
			}
		}
	}
	return nil
}
