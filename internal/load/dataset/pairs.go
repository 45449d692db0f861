package dataset

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ragtest/ragtest/internal/load/syntax"
)

// Names are the user's own names for columns. Empty ones are recognised.
type Names struct {
	ID, Question, Expected, Evidence, Doc, Tags string
	Sheet                                       string

	Accept, Unanswerable, History, Sources, MustContain, MustNotContain string
}

// Pair is a row of a golden set.
type Pair struct {
	Line                   int
	ID, Question, Expected string
	Evidence               []QuotedText
	Tags                   []string
	Meta                   map[string]string

	Accept                      []string
	Unanswerable                bool
	History                     []Turn
	Sources                     map[string]int
	MustContain, MustNotContain []string

	Unread         string // the first warning of an expectation that was left out, anywhere in the file
	EarlierReading string // how the first release read the file's expected answers, if that differs
}

// Pairs reads a golden set.
func Pairs(path string, n Names) (pairs []Pair, warnings []string, err error) {
	named := [roleCount]string{id: n.ID, question: n.Question, expected: n.Expected, evidence: n.Evidence, doc: n.Doc, tags: n.Tags}
	l := newLoader(path, vocabulary{named: named, namedExpectations: [...]string{
		accept: n.Accept, unanswerable: n.Unanswerable, history: n.History, sources: n.Sources,
		mustContain: n.MustContain, mustNotContain: n.MustNotContain,
	}})
	l.wantedPart = n.Sheet
	l.load()
	return l.pairs()
}

func (l *loader) pairs() ([]Pair, []string, error) {
	if !l.assignRoles() || !l.checkGoldenColumns() {
		return nil, nil, l.err()
	}
	l.markListColumns()
	l.markReviewColumns()
	rows := make([]pairRow, 0, len(l.rows))
	testNames := l.testNames()
	for rec := range l.records() {
		row := l.pair(rec)
		if row.ID == "" && testNames[row.Meta["name"]] == 1 {
			row.ID = row.Meta["name"]
		}
		row.derivedID = row.ID == ""
		rows = append(rows, row)
	}
	FillIDs(rows, func(r *pairRow) (*string, string, []Turn) { return &r.ID, r.Question, r.History })
	l.checkIDs(rows)
	l.checkAnswered(rows)
	l.countUnlistedWarnings()
	if err := l.err(); err != nil {
		if l.earlierReading != "" && slices.ContainsFunc(rows, func(r pairRow) bool { return r.lacksAnswer && !r.Unanswerable }) {
			err = fmt.Errorf("%w\n%s", err, l.earlierReading)
		}
		return nil, nil, err
	}
	pairs := make([]Pair, len(rows))
	for i, row := range rows {
		pairs[i] = row.Pair
		pairs[i].Unread, pairs[i].EarlierReading = l.unread, l.earlierReading
	}
	return pairs, l.warnings, nil
}

// pairRow is a pair with what the checks of the whole set need.
type pairRow struct {
	Pair
	where       rowPosition
	derivedID   bool
	lacksAnswer bool // and has no other problem that explains it
	noSpans     bool // it has SQuAD's answers, with none in them, and no flag to say why
}

func (l *loader) checkIDs(rows []pairRow) {
	seen := make(map[string]rowPosition, len(rows))
	for _, row := range rows {
		l.entry = row.where.entry
		switch first, again := seen[row.ID]; {
		case row.derivedID && row.Question == "":
		case again && row.derivedID:
			l.fail(row.where.line, "duplicate question %s, first on %s; remove one, or give each an ID", quote(row.Question), l.position(first))
		case again:
			l.fail(row.where.line, "duplicate ID %s, first on %s", quote(row.ID), l.position(first))
		default:
			seen[row.ID] = row.where
		}
	}
	l.entry = 0
}

// question reads a question, and the turns before it if it ends a conversation.
func (l *loader) question(v syntax.Value) (asked string, before []Turn, ok bool) {
	if asked, before, ok = l.conversationQuestion(v); !ok {
		asked, ok = l.text(v, question)
	}
	return asked, before, ok
}

func (l *loader) pair(rec *record) pairRow {
	p := Pair{Line: int(rec.line)}
	p.ID, _ = l.text(rec.first(id), id)
	var ok bool
	if p.Question, p.History, ok = l.question(rec.first(question)); ok && isInvisible(p.Question) {
		p.Question = ""
		l.fail(rec.line, "the question is empty")
	}
	var others []string
	p.Expected, others, ok = l.expected(rec.first(expected))
	p.Evidence = l.quotedTexts(rec.values[evidence], evidence)
	if name, _ := l.text(rec.first(doc), doc); name != "" {
		for i, e := range p.Evidence {
			if e.Doc == "" {
				p.Evidence[i].Doc = name
			}
		}
	}
	p.Tags = l.tags(rec.values[tags])
	p.Meta = l.meta(rec.values[other])
	if len(others) > 0 {
		if p.Meta == nil {
			p.Meta = map[string]string{}
		}
		p.Meta["other_answers"] = listValue("", others, rec.line).String()
	}
	if l.vocab.namedExpectations[accept] != None {
		p.Accept = withoutWrongChoices(slices.Concat(others, rec.otherAnswers), rec.first(expected))
	}
	l.readExpectations(&p, rec.values[other])
	return pairRow{
		Pair: p, where: rowPosition{rec.line, l.entry},
		lacksAnswer: ok && p.Expected == "" && p.Question != "",
		noSpans:     p.Expected == "" && l.hasNoSpans(rec),
	}
}

func isInvisible(s string) bool { return strings.Trim(s, " \u200b\u200c\u200d\u2060\ufeff") == "" }

// testNames counts the names of go-eval's and deepeval's cases, which serve
// as IDs where they are unique.
func (l *loader) testNames() map[string]int {
	if l.columns["name"] == nil || !l.hasColumn("input") || l.vocab.named[id] != "" {
		return nil
	}
	counts := map[string]int{}
	for _, row := range l.rows {
		if name := strings.TrimSpace(row.Get("name").Text); name != "" {
			counts[name]++
		}
	}
	return counts
}
