package report

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"

	"github.com/ragtest/ragtest/internal/base/gotest"
	"github.com/ragtest/ragtest/internal/eval/run"
	"github.com/ragtest/ragtest/internal/load/origin"
)

func questionsOf(facts *run.Facts, asked map[string]bool) []Question {
	root := cmp.Or(os.Getenv("GITHUB_WORKSPACE"), gotest.ModuleRoot())
	files := map[string]string{}
	questions := []Question{}
	for _, p := range facts.Pairs {
		if !asked[p.ID] {
			continue
		}
		q := Question{
			ID: p.ID, Text: p.Question, Expected: p.ExpectedAnswer, Tags: p.Tags, Meta: p.Meta,
			Accept: p.Accept, Unanswerable: p.Unanswerable, Sources: p.Sources, MustContain: p.MustContain, MustNotContain: p.MustNotContain,
		}
		for _, turn := range p.History {
			q.History = append(q.History, Turn(turn))
		}
		for _, e := range p.Evidence {
			q.Evidence = append(q.Evidence, Quote{Doc: e.Doc, Text: e.Text})
		}
		if subtest, ok := facts.Test.Subtests[p.ID]; ok {
			q.Rerun = gotest.Rerun(facts.Test.Name, subtest)
		}
		if file, line, ok := origin.Lookup(p.ID, p.Question); ok {
			if _, known := files[file]; !known {
				files[file] = pathBelow(root, file)
			}
			if files[file] != "" {
				q.File, q.Line = files[file], line
			}
		}
		questions = append(questions, q)
	}
	return questions
}

// pathBelow returns file as a slash path below root, or "" if it is elsewhere.
func pathBelow(root, file string) string {
	if rel, err := filepath.Rel(root, file); err == nil && filepath.IsLocal(rel) {
		return filepath.ToSlash(rel)
	}
	// One of the two may have been reached through a symbolic link.
	root, errRoot := filepath.EvalSymlinks(root)
	file, errFile := filepath.EvalSymlinks(file)
	if rel, err := filepath.Rel(root, file); errors.Join(errRoot, errFile, err) == nil && filepath.IsLocal(rel) {
		return filepath.ToSlash(rel)
	}
	return ""
}
