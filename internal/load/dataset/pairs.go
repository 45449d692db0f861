package dataset

import (
	"strings"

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
	Evidence               []Passage
	Tags                   []string
	Meta                   map[string]string
}

// Pairs reads a golden set.
func Pairs(path string, names Names) (pairs []Pair, warnings []string, err error) {
	s := goldenSet(path, names)
	s.load()
	return s.pairs()
}

func goldenSet(path string, n Names) *set {
	named := [roles]string{id: n.ID, question: n.Question, expected: n.Expected, evidence: n.Evidence, doc: n.Doc, tags: n.Tags}
	return &set{path: path, part: n.Sheet, vocab: vocabulary{named: named}}
}

// place is where a row was, for messages about a later one.
type place struct {
	line  int32
	entry int
}

func (s *set) pairs() ([]Pair, []string, error) {
	if !s.assign() || !s.checkGoldenColumns() {
		return nil, nil, s.err()
	}
	s.markLists()
	pairs := make([]Pair, 0, len(s.rows))
	seen := make(map[string]place, len(s.rows))
	testNames := s.testNames()
	var unanswered []place
	for rec := range s.records() {
		p, lacksAnswer := s.pair(rec)
		here := place{rec.line, s.entry}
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
			s.fail(rec.line, "duplicate question %s, first on %s; remove one, or give each an ID", quote(p.Question), s.position(first.line, first.entry))
		case again:
			s.fail(rec.line, "duplicate ID %s, first on %s", quote(p.ID), s.position(first.line, first.entry))
		default:
			seen[p.ID] = here
		}
		pairs = append(pairs, p)
	}
	s.checkAnswered(pairs, unanswered)
	if err := s.err(); err != nil {
		return nil, nil, err
	}
	return pairs, s.warnings, nil
}

func (s *set) pair(rec *record) (p Pair, lacksAnswer bool) {
	p.Line = int(rec.line)
	p.ID, _ = s.text(rec.first(id), id)
	var ok bool
	if p.Question, ok = s.text(rec.first(question), question); ok && invisible(p.Question) {
		p.Question = ""
		s.fail(rec.line, "the question is empty")
	}
	var others syntax.Value
	p.Expected, others, ok = s.expected(rec.first(expected))
	p.Evidence = s.passages(rec.values[evidence], evidence)
	if name, _ := s.text(rec.first(doc), doc); name != "" {
		for i, e := range p.Evidence {
			if e.Doc == "" {
				p.Evidence[i].Doc = name
			}
		}
	}
	p.Tags = s.tags(rec.values[tags])
	p.Meta = s.meta(rec.values[other])
	if !others.Blank() {
		if p.Meta == nil {
			p.Meta = map[string]string{}
		}
		p.Meta["other_answers"] = others.String()
	}
	return p, ok && p.Expected == "" && p.Question != ""
}

func invisible(s string) bool { return strings.Trim(s, " \u200b\u200c\u200d\u2060\ufeff") == "" }

// expected reads the expected answer. A column of "answers" lists alternatives,
// of which the first is taken; ragas's "ground_truths" lists parts of one answer.
func (s *set) expected(v syntax.Value) (answer string, others syntax.Value, ok bool) {
	if v.Kind == syntax.Null {
		return "", others, true
	}
	c := s.columns[v.Key]
	key := c.key
	if key == "groundtruth" && v.Text == "nan" {
		return "", others, true // what ragas writes when it fails to generate one
	}
	plural := key == "groundtruths" || strings.HasSuffix(key, "answers") || key == "answerstext"
	if plural || c.lists || key == "groundtruth" && isPythonList(v.Text) {
		if v, ok = s.embedded(v, expected); !ok {
			return "", others, false
		}
	}
	if plural && v.Kind == syntax.Object && v.Get("text").Kind != syntax.Null {
		v = v.Get("text")
	}
	if !plural && v.Kind == syntax.List && len(v.Items) > 1 {
		s.fail(v.Line, `the expected answer must be one text, but is %s; a column named "answers" may list alternatives, and "ground_truths" parts`, quote(v.String()))
		return "", others, false
	}
	if !plural || v.Kind != syntax.List {
		answer, ok = s.text(v, expected)
		return answer, others, ok
	}
	var texts []string
	seen := map[string]bool{"": true}
	for _, item := range v.Items {
		if item.Get("text").Scalar() {
			item = item.Get("text")
		}
		t, ok := s.text(item, expected)
		if !ok {
			return "", others, false
		}
		if !seen[t] {
			seen[t], texts = true, append(texts, t)
		}
	}
	if key == "groundtruths" || len(texts) < 2 {
		return strings.Join(texts, "\n"), others, true
	}
	others.Kind = syntax.List
	for _, t := range texts[1:] {
		others.Items = append(others.Items, text("", t, v.Line))
	}
	return texts[0], others, true
}

// isPythonList reports whether text looks like the repr of a list of strings.
// Python uses double quotes only around an apostrophe.
func isPythonList(text string) bool {
	return (strings.HasPrefix(text, "['") || strings.HasPrefix(text, `["`) && strings.Contains(text, "'")) &&
		(strings.HasSuffix(text, "']") || strings.HasSuffix(text, `"]`))
}

// markLists notes the columns of expected answers in which Python wrote a list
// to every cell. In other columns, brackets are part of the answer.
func (s *set) markLists() {
	for _, c := range s.order {
		c.lists = s.table && c.role == expected && c.key != keyOf(assertionKey)
	}
	for _, row := range s.rows {
		for _, v := range row.Items {
			if c := s.columns[v.Key]; c.lists {
				c.lists = v.Text == "[]" || isPythonList(v.Text)
			}
		}
	}
}

// sameAnswer reports whether two columns spell one expected answer, as when
// ragas keeps "ground_truths" beside the "ground_truth" that it made of them.
func (s *set) sameAnswer(a, b syntax.Value) bool {
	first, _, _ := s.expected(a)
	second, _, _ := s.expected(b)
	return first == second
}

// checkAnswered refuses a set in which only some pairs have an expected answer:
// its mean similarity would leave the others out unseen.
func (s *set) checkAnswered(pairs []Pair, unanswered []place) {
	answered := 0
	for _, p := range pairs {
		if p.Expected != "" {
			answered++
		}
	}
	if answered == 0 {
		return
	}
	advice := "give every pair one, or none"
	if s.has("isimpossible") {
		advice = "if it is_impossible, give it the refusal that you expect or remove it"
	}
	for _, at := range unanswered {
		s.entry = at.entry
		s.fail(at.line, "no expected answer, though %d of %d pairs have one; %s", answered, len(pairs), advice)
	}
	s.entry = 0
}

// testNames counts the names of go-eval's and deepeval's cases, which serve
// as IDs where they are unique.
func (s *set) testNames() map[string]int {
	if s.columns["name"] == nil || !s.has("input") || s.vocab.named[id] != "" {
		return nil
	}
	counts := map[string]int{}
	for _, row := range s.rows {
		if name := strings.TrimSpace(row.Get("name").Text); name != "" {
			counts[name]++
		}
	}
	return counts
}
