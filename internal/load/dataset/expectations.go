package dataset

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ragtest/ragtest/internal/load/syntax"
)

// expectation is a field of a pair that is read from a column with no role.
// Any set may use such a name for a column of its own. So the column goes to Meta
// as well, and a value that cannot be read gives a warning, never an error.
type expectation int

const (
	noExpectation expectation = iota
	accept
	unanswerable
	history
	sources
	mustContain
	mustNotContain
	expectationCount
)

// String is the name of the field in golden.Pair and golden.Columns.
func (e expectation) String() string {
	return [...]string{
		accept: "Accept", unanswerable: "Unanswerable", history: "History", sources: "Sources",
		mustContain: "MustContain", mustNotContain: "MustNotContain",
	}[e]
}

// expectationKeys are the names that are read.
var expectationKeys = [expectationCount][]string{
	accept: {
		"accept", "accepts", "alsoaccept", "acceptanswers", "acceptedanswers", "acceptableanswer", "acceptableanswers",
		"alternativeanswer", "alternativeanswers", "alternateanswer", "alternateanswers", "altanswers", "otheranswers",
		"answeraliases", "aliases",
	},
	unanswerable: {
		"unanswerable", "isunanswerable", "notanswerable", "isimpossible", "shouldrefuse", "shoulddecline", "shouldabstain",
		"expectrefusal", "answerable", "isanswerable", "answerability",
	},
	history: {
		"history", "chathistory", "conversationhistory", "messagehistory", "dialoghistory", "dialoguehistory",
		"previousturns", "priorturns", "previousmessages", "conversation", "messages", "turns",
	},
	sources: {
		"sources", "sourceids", "sourcedocids", "expectedsource", "expectedsources", "relevantsources", "relevantdoc",
		"relevantdocs", "relevantdocuments", "relevantids", "relevantdocid", "relevantdocids", "relevantdocumentids",
		"expecteddocids", "expecteddocumentids", "golddocids", "qrels",
	},
	mustContain: {"mustcontain", "mustcontains", "mustinclude", "shouldcontain", "shouldinclude", "requiredphrases", keyOf(requiredPhrasesKey)},
	mustNotContain: {
		"mustnotcontain", "mustnotcontains", "mustntcontain", "mustnotinclude", "shouldnotcontain", "shouldnotinclude",
		"forbiddenphrases", "forbiddenwords", keyOf(forbiddenPhrasesKey),
	},
}

// doubtfulKeys are names that often mean something else, such as the choices of a quiz.
var doubtfulKeys = [expectationCount][]string{
	accept:         {"alternatives", "acceptable", "possibleanswers", "validanswers"},
	unanswerable:   {"impossible", "noanswer", "hasanswer", "outofscope"},
	sources:        {"expecteddocs", "expecteddocuments", "golddocs", "sourcedocs", "docids", "documentids"},
	mustContain:    {"contains", "musthave", "mustmention", "expectedkeywords", "requiredkeywords"},
	mustNotContain: {"notcontains", "mustnothave", "mustnotmention", "forbidden"},
}

// expectationOf returns what a column with that key is read as. A spreadsheet
// holds a list as "Accept 1", "Accept 2".
func expectationOf(key string) expectation {
	for e := accept; e < expectationCount; e++ {
		if slices.Contains(expectationKeys[e], key) || e != unanswerable && e != history && slices.Contains(expectationKeys[e], trimNumber(key)) {
			return e
		}
	}
	return noExpectation
}

// HasSourcesColumn reports whether a pair's Meta holds a column that is read as
// its sources by its name.
func HasSourcesColumn(meta map[string]string) bool {
	for name := range meta {
		if expectationOf(keyOf(name)) == sources {
			return true
		}
	}
	return false
}

// assignExpectations settles which of the columns without a role are read, and
// warns of those that may have been meant to be.
func (l *loader) assignExpectations() {
	for _, c := range l.columnOrder {
		if c.role != other {
			continue
		}
		if c.expectation = l.vocab.expectation(c.name); c.expectation != noExpectation || !c.filled || l.vocab.answers {
			continue
		}
		if e := resembledExpectation(c); e != noExpectation && l.vocab.namedExpectations[e] == "" {
			l.warn(c.line, "%s went only to Meta; if it holds the pairs' %s, load with golden.Columns{%[2]s: %[1]s}, and if no column does, with {%[2]s: %[3]q}",
				quote(c.name), e, None)
			if e != sources && !slices.Contains(doubtfulKeys[e], trimNumber(c.key)) { // misspelt
				l.noteUnread()
			}
		}
	}
}

