package dataset

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// role is what a column holds.
type role int

const (
	other role = iota
	id
	question
	expected
	evidence
	doc
	tags
	generated
	retrieved
	failure
	roleCount
)

// listRoles take several values in one row.
var listRoles = []role{evidence, retrieved, tags}

func (r role) String() string {
	return [...]string{
		id: "ID", question: "question", expected: "expected answer", evidence: "evidence", doc: "evidence's document",
		tags: "tags", generated: "generated answer", retrieved: "retrieved text", failure: "error",
	}[r]
}

// field is the name of the role in golden.Columns.
func (r role) field() string {
	return [roleCount]string{id: "ID", question: "Question", expected: "ExpectedAnswer", evidence: "Evidence", doc: "Doc", tags: "Tags"}[r]
}

// meaning is what a name says about its column. Of the columns that could
// have a role, only those of the lowest tier get it.
type meaning struct {
	role role
	tier int
}

// noTier is above every tier.
const noTier = 9

// assertionKey is the column that holds the answer taken from promptfoo's assertions.
const assertionKey = "promptfoo assertion"

func meaningOf(key string) meaning {
	switch key {
	case "id":
		return meaning{id, 1}
	case "questionid", "qid", "queryid", "testid", "caseid", "testcaseid", "pairid", "ids":
		return meaning{id, 2}

	case "question", "userinput", "query", "input", "questiontext", "userquestion", "userquery":
		return meaning{question, 1}
	case "questions", "queries", "inputs", "prompt", "q":
		return meaning{question, 2}

	case "promptfooassertion":
		return meaning{expected, 0}
	case "expectedanswer", "expectedoutput", "expected", "expectedresponse", "expectedanswers", "referenceanswer",
		"referenceanswers", "groundtruth", "groundtruths", "groundtruthanswer", "goldanswer", "goldenanswer",
		"goldenanswers", "correctanswer", "idealanswer", "ideal", "targetanswer":
		return meaning{expected, 1}
	case "reference":
		return meaning{expected, 2}
	case "answer", "answers", "answertext", "answerstext", "a":
		return meaning{expected, 3}

	case "evidence", "evidences", "evidencetext", "referencecontext", "referencecontexts", "expectedcontext",
		"expectedcontexts", "groundtruthcontext", "groundtruthcontexts", "goldcontext", "goldcontexts":
		return meaning{evidence, 1}
	case "context", "contexts":
		return meaning{evidence, 2}
	case "evidencedoc", "evidencedocument":
		return meaning{doc, 1}
	case "tags", "tag":
		return meaning{tags, 1}

	case "actualoutput", "response", "responses", "output", "provideroutput", "generatedanswer", "generated",
		"generatedresponse", "actualanswer", "prediction", "predictedanswer", "predictiontext":
		return meaning{generated, 1}
	case "retrievedcontexts", "retrievedcontext", "retrievalcontext", "retrievalcontexts", "retrieved", "retrievedchunks":
		return meaning{retrieved, 1}
	case "chunks", "passages", "sourcedocuments":
		return meaning{retrieved, 3}
	case "error":
		return meaning{failure, 1}
	}
	// A spreadsheet holds a list as "Context 1", "Context 2".
	if base := trimNumber(key); base != key {
		if m := meaningOf(base); slices.Contains(listRoles, m.role) {
			return m
		}
	}
	return meaning{}
}

func trimNumber(key string) string { return strings.TrimRight(key, "0123456789") }

// keyOf is a column's name without its case, spacing and punctuation.
func keyOf(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFKC.String(name))
}

// None names no column, in [Names].
const None = "-"

// vocabulary gives names their meaning in one kind of file.
type vocabulary struct {
	answers bool              // saved answers, not a golden set
	named   [roleCount]string // the user's own names

	namedExpectations [expectationCount]string
}

// isNamed reports whether the user's name want picks out a column.
func isNamed(want, name, key string) bool {
	return want != "" && want != None && (want == name || key != "" && keyOf(want) == key)
}

// namedExpectation returns the expectation for which the user named a column.
func (v vocabulary) namedExpectation(name, key string) expectation {
	return expectation(max(0, slices.IndexFunc(v.namedExpectations[:], func(want string) bool { return isNamed(want, name, key) })))
}

func (v vocabulary) expectation(name string) expectation {
	key := keyOf(name)
	if e := v.namedExpectation(name, key); e != noExpectation {
		return e
	}
	if e := expectationOf(key); v.namedExpectations[e] == "" && (!v.answers || e == history) {
		return e
	}
	return noExpectation
}

func (v vocabulary) meaning(name string) meaning {
	key := keyOf(name)
	for r, want := range v.named {
		if isNamed(want, name, key) {
			return meaning{role(r), 0}
		}
	}
	m := meaningOf(key)
	switch {
	case name == assertionKey && isAssertionColumn(v.named[expected]):
		return m
	case v.named[m.role] != "", !v.answers && m.role >= generated, v.namedExpectation(name, key) != noExpectation:
		return meaning{}
	case !v.answers:
		return m
	case m == meaning{expected, 3}:
		return meaning{generated, 3}
	case m == meaning{evidence, 2}:
		return meaning{retrieved, 2}
	case m.role >= expected && m.role <= tags:
		return meaning{}
	}
	return m
}

// isMainField reports whether m is the question or a saved answer, by which rows
// and headers are recognised.
func (v vocabulary) isMainField(m meaning) bool {
	return m.role == question || v.answers && m.role == generated
}
