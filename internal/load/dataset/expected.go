package dataset

import (
	"slices"
	"strings"

	"github.com/ragtest/ragtest/internal/load/syntax"
)

// expected reads the expected answer. A list holds alternatives, of which the
// first is taken, but ragas's "ground_truths" lists parts of one answer.
func (l *loader) expected(v syntax.Value) (answer string, others []string, ok bool) {
	if v.Kind == syntax.Null {
		return "", nil, true
	}
	c := l.columns[v.Key]
	key := c.key
	if key == "groundtruth" && v.Text == "nan" {
		return "", nil, true // what ragas writes when it fails to generate one
	}
	plural := key == "groundtruths" || strings.HasSuffix(key, "answers") || key == "answerstext"
	if plural || c.allLists || key == "groundtruth" && isPythonList(v.Text) {
		if v, ok = l.parseEmbedded(v, expected); !ok {
			return "", nil, false
		}
	}
	listsAlternatives := plural || key == "answer" || key == "ideal" // NQ-open, OpenAI's evals
	switch value, aliases := member(v, "value"), member(v, "aliases"); {
	case plural && v.Get("text").Kind != syntax.Null:
		v = v.Get("text")
	case value.Scalar() && aliases.Kind == syntax.List: // TriviaQA
		return l.alternatives(append([]syntax.Value{value}, aliases.Items...))
	}
	switch {
	case v.Kind == syntax.List && key == "groundtruths":
		answer, others, ok = l.alternatives(v.Items)
		return strings.Join(append([]string{answer}, others...), "\n"), nil, ok
	case v.Kind == syntax.List && listsAlternatives && slices.ContainsFunc(v.Items, isSpellings):
		return l.spelledParts(v.Items)
	case v.Kind == syntax.List && (plural || listsAlternatives && len(v.Items) > 1):
		return l.alternatives(v.Items)
	case v.Kind == syntax.List && len(v.Items) > 1:
		l.fail(v.Line, `the expected answer must be one text, but is %s; list other right answers under "accept", or parts of one under "ground_truths"`, quote(v.String()))
		return "", nil, false
	}
	answer, ok = l.text(v, expected)
	return answer, nil, ok
}

// alternatives returns the distinct texts of a list.
func (l *loader) alternatives(items []syntax.Value) (first string, others []string, ok bool) {
	var texts []string
	seen := map[string]bool{"": true}
	for _, item := range items {
		if item.Get("text").Scalar() {
			item = item.Get("text")
		}
		t, ok := l.text(item, expected)
		if !ok {
			return "", nil, false
		}
		if !seen[t] {
			seen[t], texts = true, append(texts, t)
		}
	}
	if len(texts) == 0 {
		return "", nil, true
	}
	return texts[0], texts[1:], true
}

func isSpellings(v syntax.Value) bool { return v.Kind == syntax.List && len(v.Items) > 1 }

// spelledParts reads a list of lists: the parts of one answer, each with its
// spellings. A spelling is a right answer only if there is one part.
func (l *loader) spelledParts(parts []syntax.Value) (answer string, others []string, ok bool) {
	var texts []string
	for _, part := range parts {
		spellings := []syntax.Value{part}
		if part.Kind == syntax.List {
			spellings = part.Items
		}
		if answer, others, ok = l.alternatives(spellings); !ok || len(parts) == 1 {
			return answer, others, ok
		}
		texts = append(texts, answer)
	}
	return strings.Join(distinct(texts, ""), "\n"), nil, true
}

// isPythonList reports whether text looks like the repr of a list of strings.
// Python uses double quotes only around an apostrophe.
func isPythonList(text string) bool {
	return (strings.HasPrefix(text, "['") || strings.HasPrefix(text, `["`) && strings.Contains(text, "'")) &&
		(strings.HasSuffix(text, "']") || strings.HasSuffix(text, `"]`))
}

// markListColumns notes the columns of expected answers in which Python wrote a list
// to every cell. In other columns, brackets are part of the answer.
func (l *loader) markListColumns() {
	for _, c := range l.columnOrder {
		c.allLists = l.fromCells && c.role == expected && c.key != keyOf(assertionKey)
	}
	for _, row := range l.rows {
		for _, v := range row.Items {
			if c := l.columns[v.Key]; c.allLists {
				c.allLists = v.Text == "[]" || isPythonList(v.Text)
			}
		}
	}
}

// sameAnswer reports whether two columns spell one expected answer, as when
// ragas keeps "ground_truths" beside the "ground_truth" that it made of them.
func (l *loader) sameAnswer(a, b syntax.Value) bool {
	first, _, _ := l.expected(a)
	second, _, _ := l.expected(b)
	return first == second
}

// hasNoSpans reports whether a row has Hugging Face's form of SQuAD's answers
// with none in it, and no column that says whether it can be answered.
func (l *loader) hasNoSpans(rec *record) bool {
	v := rec.first(expected)
	if v.Kind == syntax.Null || l.vocab.namedExpectations[unanswerable] != "" ||
		slices.ContainsFunc(rec.values[other], func(m syntax.Value) bool { return l.columns[m.Key].expectation == unanswerable }) {
		return false
	}
	spans, _ := spelledCollection(v) // expected has reported what cannot be read
	return spans.Get("text").Kind == syntax.List && spans.Get("answer_start").Kind == syntax.List ||
		spans.Kind == syntax.List && l.columns[v.Key].key == "answerstext"
}

// checkAnswered refuses a set in which only some of the answerable pairs have an
// expected answer: its mean similarity would leave the others out unseen.
func (l *loader) checkAnswered(rows []pairRow) {
	answered := 0
	for _, row := range rows {
		if row.Expected != "" && !row.Unanswerable {
			answered++
		}
	}
	if answered == 0 || l.dropPartialTruth(rows) {
		return
	}
	for i, row := range rows {
		switch l.entry = row.where.entry; {
		case !row.lacksAnswer || row.Unanswerable:
		case row.noSpans: // SQuAD 2. Where no row has spans, the answers are only withheld.
			rows[i].Unanswerable = true
		default:
			l.fail(row.where.line, "no expected answer, though %d of %d pairs have one; give every pair one, or none, or mark it as unanswerable", answered, len(rows))
		}
	}
	l.entry = 0
}