// resembledExpectation returns the expectation that a column's name comes closest to, if any is close.
func resembledExpectation(c *column) expectation {
	key := trimNumber(c.key)
	switch {
	case expectationOf(c.key) != noExpectation, meaningOf(c.key).role != other:
		return noExpectation
	case key == "source" && !hasExtension(c.sample): // where a question came from
		return noExpectation
	}
	for edits := range 3 {
		for e := accept; e < expectationCount; e++ {
			near := func(known string) bool { return len(known) >= 5*edits && withinEdits(key, known, edits) }
			if slices.Contains(doubtfulKeys[e], key) || !isConversationKey(key+"s") && !strings.HasSuffix(key, "id") && slices.ContainsFunc(expectationKeys[e], near) {
				return e
			}
		}
	}
	return noExpectation
}

// maxExpectationText bounds the memory for the parts of one text.
const maxExpectationText = 1 << 20

// statedExpectations sorts the values of a row's other columns by what they are read as.
func (l *loader) statedExpectations(values []syntax.Value) (stated [expectationCount][]syntax.Value) {
	for _, v := range values {
		switch e := l.columns[v.Key].expectation; {
		case e == noExpectation || v.Blank() && v.Doubt == nil:
		case len(v.Text) > maxExpectationText:
			l.warnUnread(v, "the text is longer than the limit of %d MiB", maxExpectationText>>20)
		case l.usable(v, v):
			stated[e] = append(stated[e], v)
		}
	}
	return stated
}

// readExpectations fills in what a row's other columns say of p.
func (l *loader) readExpectations(p *Pair, values []syntax.Value) {
	stated := l.statedExpectations(values)
	for _, v := range stated[accept] {
		p.Accept = append(p.Accept, l.accepted(v, p.Expected)...)
	}
	p.Accept = distinct(p.Accept, p.Expected)
	p.Unanswerable = l.unanswerable(stated[unanswerable])
	if p.History == nil {
		p.History = l.history(stated[history], p.Question, p.Expected)
	}
	p.Sources = l.sources(stated[sources])
	p.MustContain, p.MustNotContain = l.phrases(stated[mustContain]), l.phrases(stated[mustNotContain])
}

// distinct returns the texts without repeats, blanks or the one to leave out.
func distinct(texts []string, without string) (out []string) {
	seen := map[string]bool{without: true}
	for _, t := range texts {
		if !seen[t] && !isInvisible(strings.TrimSpace(t)) {
			seen[t], out = true, append(out, t)
		}
	}
	return out
}

// maxColumnWarnings keeps a column that holds something else from filling the log.
const maxColumnWarnings = 10

// warnOf warns of a row's value v.
func (l *loader) warnOf(v syntax.Value, format string, args ...any) {
	c := l.columns[v.Key]
	if c.warnings++; c.warnings <= maxColumnWarnings {
		l.warn(v.Line, "%s: %s", quote(c.name), fmt.Sprintf(format, args...))
	}
}

// warnUnread warns that a row's value v, or a part of it, is left out of its field.
func (l *loader) warnUnread(v syntax.Value, format string, args ...any) {
	l.warnOf(v, "not read as %s: %s", l.columns[v.Key].expectation, fmt.Sprintf(format, args...))
	l.noteUnread()
}

// noteUnread keeps the last warning for the gates, which must not pass as if all was checked.
func (l *loader) noteUnread() {
	if l.unread == "" && len(l.warnings) > 0 {
		l.unread = l.warnings[len(l.warnings)-1]
	}
}

func (l *loader) countUnlistedWarnings() {
	for _, c := range l.columnOrder {
		if more := c.warnings - maxColumnWarnings; more > 0 {
			l.warn(0, "%s: %d more warnings; if the column holds something else, load with golden.Columns{%s: %q}", quote(c.name), more, c.expectation, None)
		}
	}
}

// usable warns of a doubt about a part of the row's value v, and reports whether the part may be used.
func (l *loader) usable(v, part syntax.Value) bool {
	switch {
	case part.Doubt == nil:
	case part.Doubt.Fatal:
		l.warnUnread(v, "%s", part.Doubt.Why)
		return false
	case slices.Contains([]expectation{accept, mustContain, mustNotContain}, l.columns[v.Key].expectation):
		l.warnOf(v, "%s", part.Doubt.Why)
	}
	return true
}

// listedTexts returns the texts in a list, and warns of its other items. v is the row's value.
func (l *loader) listedTexts(v syntax.Value, items []syntax.Value) (texts []string) {
	for _, item := range items {
		switch {
		case !l.usable(v, item):
		case item.Scalar():
			texts = append(texts, item.Text)
		case item.Kind == syntax.Null:
			l.warnUnread(v, "an item is null; if it is text, put it in quotes")
		default:
			l.warnUnread(v, "%s is not a text; if it is one, put it in quotes", quote(item.String()))
		}
	}
	return texts
}
