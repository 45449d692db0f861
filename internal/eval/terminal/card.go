package terminal

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/internal/base/metric"
	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/eval/run"
	"github.com/ragtest/ragtest/internal/eval/wording"
	"github.com/ragtest/ragtest/internal/score/sample"
)

// cardWidth is how much of a text one line of a card shows.
const cardWidth = 100

// card is a question's labelled lines.
type card []string

func (c *card) add(label string, texts ...string) {
	for _, text := range texts {
		*c = append(*c, fmt.Sprintf("  %-10s %s", label, text))
		label = "|" // so that no line starts with a user's or a model's text
	}
}

func newCard(q *run.Question) card {
	return card{fmt.Sprintf("[%s] %s", q.Label(), safetext.Clip(q.Pair.Question, cardWidth))}
}

func (c *card) addExpected(q *run.Question) {
	if expected := expectedText(q); expected != "" {
		c.add("expected:", safetext.Clip(expected, cardWidth))
	}
}

// Card shows a question that a gate blames. before holds a baseline's scores, if any.
func Card(q *run.Question, before metric.Scores) []string {
	c := newCard(q)
	for _, turn := range slices.Backward(q.Pair.History) {
		if turn.Role == sample.User {
			c.add("after:", safetext.Clip(turn.Content, cardWidth))
			break
		}
	}
	if q.Err != nil {
		c.add("error:", strings.Split(ErrorText(q.Err), "\n")...)
		return c
	}
	c.add("scores:", Scores(q, before))
	c.addExpected(q)
	c.add("generated:", generatedText(q))
	c.add("retrieved:", retrievedText(q)...)
	c.explain(q)
	if detail := wording.Diagnosis(q.Diagnosis.Stage, q.Diagnosis.Detail, q.Bad(), true); detail != "" {
		c.add("diagnosis:", detail)
	}
	return c
}

// Explanation is the part of a [Card] that shows the answer and what is wrong with it.
func Explanation(q *run.Question) []string {
	var c card
	c.add("generated:", generatedText(q))
	c.explain(q)
	return c
}

func (c *card) explain(q *run.Question) {
	c.add("fault:", q.Faults...)
	if reason := worstVerdict(q).Reasoning; reason != "" {
		c.add("reason:", wrap(reason, cardWidth, 2)...)
	}
}

func generatedText(q *run.Question) string {
	return cmp.Or(safetext.Clip(q.Answer.Text, cardWidth), "(nothing)")
}

func expectedText(q *run.Question) string {
	text := strings.Join(wording.Distinct(append([]string{q.Pair.ExpectedAnswer}, q.Pair.Accept...)), " (or) ")
	if q.Pair.Unanswerable {
		return strings.TrimSpace("(a refusal) " + text)
	}
	return text
}

// Scores lists a question's tracked scores, and how they moved from before.
func Scores(q *run.Question, before metric.Scores) string {
	var parts []string
	for _, m := range metric.Sorted(maps.Collect(q.Scores.All())) {
		text := m.Brief(q.Scores.Of(m))
		was, known := before[m]
		moved := known && m.Brief(was) != text
		if !m.Def().Tracked || m.Def().Quiet && !moved && !worthShowing(q, m) {
			continue
		}
		if moved {
			text = m.Brief(was) + " → " + text
		}
		parts = append(parts, m.Short()+" "+text)
	}
	return cmp.Or(strings.Join(parts, ", "), "(none)")
}

// worthShowing reports whether a quiet metric tells something that the others do not.
func worthShowing(q *run.Question, m metric.Name) bool {
	switch m {
	case metric.HitRate, metric.MRR:
		return false
	case metric.NDCG:
		return run.HasSources(q.Pair)
	case metric.WrongRefusalRate:
		return q.Scores.Of(m) > 0 && q.Bad()
	default:
		return q.Scores.Of(m) != m.Best() || len(q.Verdicts) == 0
	}
}

func retrievedText(q *run.Question) []string {
	contexts := q.Answer.Contexts
	if len(contexts) == 0 {
		return []string{"(nothing)"}
	}
	var lines []string
	for i, c := range contexts[:min(len(contexts), 2)] {
		source := ""
		if c.Doc != "" {
			source = " " + safetext.Clip(c.Doc, 30)
		}
		lines = append(lines, safetext.Clip(fmt.Sprintf("(%d of %d%s) %s", i+1, len(contexts), source, c.Text), cardWidth))
	}
	return lines
}

// worstVerdict is the sample whose reason best explains a failure.
func worstVerdict(q *run.Question) judge.Verdict {
	if len(q.Verdicts) == 0 {
		return judge.Verdict{}
	}
	merit := func(v judge.Verdict) float64 {
		if v.Hallucination {
			return 0
		}
		return v.ContextRelevance + v.AnswerSimilarity + v.Faithfulness
	}
	return slices.MinFunc(q.Verdicts, func(a, b judge.Verdict) int { return cmp.Compare(merit(a), merit(b)) })
}

// SubtestLog is what a question's subtest logs: one line, or everything if it ran alone.
func SubtestLog(q *run.Question, alone bool) string {
	switch {
	case alone:
		return safetext.Block(strings.Join(inFull(q), "\n"))
	case q.Err != nil:
		return "error: " + safetext.Clip(q.Err.Error(), cardWidth)
	default:
		return "scores: " + Scores(q, nil)
	}
}

// inFull is the card with nothing cut short.
func inFull(q *run.Question) []string {
	var lines []string
	add := func(label, text string) {
		if text != "" {
			lines = append(lines, label+": "+safetext.Line(text))
		}
	}
	for _, turn := range q.Pair.History {
		add("earlier, "+safetext.Clip(turn.Role, 20), turn.Content)
	}
	add("question", q.Pair.Question)
	add("expected", expectedText(q))
	add("generated", q.Answer.Text)
	for i, c := range q.Answer.Contexts {
		add(strings.TrimSpace(fmt.Sprintf("retrieved %d %s", i+1, safetext.Line(c.Doc))), c.Text)
	}
	if q.Err != nil {
		add("error", q.Err.Error())
		return lines
	}
	add("scores", Scores(q, nil))
	for _, fault := range q.Faults {
		add("fault", fault)
	}
	for _, v := range q.Verdicts {
		add("reason", v.Reasoning)
	}
	if q.Bad() {
		add("diagnosis", q.Diagnosis.Detail)
	}
	return lines
}

// wrap breaks text at spaces into at most most lines, and clips the last.
func wrap(text string, width, most int) []string {
	var lines []string
	rest := []rune(safetext.Line(text))
	for len(lines) < most-1 && len(rest) > width {
		cut := width
		for cut > width/2 && rest[cut] != ' ' {
			cut--
		}
		lines, rest = append(lines, string(rest[:cut])), rest[cut:]
	}
	return append(lines, safetext.Clip(string(rest), width))
}

// ErrorText keeps an error's own lines, within reason.
func ErrorText(err error) string {
	lines := wording.FirstFew(strings.Split(strings.TrimSpace(err.Error()), "\n"), 8)
	for i, line := range lines {
		lines[i] = safetext.Clip(line, 600)
	}
	return strings.Join(lines, "\n")
}
