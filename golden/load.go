package golden

import (
	"log"
	"testing"

	"github.com/ragtest/ragtest/internal/load/dataset"
	"github.com/ragtest/ragtest/internal/load/origin"
)

// Pair is a question and what a good system does with it.
type Pair struct {
	ID             string
	Question       string
	ExpectedAnswer string     // empty: answer similarity is not measured
	Evidence       []Evidence // empty: evidence metrics are not measured
	Tags           []string
	Meta           map[string]string

	Accept       []string       // other right answers; similarity is to the closest
	Unanswerable bool           // the right reply is to decline
	History      []Turn         // earlier turns, oldest first
	Sources      map[string]int // relevant documents by ID, with their grade; 0 is not relevant

	MustContain, MustNotContain []string // exact phrases of the answer
}

// Turn is one earlier message of a conversation.
type Turn struct {
	Role    string // "user" or "assistant"
	Content string
}

// Evidence quotes a passage that answers a question.
type Evidence struct {
	Doc   string // the document's ID; empty means any document
	Text  string
	Start *int // a byte offset that picks one of several occurrences
}

// Load reads a golden set, and recognises its format, encoding and columns.
// The error lists every problem in the file, with its line and cause.
//
// A value that may not be what its author meant, such as a YAML answer with a
// comment after it, is noted through the standard log package. So is an encoding
// that is not Unicode, and a value that cannot be read as one of the fields from
// Accept to MustNotContain. The columns of those fields go to Meta as well,
// except in a file that [Save] wrote.
func Load(path string) ([]Pair, error) { return Columns{}.Load(path) }

// Pairs is [Load] for tests: notes go to the test's log, and an error ends the test.
func Pairs(t testing.TB, path string) []Pair {
	t.Helper()
	return Columns{}.Pairs(t, path)
}

// Columns names the columns or keys of a golden set, where [Load] cannot tell.
// Case, spacing and punctuation do not matter. An empty field is recognised as
// usual, and "-" says that no column holds it.
type Columns struct {
	ID             string
	Question       string
	ExpectedAnswer string
	Evidence       string
	Doc            string // the ID of the document that a row's evidence is in
	Tags           string

	// A column that is read as one of these goes to Pair.Meta as well.
	Accept         string // "-" also leaves the rest of a list of answers unread
	Unanswerable   string // a column in which yes means that there is no answer
	History        string
	Sources        string
	MustContain    string // "-" also leaves promptfoo's assertions unread
	MustNotContain string // likewise

	// Sheet picks a sheet of a workbook, or one of several lists in a JSON or
	// YAML file, by name. Empty: the only one that holds questions.
	Sheet string

	_ [0]func()
}

// Load is the function [Load] with these columns.
func (c Columns) Load(path string) ([]Pair, error) {
	pairs, warnings, err := c.load(path)
	logWarnings(warnings)
	return pairs, err
}

// Pairs is the function [Pairs] with these columns.
func (c Columns) Pairs(t testing.TB, path string) []Pair {
	t.Helper()
	pairs, warnings, err := c.load(path)
	if err != nil {
		t.Fatalf("cannot load the golden set: %v", err)
	}
	logWarningsTo(t, warnings)
	return pairs
}

func (c Columns) load(path string) (pairs []Pair, warnings []string, err error) {
	rows, warnings, err := dataset.Pairs(path, dataset.Names{
		ID: c.ID, Question: c.Question, Expected: c.ExpectedAnswer, Evidence: c.Evidence, Doc: c.Doc, Tags: c.Tags, Sheet: c.Sheet,
		Accept: c.Accept, Unanswerable: c.Unanswerable, History: c.History, Sources: c.Sources,
		MustContain: c.MustContain, MustNotContain: c.MustNotContain,
	})
	if err != nil {
		return nil, nil, err
	}
	return pairsFrom(path, rows), warnings, nil
}

// pairsFrom converts the rows of the file at path, and notes where each was.
func pairsFrom(path string, rows []dataset.Pair) []Pair {
	file := origin.In(path)
	pairs := make([]Pair, len(rows))
	for i, row := range rows {
		question := file.Record(row.ID, row.Question, row.Line, origin.Notes{Unread: row.Unread, EarlierReading: row.EarlierReading})
		pairs[i] = Pair{
			ID: row.ID, Question: question, ExpectedAnswer: row.Expected, Tags: row.Tags, Meta: row.Meta,
			Accept: row.Accept, Unanswerable: row.Unanswerable, Sources: row.Sources,
			MustContain: row.MustContain, MustNotContain: row.MustNotContain,
		}
		for _, turn := range row.History {
			pairs[i].History = append(pairs[i].History, Turn(turn))
		}
		for _, e := range row.Evidence {
			pairs[i].Evidence = append(pairs[i].Evidence, Evidence(e))
		}
	}
	return pairs
}

func logWarnings(warnings []string) {
	for _, w := range warnings {
		log.Print("golden: ", w)
	}
}

func logWarningsTo(t testing.TB, warnings []string) {
	t.Helper()
	for _, w := range warnings {
		t.Logf("warning: %s", w)
	}
}
