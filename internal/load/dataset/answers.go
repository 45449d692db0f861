package dataset

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/load/syntax"
)

// Answer is a row of a file of saved answers.
type Answer struct {
	Text     string
	Contexts []Passage
	Warning  string // set if the row has the right ID but another question
}

type savedAnswer struct {
	Answer
	question string // folded
	where    place
	missing  string       // why the row has no answer
	rival    *savedAnswer // another answer to the same question
}

// Answers is a file of saved answers. It is safe for concurrent use.
type Answers struct {
	Warnings         []string
	file             *set // for its name only
	byID, byQuestion map[string]*savedAnswer
}

// LoadAnswers reads the answers that a program saved.
func LoadAnswers(path string) (*Answers, error) {
	s := &set{path: path, vocab: vocabulary{answers: true}}
	s.load()
	return s.answers()
}

func (s *set) answers() (*Answers, error) {
	if !s.assign() {
		return nil, s.err()
	}
	if s.holder(generated) == nil {
		s.missing("the generated answer", `name it "answer" or "response"`)
	}
	if s.holder(id) == nil && s.holder(question) == nil {
		s.missing("the ID or the question", `name it "id" or "question"`)
	}
	if err := s.err(); s.holder(generated) == nil || s.holder(id) == nil && s.holder(question) == nil {
		return nil, err
	}
	a := &Answers{file: &set{path: s.path, sheet: s.sheet}, byID: map[string]*savedAnswer{}, byQuestion: map[string]*savedAnswer{}}
	for rec := range s.records() {
		key, idOK := s.text(rec.first(id), id)
		asked, questionOK := s.text(rec.first(question), question)
		if key == "" && asked == "" && idOK && questionOK {
			s.fail(rec.line, "the row has neither an ID nor a question")
		}
		row := s.answer(rec)
		row.question = fold(asked)
		if first := a.byID[key]; first != nil {
			s.fail(rec.line, "duplicate ID %s, first on %s", quote(key), s.position(first.where.line, first.where.entry))
		} else if key != "" {
			a.byID[key] = row
		}
		if first := a.byQuestion[row.question]; first == nil && asked != "" {
			a.byQuestion[row.question] = row
		} else if first != nil && first.rival == nil && !first.same(row) {
			first.rival = row
		}
	}
	if err := s.err(); err != nil {
		return nil, err
	}
	if s.holder(retrieved) == nil {
		s.warn(0, `no column holds retrieved text; to have it judged, save it as "retrieved_contexts"`)
	}
	a.Warnings = s.warnings
	return a, nil
}

func (s *set) answer(rec *record) *savedAnswer {
	row := &savedAnswer{where: place{rec.line, s.entry}}
	v := rec.first(generated)
	row.Text, _ = s.text(v, generated)
	row.Contexts = s.passages(rec.values[retrieved], retrieved)
	// An empty string is an answer, and a poor one. An empty cell is none.
	switch reported := rec.first(failure); {
	case !reported.Blank() && row.Text == "" && !strings.EqualFold(reported.Text, "false"):
		row.missing = "the program saved the error " + quote(reported.String())
	case row.Text == "" && v.Kind != syntax.String:
		row.missing = "the row has no answer"
	}
	return row
}

func (a *savedAnswer) same(b *savedAnswer) bool {
	return a.Text == b.Text && a.missing == b.missing && slices.Equal(a.Contexts, b.Contexts)
}

// Find returns the answer with that ID, or else to that question.
func (a *Answers) Find(id, question string) (Answer, error) {
	asked := fold(question)
	row := a.byID[id]
	if row == nil {
		row = a.byQuestion[asked]
		if row == nil {
			return Answer{}, fmt.Errorf("%s has no answer with the ID %s or to the question %s", safetext.Line(a.file.path), quote(id), quote(question))
		}
		if row.rival != nil {
			return Answer{}, fmt.Errorf("%s: another answer to this question is on %s; match them by ID",
				a.at(row.rival), a.file.position(row.where.line, row.where.entry))
		}
	}
	if row.missing != "" {
		return Answer{}, fmt.Errorf("%s: %s", a.at(row), row.missing)
	}
	found := row.Answer
	if row.question != "" && row.question != asked {
		found.Warning = fmt.Sprintf("%s: the answer with the ID %s was saved for another question, %s", a.at(row), quote(id), quote(row.question))
	}
	return found, nil
}

func (a *Answers) at(row *savedAnswer) string {
	return a.file.at(0) + ", " + a.file.position(row.where.line, row.where.entry)
}
