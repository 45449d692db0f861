package dataset

import (
	"strings"

	"github.com/ragtest/ragtest/internal/load/syntax"
)

// expected reads the expected answer. A column of "answers" lists alternatives,
// of which the first is taken; ragas's "ground_truths" lists parts of one answer.
func (l *loader) expected(v syntax.Value) (answer string, others syntax.Value, ok bool) {
	if v.Kind == syntax.Null {
		return "", others, true
	}
	c := l.columns[v.Key]
	key := c.key
	if key == "groundtruth" && v.Text == "nan" {
		return "", others, true // what ragas writes when it fails to generate one
	}
	plural := key == "groundtruths" || strings.HasSuffix(key, "answers") || key == "answerstext"
	if plural || c.allLists || key == "groundtruth" && isPythonList(v.Text) {
		if v, ok = l.parseEmbedded(v, expected); !ok {
			return "", others, false
		}
	}
	if plural && v.Kind == syntax.Object && v.Get("text").Kind != syntax.Null {
		v = v.Get("text")
	}
	if !plural && v.Kind == syntax.List && len(v.Items) > 1 {
		l.fail(v.Line, `the expected answer must be one text, but is %s; a column named "answers" may list alternatives, and "ground_truths" parts`, quote(v.String()))
		return "", others, false
	}
	if !plural || v.Kind != syntax.List {
		answer, ok = l.text(v, expected)
		return answer, others, ok
	}
	var texts []string
	seen := map[string]bool{"": true}
	for _, item := range v.Items {
		if item.Get("text").Scalar() {
			item = item.Get("text")
		}
		t, ok := l.text(item, expected)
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
		others.Items = append(others.Items, stringValue("", t, v.Line))
	}
	return texts[0], others, true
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

// checkAnswered refuses a set in which only some pairs have an expected answer:
// its mean similarity would leave the others out unseen.
func (l *loader) checkAnswered(pairs []Pair, unanswered []rowPosition) {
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
	if l.hasColumn("isimpossible") {
		advice = "if it is_impossible, give it the refusal that you expect or remove it"
	}
	for _, at := range unanswered {
		l.entry = at.entry
		l.fail(at.line, "no expected answer, though %d of %d pairs have one; %s", answered, len(pairs), advice)
	}
	l.entry = 0
}
