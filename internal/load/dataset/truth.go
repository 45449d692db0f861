package dataset

import (
	"fmt"
	"slices"
	"strings"
)

// The first release left a "truth" column in Meta. So it stays there as well, and
// is read only where the file would otherwise have no answers and nothing is refused for it.

func isTruthColumn(c *column) bool { return c.key == "truth" && c.role == other && c.filled }

// assignTruth makes a "truth" column the expected answer, if it holds answers and no other column may.
func (l *loader) assignTruth() {
	c := l.findColumn(isTruthColumn)
	if c == nil || l.vocab.named[expected] != "" || l.vocab.namedExpectation(c.name, c.key) != noExpectation {
		return
	}
	misspelt := func(c *column) bool {
		return c.role == other && c.filled && meaningOf(c.key).role == other && l.vocab.expectation(c.name) == noExpectation && isNearMiss(c.key, expected)
	}
	switch answer := l.columnFor(expected); {
	case !l.holdsAnswers(c), answer == nil && l.findColumn(misspelt) != nil:
	case answer == nil:
		c.role, c.alsoMeta = expected, true
		l.noteEarlierReading("left "+quote(c.name)+" unread", None)
	case answer.key == "answer":
		l.warn(c.line, "%s is read as the expected answer, and %s went only to Meta; %s", quote(answer.name), quote(c.name), l.choiceAdvice(expected, c.name))
	}
}

// holdsAnswers reports whether a column holds texts, and not labels such as true and false.
func (l *loader) holdsAnswers(c *column) bool {
	var filled, flags, booleans int
	for v := range l.valuesOf(c) {
		if !v.Scalar() || v.Doubt != nil && v.Doubt.Fatal {
			return false
		}
		filled++
		if _, ok := parseFlag(v.Text); ok {
			flags++
		}
		if slices.Contains([]string{"true", "false"}, strings.ToLower(strings.TrimSpace(v.Text))) {
			booleans++
		}
	}
	return flags < filled && 2*booleans <= filled
}

// dropPartialTruth leaves a "truth" column unread that only some answerable pairs
// fill in, and reports whether it did.
func (l *loader) dropPartialTruth(rows []pairRow) bool {
	c := l.columnFor(expected)
	i := slices.IndexFunc(rows, func(row pairRow) bool { return row.lacksAnswer && !row.Unanswerable })
	if c == nil || !c.alsoMeta || i < 0 {
		return false
	}
	for i := range rows {
		rows[i].Expected = ""
	}
	l.earlierReading = ""
	l.warn(rows[i].where.line, "%s is empty here, so the column went only to Meta; fill it in, or load with golden.Columns{ExpectedAnswer: %q}", quote(c.name), None)
	return true
}

// noteEarlierReading keeps how to get the expected answers that the first release
// read from this file, on which its baselines and recordings hang.
func (l *loader) noteEarlierReading(what, name string) {
	l.earlierReading = fmt.Sprintf("The first release of ragtest %s. To read the file as it did, load with golden.Columns{ExpectedAnswer: %q}.", what, name)
}
