package dataset

import (
	"slices"
	"strings"

	"github.com/ragtest/ragtest/internal/load/syntax"
	"github.com/ragtest/ragtest/internal/load/textfile"
)

// accepted reads other right answers from a column of their own.
func (l *loader) accepted(v syntax.Value, expectedAnswer string) []string {
	list, err := typedCollection(v)
	switch text := strings.TrimSpace(v.Text); {
	case err != nil:
		l.warnUnread(v, "%v", err)
	case list.Kind == syntax.Object:
		l.warnUnread(v, "%s is not a text or a list of texts", quote(list.String()))
	case list.Kind == syntax.List:
		answers := l.listedTexts(v, list.Items)
		for i, answer := range answers {
			answers[i] = textfile.Newlines(strings.TrimSpace(answer))
		}
		return answers
	case isReviewMark(text) || isPlaceholder(text) || l.columns[v.Key].mostlyMarks:
		l.warnUnread(v, "%s looks like a reviewer's mark; if it is an answer, write it as a list: [%[1]s]", quote(text))
	default:
		return l.splitAnswers(v, textfile.Newlines(text), expectedAnswer)
	}
	return nil
}

// withoutWrongChoices drops the answers that a quiz lists as {text: …, correct: false}.
func withoutWrongChoices(answers []string, list syntax.Value) []string {
	if len(answers) == 0 {
		return nil
	}
	list, _ = spelledCollection(list) // it gave the answers, so it can be read
	wrong := map[string]bool{}
	for _, choice := range list.Items {
		if correct, ok := parseFlag(member(choice, "correct", "iscorrect").Text); ok && !correct {
			wrong[textfile.Newlines(strings.TrimSpace(choice.Get("text").Text))] = true
		}
	}
	return slices.DeleteFunc(answers, func(answer string) bool { return wrong[answer] })
}

// maxShortAnswerWords tells names and dates, which people list on one line, from clauses.
const maxShortAnswerWords = 4

// splitAnswers cuts a cell into answers. A wrong cut would let half an answer pass,
// so it is not cut at a mark that the expected answer has too.
func (l *loader) splitAnswers(v syntax.Value, text, expectedAnswer string) []string {
	for _, separator := range []string{"\n", "|", ";", ", "} {
		parts := splitTrimmed(text, separator)
		if len(parts) < 2 {
			continue
		}
		short := !slices.ContainsFunc(parts, func(part string) bool { return len(strings.Fields(part)) > maxShortAnswerWords })
		switch inExpected := strings.Contains(expectedAnswer, separator); {
		case separator == ", " && (inExpected || !short || strings.ContainsAny(text, "0123456789")):
			continue // a sentence, or a date
		case l.fromCells && !inExpected && (separator == "\n" || separator == "|" || separator == ";" && short):
			return parts
		}
		l.warnOf(v, `%s is read as one answer; to be clear, write a list: ["one", "another"]`, quote(text))
		break
	}
	return []string{text}
}

func isReviewMark(text string) bool {
	_, isFlag := parseFlag(text)
	return isFlag || slices.Contains([]string{"ok", "accept", "accepted", "approved", "reject", "rejected", "pending", "maybe", "todo", "tbd"}, keyOf(text))
}

// markReviewColumns notes the "accept" columns in which reviewers ticked off rows.
// Their remarks are no answers either.
func (l *loader) markReviewColumns() {
	lead := map[*column]int{} // of marks over other values
	for _, row := range l.rows {
		for _, v := range row.Items {
			if c := l.columns[v.Key]; c.expectation == accept && !v.Blank() {
				if isReviewMark(v.Text) {
					lead[c]++
				} else {
					lead[c]--
				}
			}
		}
	}
	for c, n := range lead {
		c.mostlyMarks = n > 0
	}
}
