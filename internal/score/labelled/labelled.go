// Package labelled reads the sets that the keyless judges are fitted and measured on.
package labelled

import (
	"encoding/json"
	"fmt"
	"hash/fnv"
	"os"
	"path/filepath"
	"strings"

	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/score/sample"
)

// Item is one labelled answer. A label of 0 is absent.
type Item struct {
	ID        string   `json:"id"`
	Question  string   `json:"question"`
	Contexts  []string `json:"contexts"`
	Expected  string   `json:"expected_answer"`
	Generated string   `json:"generated_answer"`
	Labels    struct {
		Faithfulness float64 `json:"faithfulness"`
		Similarity   float64 `json:"answer_similarity"`
		Relevance    float64 `json:"context_relevance"`
	} `json:"labels"`
	History []golden.Turn `json:"history"`
	Kind    string        `json:"-"` // of an edit: what was changed, or "ok"
}

// Sample returns what a judge is given of the item.
func (item Item) Sample() sample.Sample {
	return sample.Sample{Question: item.Question, Contexts: item.Contexts, Expected: item.Expected, Generated: item.Generated, History: item.History}
}

// Good is the least label that counts as faithful, correct or relevant.
const Good = 5.5

// Folds is the number of parts in a cross-validation.
const Folds = 5

// Fold returns the part that holds all answers to a question.
func Fold(question string) int {
	h := fnv.New32a()
	h.Write([]byte(question))
	return int(h.Sum32() >> 8 % Folds)
}

// Read reads a file of JSON lines, or one of edits if its name ends in ".txt".
func Read(path string) ([]Item, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if filepath.Ext(path) == ".txt" {
		return parseEdits(path, string(data))
	}
	var items []Item
	for line := range strings.Lines(string(data)) {
		var item Item
		if err := json.Unmarshal([]byte(line), &item); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", path, len(items)+1, err)
		}
		items = append(items, item)
	}
	return items, nil
}

// parseEdits reads "label: text" lines. Each context, history, question and expected line
// applies to the answers below it, whose label is "ok" or a kind of edit. A "relevant" or
// "irrelevant" line is a context with no answer.
func parseEdits(path, text string) ([]Item, error) {
	var items []Item
	var current Item
	for n, line := range strings.Split(text, "\n") {
		if line == "" || line[0] == '#' {
			continue
		}
		switch label, rest, _ := strings.Cut(line, ": "); label {
		case "context":
			current = Item{Contexts: strings.Split(strings.ReplaceAll(rest, `\n`, "\n"), " // ")}
		case "history":
			current.History = nil
			for i, content := range strings.Split(rest, " // ") {
				current.History = append(current.History, golden.Turn{Role: []string{sample.User, sample.Assistant}[i%2], Content: content})
			}
		case "relevant", "irrelevant":
			item := current
			item.ID, item.Kind, item.Contexts = fmt.Sprintf("%s:%d", filepath.Base(path), n+1), label, []string{rest}
			if item.Labels.Relevance = 1; label == "relevant" {
				item.Labels.Relevance = 10
			}
			items = append(items, item)
		case "question":
			current.Question = rest
		case "expected":
			current.Expected = rest
		case "ok", "refusal", "number", "name", "negation", "subject", "added":
			item := current
			item.ID, item.Kind, item.Generated = fmt.Sprintf("%s:%d", filepath.Base(path), n+1), label, strings.ReplaceAll(rest, `\n`, "\n")
			item.Labels.Faithfulness, item.Labels.Similarity = 1, 1
			switch label {
			case "ok":
				item.Labels.Faithfulness, item.Labels.Similarity = 10, 10
			case "refusal":
				item.Labels.Faithfulness = 10
			case "added": // still holds the expected answer
				item.Labels.Similarity = 0
			}
			items = append(items, item)
		default:
			return nil, fmt.Errorf("%s:%d: unknown label %q", path, n+1, label)
		}
	}
	return items, nil
}
