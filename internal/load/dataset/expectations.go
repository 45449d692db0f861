package dataset

import (
	"fmt"
	"path"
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
	mustContain: {"mustcontain", "mustcontains", "mustinclude", "shouldcontain", "shouldinclude", "requiredphrases"},
	mustNotContain: {
		"mustnotcontain", "mustnotcontains", "mustntcontain", "mustnotinclude", "shouldnotcontain", "shouldnotinclude",
		"forbiddenphrases", "forbiddenwords",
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
		// Meta numbers a name that comes twice, which expectationOf allows for.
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
		if e := l.resembledExpectation(c); e != noExpectation && l.vocab.namedExpectations[e] == "" {
			l.warn(c.line, "%s went only to Meta; if it holds the pairs' %s, load with golden.Columns{%[2]s: %[1]s}, and if no column does, with {%[2]s: %[3]q}",
				quote(c.name), e, None)
		}
	}
}

// resembledExpectation returns the expectation that a column's name comes closest to, if any is close.
func (l *loader) resembledExpectation(c *column) expectation {
	key := trimNumber(c.key)
	switch {
	case expectationOf(c.key) != noExpectation, meaningOf(c.key).role != other:
		return noExpectation
	case key == "source": // mostly where a question came from
		if slices.ContainsFunc(l.rows, func(row syntax.Value) bool { return hasExtension(row.Get(c.name).Text) }) {
			return sources
		}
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

// hasExtension reports whether s ends as the name of a file does.
func hasExtension(s string) bool {
	ext := strings.ToLower(path.Ext(s))
	return len(ext) >= 3 && len(ext) <= 5 && ext[1] >= 'a' && ext[1] <= 'z' && keyOf(ext) == ext[1:]
}

// readExpectations fills in what a row's other columns say of p.
func (l *loader) readExpectations(p *Pair, values []syntax.Value) {
	var stated [expectationCount][]syntax.Value
	for _, v := range values {
		if e := l.columns[v.Key].expectation; e != noExpectation && (!v.Blank() || v.Doubt != nil) && l.usable(v, v) {
			stated[e] = append(stated[e], v)
		}
	}
	for _, v := range stated[accept] {
		p.Accept = append(p.Accept, l.accepted(v, p.Expected)...)
	}
	p.Accept = distinct(p.Accept, p.Expected)
	if len(stated[unanswerable]) > 0 {
		p.Unanswerable = l.unanswerable(stated[unanswerable])
	}
	if p.History == nil {
		p.History, _ = l.history(stated[history], p.Question, p.Expected)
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

// spelledCollection returns the list or object that a text spells in JSON or Python, or else v.
// The error is for a text that starts as one and is none.
func spelledCollection(v syntax.Value) (syntax.Value, error) {
	source := strings.TrimSpace(v.Text)
	if len(source) < 2 || !strings.ContainsAny(source[:1], "[{(") {
		return v, nil
	}
	parsed, err := parseJSONOrPython(source)
	if err == nil {
		return withLine(parsed, v.Line).WithKey(v.Key), nil
	}
	if source[0] != '(' && strings.IndexAny(strings.TrimLeft(source, "[{( \n"), `'"“„‘`) == 0 {
		return v, fmt.Errorf("%s starts as JSON but cannot be read: %s", quote(source), err.Cause)
	}
	return v, nil
}

// isPlaceholder reports whether a text is what people and programs write for "nothing".
func isPlaceholder(text string) bool {
	return slices.Contains([]string{"-", "--", "–", "—", "n/a", "na", "none", "null", "nan"}, strings.ToLower(strings.TrimSpace(text)))
}

// splitTrimmed cuts a text at a separator, and leaves out empty parts.
func splitTrimmed(text, separator string) (parts []string) {
	for part := range strings.SplitSeq(text, separator) {
		if part = strings.TrimSpace(part); part != "" {
			parts = append(parts, part)
		}
	}
	return parts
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
