package dataset

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/ragtest/ragtest/internal/load/syntax"
)

// Names are the user's own names for columns. Empty ones are recognised.
type Names struct {
	ID, Question, Expected, Evidence, Doc, Tags string
	Sheet                                       string
}

// Pair is a row of a golden set.
type Pair struct {
	Line                   int
	ID, Question, Expected string
	Evidence               []QuotedText
	Tags                   []string
	Meta                   map[string]string
}

// Pairs reads a golden set.
func Pairs(path string, n Names) (pairs []Pair, warnings []string, err error) {
	named := [roleCount]string{id: n.ID, question: n.Question, expected: n.Expected, evidence: n.Evidence, doc: n.Doc, tags: n.Tags}
	l := newLoader(path, vocabulary{named: named})
	l.wantedPart = n.Sheet
	l.load()
	return l.pairs()
}

func (l *loader) pairs() ([]Pair, []string, error) {
	if !l.assignRoles() || !l.checkGoldenColumns() {
		return nil, nil, l.err()
	}
	l.markListColumns()
	pairs := make([]Pair, 0, len(l.rows))
	seen := make(map[string]rowPosition, len(l.rows))
	testNames := l.testNames()
	var unanswered []rowPosition
	for rec := range l.records() {
		p, lacksAnswer := l.pair(rec)
		here := rowPosition{rec.line, l.entry}
		if lacksAnswer {
			unanswered = append(unanswered, here)
		}
		if p.ID == "" && testNames[p.Meta["name"]] == 1 {
			p.ID = p.Meta["name"]
		}
		derived := p.ID == ""
		if derived {
			p.ID = DeriveID(p.Question)
		}
		switch first, again := seen[p.ID]; {
		case derived && p.Question == "":
		case again && derived:
			l.fail(rec.line, "duplicate question %s, first on %s; remove one, or give each an ID", quote(p.Question), l.position(first))
		case again:
			l.fail(rec.line, "duplicate ID %s, first on %s", quote(p.ID), l.position(first))
		default:
			seen[p.ID] = here
		}
		pairs = append(pairs, p)
	}
	l.checkAnswered(pairs, unanswered)
	if err := l.err(); err != nil {
		return nil, nil, err
	}
	return pairs, l.warnings, nil
}

func (l *loader) pair(rec *record) (p Pair, lacksAnswer bool) {
	p.Line = int(rec.line)
	p.ID, _ = l.text(rec.first(id), id)
	var ok bool
	if p.Question, ok = l.text(rec.first(question), question); ok && isInvisible(p.Question) {
		p.Question = ""
		l.fail(rec.line, "the question is empty")
	}
	var others syntax.Value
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
	if !others.Blank() {
		if p.Meta == nil {
			p.Meta = map[string]string{}
		}
		p.Meta["other_answers"] = others.String()
	}
	return p, ok && p.Expected == "" && p.Question != ""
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

// DeriveID returns the ID of a question that has none: its first words and a
// hash. Baselines are keyed by it, so it must never change.
func DeriveID(question string) string {
	question = normalizeQuestion(question)
	sum := sha256.Sum256([]byte(question))
	plain := strings.Map(func(r rune) rune {
		switch {
		case r == '\'' || unicode.IsMark(r):
			return -1
		case r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r):
			return ' '
		}
		return unicode.ToLower(r)
	}, norm.NFD.String(question))
	const limit = 32
	var slug []byte
	for word := range strings.FieldsSeq(plain) {
		if len(slug)+len(word) > limit {
			break
		}
		slug = append(append(slug, word...), '-')
	}
	if slug == nil {
		slug = []byte("q-")
	}
	return string(hex.AppendEncode(slug, sum[:6]))
}

// normalizeQuestion undoes what passing through another program does to a question.
func normalizeQuestion(question string) string {
	return strings.Map(func(r rune) rune {
		switch r {
		case '‘', '’':
			return '\''
		case '“', '”':
			return '"'
		case '–', '—':
			return '-'
		}
		return r
	}, strings.Join(strings.Fields(norm.NFC.String(question)), " "))
}
