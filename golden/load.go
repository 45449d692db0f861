// Package golden reads golden sets and corpora.
package golden

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/ragtest/ragtest/internal/origin"
	"github.com/ragtest/ragtest/strategies"
)

type row struct {
	ID             string
	Question       string
	ExpectedAnswer string `json:"expected_answer" yaml:"expected_answer"`
	Evidence       []Evidence
	Tags           []string
	Meta           map[string]string
	line           int
}

// Load reads a golden set from a JSONL, JSON or YAML file.
func Load(path string) ([]Pair, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	rows, err := decode(filepath.Ext(path), data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if len(rows) == 0 {
		return nil, fmt.Errorf("%s: no questions", path)
	}
	file := origin.In(path)
	pairs := make([]Pair, len(rows))
	for i, r := range rows {
		if r.ID == "" {
			r.ID = fmt.Sprintf("q-%.6x", sha256.Sum256([]byte(r.Question)))
		}
		pairs[i] = Pair{r.ID, r.Question, r.ExpectedAnswer, r.Evidence, r.Tags, r.Meta}
		file.Record(r.ID, r.Question, r.line)
	}
	return pairs, nil
}

func decode(ext string, data []byte) (rows []row, err error) {
	if ext == ".jsonl" {
		for i, line := range bytes.Split(data, []byte("\n")) {
			if len(bytes.TrimSpace(line)) == 0 {
				continue
			}
			r := row{line: i + 1}
			if err := json.Unmarshal(line, &r); err != nil {
				return nil, fmt.Errorf("line %d: %w", i+1, err)
			}
			rows = append(rows, r)
		}
		return rows, nil
	}
	var nodes []yaml.Node
	if err := yaml.Unmarshal(data, &nodes); err != nil {
		return nil, err
	}
	for _, n := range nodes {
		r := row{line: n.Line}
		if err := n.Decode(&r); err != nil {
			return nil, err
		}
		rows = append(rows, r)
	}
	return rows, nil
}

// LoadDocs reads the documents below dir. A document's ID is its slash path below dir.
func LoadDocs(dir string) ([]strategies.Document, error) {
	var docs []strategies.Document
	root := os.DirFS(dir)
	err := fs.WalkDir(root, ".", func(name string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() || strings.HasPrefix(d.Name(), ".") {
			return err
		}
		data, err := fs.ReadFile(root, name)
		docs = append(docs, strategies.Document{ID: name, Text: strings.ReplaceAll(string(data), "\r\n", "\n")})
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", dir, err)
	}
	return docs, nil
}

// Pairs is [Load] for tests: an error ends the test.
func Pairs(t testing.TB, path string) []Pair {
	t.Helper()
	pairs, err := Load(path)
	if err != nil {
		t.Fatal(err)
	}
	return pairs
}

// Docs is [LoadDocs] for tests: an error ends the test.
func Docs(t testing.TB, dir string) []strategies.Document {
	t.Helper()
	docs, err := LoadDocs(dir)
	if err != nil {
		t.Fatal(err)
	}
	return docs
}
