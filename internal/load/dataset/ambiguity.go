package dataset

import (
	"fmt"
	"slices"
	"strings"
)

// checkGoldenColumns refuses columns that could be misread, and reports
// whether the rows can be checked as well.
func (l *loader) checkGoldenColumns() bool {
	ok := true
	if l.wantedPart != "" {
		l.fail(0, "there is no sheet %s: the file has no sheets", quote(l.wantedPart))
	}
	for r, name := range l.vocab.named {
		if name != "" && name != None && l.columnFor(role(r)) == nil {
			l.failMissingColumn("the "+role(r).String(), fmt.Sprintf("golden.Columns.%s is %s", role(r).field(), quote(name)))
			ok = false
		}
	}
	for e, name := range l.vocab.namedExpectations {
		if name != "" && name != None && l.columnExpecting(expectation(e)) == nil {
			l.failMissingColumn("the pairs' "+expectation(e).String(), fmt.Sprintf("golden.Columns.%s is %s", expectation(e), quote(name)))
			ok = false
		}
	}
	if ok && l.columnFor(question) == nil {
		l.failMissingColumn("the question", `name it with golden.Columns{Question: "…"}`)
		return false
	}
	if l.vocab.named[expected] == "" {
		ok = l.checkExpectedColumn() && ok
	}
	if l.vocab.named[evidence] == "" {
		if c := l.findColumn(func(c *column) bool { return c.role == other && c.filled && isNearMiss(c.key, evidence) }); c != nil {
			l.failUncertainColumn(c, evidence, "looks like a misspelling")
		}
	}
	return ok
}

func (l *loader) checkExpectedColumn() bool {
	c := l.columnFor(expected)
	answer := l.findColumn(func(c *column) bool { return c.key == "answer" && c.filled })
	switch {
	case c == nil:
		l.checkUnknownColumns()
		return true
	case c.key == "reference" && answer != nil && answer.role == other && !l.hasColumn("userinput"):
		l.fail(c.line, "either %s or %s could hold the expected answer; %s", quote(answer.name), quote(c.name), l.choiceAdvice(expected, answer.name))
	// Grading a system against its own answers would pass whatever they say.
	case c.key == "answer" && l.findColumn(holdsRetrieved) != nil && l.findColumn(holdsGenerated) == nil:
		l.failUncertainColumn(c, expected, fmt.Sprintf("is the generated answer in a file that has %s", quote(l.findColumn(holdsRetrieved).name)))
	default:
		return true
	}
	return false
}

func holdsRetrieved(c *column) bool {
	return c.key == "contexts" || meaningOf(c.key) == meaning{retrieved, 1}
}

func holdsGenerated(c *column) bool { return meaningOf(c.key).role == generated }

// checkUnknownColumns looks for expected answers under a name that we do not know.
func (l *loader) checkUnknownColumns() {
	var unknown []string
	for _, c := range l.columnOrder {
		if c.role != other || !c.filled || meaningOf(c.key).role != other || c.expectation != noExpectation || isPhrasesKey(c.name) {
			continue
		}
		if isNearMiss(c.key, expected) {
			l.failUncertainColumn(c, expected, "is not a name that ragtest knows")
			return
		}
		unknown = append(unknown, c.name)
	}
	if c := l.findColumn(func(c *column) bool { return c.filled && c.role == other && holdsGenerated(c) }); c != nil {
		l.warn(0, "found no expected answers; %s is taken for a system's own answer, and if it is the expected one, load with golden.Columns{ExpectedAnswer: %[1]s}", quote(c.name))
	} else if len(unknown) > 0 && l.columnFor(evidence) == nil && l.columnExpecting(sources) == nil {
		l.warn(0, "found no expected answers and no evidence; %s went to Meta", quoteAll(unknown))
	}
}

func isNearMiss(key string, r role) bool {
	about := func(suffix string) bool { return strings.HasSuffix(key, suffix) }
	if key == "hasanswer" || key == "noanswer" || slices.ContainsFunc([]string{"id", "ids", "doc", "docs", "type"}, about) {
		return false
	}
	if r == evidence {
		return meaningOf(key).role == other && (withinEdits(key, "evidence", 1) || withinEdits(key, "referencecontexts", 2))
	}
	key = trimNumber(key)
	return strings.HasSuffix(key, "answer") || withinEdits(key, "answer", 1) || key == "expectedresult" ||
		slices.ContainsFunc([]string{"expectedanswer", "expectedoutput", "groundtruth", "referenceanswer"}, func(known string) bool {
			return withinEdits(key, known, 2) || strings.HasPrefix(key, known)
		})
}

func (l *loader) failUncertainColumn(c *column, r role, why string) {
	l.fail(c.line, "%s %s; if it holds the %s, load with golden.Columns{%s: %s}, and if no column does, with {%[4]s: %[6]q}",
		quote(c.name), why, r, r.field(), quote(c.name), None)
}

// withinEdits reports whether so many edits, swaps included, can turn a into b.
func withinEdits(a, b string, edits int) bool {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	if a == "" || b == "" || edits == 0 {
		return len(a)+len(b) <= edits
	}
	swapped := len(a) > 1 && len(b) > 1 && a[0] == b[1] && a[1] == b[0]
	return withinEdits(a[1:], b, edits-1) || withinEdits(a, b[1:], edits-1) || withinEdits(a[1:], b[1:], edits-1) ||
		swapped && withinEdits(a[2:], b[2:], edits-1)
}
