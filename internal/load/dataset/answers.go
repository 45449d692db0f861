package dataset

import (
	"fmt"
	"slices"
	"strings"
	"sync"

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
	id         string
	asked      conversation
	where      rowPosition
	userTurns  string // the key of those alone
	whyMissing string // why the row has no answer
}

// conversation is a normalized question and the key of the turns before it.
type conversation struct{ question, history string }

// match is the first row that was saved under some key.
type match struct {
	row         *savedAnswer
	conflicting *savedAnswer // a later one with another answer
}

func (m match) with(row *savedAnswer) match {
	if m.row == nil {
		m.row = row
	} else if m.conflicting == nil && !m.row.equal(row) {
		m.conflicting = row
	}
	return m
}

// taker is a pair that was given a saved answer.
type taker struct{ id, history string }

// Answers is a file of saved answers. It is safe for concurrent use.
type Answers struct {
	Warnings       []string
	file           *loader // for its name only
	byID           map[string]*savedAnswer
	byQuestion     map[string]match
	byConversation map[conversation]match
	hasHistories   bool
	takers         sync.Map // the first taker of each *savedAnswer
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
	a := &Answers{
		file: &loader{path: l.path, sheet: l.sheet},
		byID: map[string]*savedAnswer{}, byQuestion: map[string]match{}, byConversation: map[conversation]match{},
	}
	for rec := range l.records() {
		key, idOK := l.text(rec.first(id), id)
		asked, before, questionOK := l.question(rec.first(question))
		if key == "" && asked == "" && idOK && questionOK {
			l.fail(rec.line, "the row has neither an ID nor a question")
		}
		row := l.answer(rec)
		if before == nil {
			before = l.history(l.statedExpectations(rec.values[other])[history], asked, row.Text)
		}
		row.id, row.asked = key, conversation{normalizeQuestion(asked), historyKey(before)}
		row.userTurns = userTurnsKey(before)
		a.hasHistories = a.hasHistories || len(before) > 0
		if first := a.byID[key]; first != nil {
			l.fail(rec.line, "duplicate ID %s, first on %s", quote(key), l.position(first.where))
		} else if key != "" {
			a.byID[key] = row
		}
		if asked != "" {
			a.byQuestion[row.asked.question] = a.byQuestion[row.asked.question].with(row)
			a.byConversation[row.asked] = a.byConversation[row.asked].with(row)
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

// Find returns the answer with that ID, or else to that question after that history.
// No answer is given to pairs of two conversations.
func (a *Answers) Find(id, question string, history ...Turn) (Answer, error) {
	asked := conversation{normalizeQuestion(question), historyKey(history)}
	row := a.byID[id]
	if row == nil {
		var err error
		if row, err = a.findByQuestion(id, question, asked, userTurnsKey(history)); err != nil {
			return Answer{}, err
		}
	}
	if stored, taken := a.takers.LoadOrStore(row, taker{id, asked.history}); taken {
		if first := stored.(taker); first.id != id && first.history != asked.history {
			return Answer{}, fmt.Errorf("%s: the answer fits both %s and %s, which are in different conversations; %s", a.location(row), quote(first.id), quote(id), saveWithID)
		}
	}
	if row.whyMissing != "" {
		return Answer{}, fmt.Errorf("%s: %s", a.location(row), row.whyMissing)
	}
	found := row.Answer
	if row.asked.question != "" && row.asked.question != asked.question {
		found.Warning = fmt.Sprintf("%s: the answer with the ID %s was saved for another question, %s", a.location(row), quote(id), quote(row.asked.question))
	}
	return found, nil
}

func userTurnsKey(history []Turn) string {
	return historyKey(slices.DeleteFunc(slices.Clone(history), func(t Turn) bool { return t.Role != userRole }))
}

const saveWithID = "save each answer with its pair's ID or history"

func (a *Answers) findByQuestion(id, question string, asked conversation, userTurns string) (*savedAnswer, error) {
	m, exact := a.byConversation[asked]
	if !exact {
		m = a.byQuestion[asked.question]
	}
	switch {
	case m.row == nil:
		return nil, fmt.Errorf("%s has no answer with the ID %s or to the question %s", safetext.Line(a.file.path), quote(id), quote(question))
	case exact && asked.history != "":
	case userTurns != "" && m.row.userTurns == userTurns && !isSharedQuestionID(id, question): // the system worded its own turns
	case isSharedQuestionID(id, question), asked.history != "" && (a.hasHistories || m.row.id != ""):
		return nil, fmt.Errorf("%s: the answer to this question may be from another conversation than that of %s; %s", a.location(m.row), quote(id), saveWithID)
	}
	if m.conflicting != nil {
		return nil, fmt.Errorf("%s: another answer to this question is on %s; match them by ID", a.location(m.conflicting), a.file.position(m.row.where))
	}
	return m.row, nil
}

func (a *Answers) location(row *savedAnswer) string {
	return a.file.location(0) + ", " + a.file.position(row.where)
}
