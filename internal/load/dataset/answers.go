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
	Contexts []QuotedText
	Warning  string // set if the row has the right ID but another question
}

type savedAnswer struct {
	Answer
	question    string // normalized
	where       rowPosition
	whyMissing  string       // why the row has no answer
	conflicting *savedAnswer // another answer to the same question
}

// Answers is a file of saved answers. It is safe for concurrent use.
type Answers struct {
	Warnings         []string
	file             *loader // for its name only
	byID, byQuestion map[string]*savedAnswer
}

// LoadAnswers reads the answers that a program saved.
func LoadAnswers(path string) (*Answers, error) {
	l := newLoader(path, vocabulary{answers: true})
	l.load()
	return l.answers()
}

func (l *loader) answers() (*Answers, error) {
	if !l.assignRoles() {
		return nil, l.err()
	}
	if l.columnFor(generated) == nil {
		l.failMissingColumn("the generated answer", `name it "answer" or "response"`)
	}
	if l.columnFor(id) == nil && l.columnFor(question) == nil {
		l.failMissingColumn("the ID or the question", `name it "id" or "question"`)
	}
	if err := l.err(); l.columnFor(generated) == nil || l.columnFor(id) == nil && l.columnFor(question) == nil {
		return nil, err
	}
	a := &Answers{file: &loader{path: l.path, sheet: l.sheet}, byID: map[string]*savedAnswer{}, byQuestion: map[string]*savedAnswer{}}
	for rec := range l.records() {
		key, idOK := l.text(rec.first(id), id)
		asked, questionOK := l.text(rec.first(question), question)
		if key == "" && asked == "" && idOK && questionOK {
			l.fail(rec.line, "the row has neither an ID nor a question")
		}
		row := l.answer(rec)
		row.question = normalizeQuestion(asked)
		if first := a.byID[key]; first != nil {
			l.fail(rec.line, "duplicate ID %s, first on %s", quote(key), l.position(first.where))
		} else if key != "" {
			a.byID[key] = row
		}
		if first := a.byQuestion[row.question]; first == nil && asked != "" {
			a.byQuestion[row.question] = row
		} else if first != nil && first.conflicting == nil && !first.equal(row) {
			first.conflicting = row
		}
	}
	if err := l.err(); err != nil {
		return nil, err
	}
	if l.columnFor(retrieved) == nil {
		l.warn(0, `no column holds retrieved text; to have it judged, save it as "retrieved_contexts"`)
	}
	a.Warnings = l.warnings
	return a, nil
}

func (l *loader) answer(rec *record) *savedAnswer {
	row := &savedAnswer{where: rowPosition{rec.line, l.entry}}
	v := rec.first(generated)
	row.Text, _ = l.text(v, generated)
	row.Contexts = l.quotedTexts(rec.values[retrieved], retrieved)
	// An empty string is an answer, and a poor one. An empty cell is none.
	switch reported := rec.first(failure); {
	case !reported.Blank() && row.Text == "" && !strings.EqualFold(reported.Text, "false"):
		row.whyMissing = "the program saved the error " + quote(reported.String())
	case row.Text == "" && v.Kind != syntax.String:
		row.whyMissing = "the row has no answer"
	}
	return row
}

func (a *savedAnswer) equal(b *savedAnswer) bool {
	return a.Text == b.Text && a.whyMissing == b.whyMissing && slices.Equal(a.Contexts, b.Contexts)
}

// Find returns the answer with that ID, or else to that question.
func (a *Answers) Find(id, question string) (Answer, error) {
	asked := normalizeQuestion(question)
	row := a.byID[id]
	if row == nil {
		row = a.byQuestion[asked]
		if row == nil {
			return Answer{}, fmt.Errorf("%s has no answer with the ID %s or to the question %s", safetext.Line(a.file.path), quote(id), quote(question))
		}
		if row.conflicting != nil {
			return Answer{}, fmt.Errorf("%s: another answer to this question is on %s; match them by ID",
				a.location(row.conflicting), a.file.position(row.where))
		}
	}
	if row.whyMissing != "" {
		return Answer{}, fmt.Errorf("%s: %s", a.location(row), row.whyMissing)
	}
	found := row.Answer
	if row.question != "" && row.question != asked {
		found.Warning = fmt.Sprintf("%s: the answer with the ID %s was saved for another question, %s", a.location(row), quote(id), quote(row.question))
	}
	return found, nil
}

func (a *Answers) location(row *savedAnswer) string {
	return a.file.location(0) + ", " + a.file.position(row.where)
}
