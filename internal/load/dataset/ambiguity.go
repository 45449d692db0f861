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
		if c.role != other || !c.filled || meaningOf(c.key).role != other {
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
	} else if len(unknown) > 0 && l.columnFor(evidence) == nil {
		l.warn(0, "found no expected answers and no evidence; %s went to Meta", quoteAll(unknown))
	}
}

func isNearMiss(key string, r role) bool {
	about := func(suffix string) bool { return strings.HasSuffix(key, suffix) }
	if key == "hasanswer" || key == "noanswer" || slices.ContainsFunc([]string{"id", "ids", "doc", "docs", "type"}, about) {
		return false
	}
	if r == evidence {
		return meaningOf(key).role == other && (editDistance(key, "evidence") == 1 || editDistance(key, "referencecontexts") <= 2)
	}
	key = trimNumber(key)
	return strings.HasSuffix(key, "answer") || editDistance(key, "answer") == 1 || key == "expectedresult" ||
		slices.ContainsFunc([]string{"expectedanswer", "expectedoutput", "groundtruth", "referenceanswer"}, func(known string) bool {
			return editDistance(key, known) <= 2 || strings.HasPrefix(key, known)
		})
}

func (l *loader) failUncertainColumn(c *column, r role, why string) {
	l.fail(c.line, "%s %s; if it holds the %s, load with golden.Columns{%s: %s}, and if no column does, with {%[4]s: %[6]q}",
		quote(c.name), why, r, r.field(), quote(c.name), None)
}

// editDistance counts the edits, swaps included, that turn a into b.
func editDistance(a, b string) int {
	if d := len(a) - len(b); d > 2 || d < -2 {
		return max(d, -d)
	}
	cost := make([][]int, len(a)+1)
	for i := range cost {
		cost[i] = make([]int, len(b)+1)
		for j := range cost[i] {
			if i == 0 || j == 0 {
				cost[i][j] = i + j
				continue
			}
			c := min(cost[i-1][j], cost[i][j-1], cost[i-1][j-1]) + 1
			if a[i-1] == b[j-1] {
				c = min(c, cost[i-1][j-1])
			}
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				c = min(c, cost[i-2][j-2]+1)
			}
			cost[i][j] = c
		}
	}
	return cost[len(a)][len(b)]
}
