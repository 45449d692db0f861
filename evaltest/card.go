package evaltest

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/base/safetext"
)

// cardWidth is how much of a text one line of a card shows.
const cardWidth = 100

// card shows a question in a few lines. before holds a baseline's scores, if any.
func (q *QuestionResult) card(before map[Metric]float64) []string {
	lines := []string{fmt.Sprintf("[%s] %s", q.label(), safetext.Clip(q.Pair.Question, cardWidth))}
	add := func(label string, texts ...string) {
		for _, text := range texts {
			lines = append(lines, fmt.Sprintf("  %-10s %s", label, text))
			label = "|" // so that no line starts with a user's or a model's text
		}
	}
	if q.Err != nil {
		add("error:", strings.Split(errorText(q.Err), "\n")...)
		return lines
	}
	add("scores:", q.scoreText(before))
	if q.Pair.ExpectedAnswer != "" {
		add("expected:", safetext.Clip(q.Pair.ExpectedAnswer, cardWidth))
	}
	add("generated:", cmp.Or(safetext.Clip(q.Answer.Text, cardWidth), "(nothing)"))
	add("retrieved:", q.retrievedText()...)
	if reason := q.worstVerdict().Reasoning; reason != "" {
		add("reason:", wrap(reason, cardWidth, 2)...)
	}
	if q.Diagnosis.Detail != "" && (q.bad() || q.Diagnosis.Stage != EvidenceRetrieved) {
		add("diagnosis:", q.Diagnosis.Detail)
	}
	return lines
}

var shortNames = map[Metric]string{
	ContextRelevance: "relevance", AnswerSimilarity: "similarity", HallucinationRate: "hallucination",
	EvidenceRecall: "recall", EvidencePrecision: "precision", EvidenceIoU: "IoU",
}

func (m Metric) short() string { return cmp.Or(shortNames[m], m.label()) }

func (q *QuestionResult) scoreText(before map[Metric]float64) string {
	scores, set := q.scores(), map[Metric]bool{}
	for m := range scores {
		set[m] = m.ofJudge() || m == EvidenceRecall
	}
	var parts []string
	for _, m := range sortMetrics(set) {
		if !set[m] {
			continue
		}
		text := m.brief(scores[m])
		if was, ok := before[m]; ok && m.brief(was) != text {
			text = m.brief(was) + " → " + text
		}
		parts = append(parts, m.short()+" "+text)
	}
	return cmp.Or(strings.Join(parts, ", "), "(none)")
}

// brief formats one question's score.
func (m Metric) brief(score float64) string {
	switch {
	case m == HallucinationRate && score == 0:
		return "no"
	case m == HallucinationRate && score == 1:
		return "yes"
	default:
		return strconv.FormatFloat(math.Round(score*100)/100, 'f', -1, 64)
	}
}

func (q *QuestionResult) retrievedText() []string {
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
func (q *QuestionResult) worstVerdict() judge.Verdict {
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

// logText is a question's subtest log: one line, or everything if it ran alone.
func (q *QuestionResult) logText(alone bool) string {
	switch {
	case alone:
		return safetext.Block(strings.Join(q.inFull(), "\n"))
	case q.Err != nil:
		return "error: " + safetext.Clip(q.Err.Error(), cardWidth)
	default:
		return "scores: " + q.scoreText(nil)
	}
}

// inFull is the card with nothing cut short.
func (q *QuestionResult) inFull() []string {
	var lines []string
	add := func(label, text string) {
		if text != "" {
			lines = append(lines, label+": "+safetext.Line(text))
		}
	}
	add("question", q.Pair.Question)
	add("expected", q.Pair.ExpectedAnswer)
	add("generated", q.Answer.Text)
	for i, c := range q.Answer.Contexts {
		add(strings.TrimSpace(fmt.Sprintf("retrieved %d %s", i+1, safetext.Line(c.Doc))), c.Text)
	}
	if q.Err != nil {
		add("error", q.Err.Error())
		return lines
	}
	add("scores", q.scoreText(nil))
	for _, v := range q.Verdicts {
		add("reason", v.Reasoning)
	}
	if q.bad() {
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

// errorText keeps an error's own lines, within reason.
func errorText(err error) string {
	lines := firstFew(strings.Split(strings.TrimSpace(err.Error()), "\n"), 8)
	for i, line := range lines {
		lines[i] = safetext.Clip(line, 600)
	}
	return strings.Join(lines, "\n")
}

// sameTrouble reports whether showing b after a would add nothing.
func sameTrouble(a, b error) bool {
	return a != nil && (a.Error() == b.Error() || errors.Is(a, modelcall.ErrMiss) && errors.Is(b, modelcall.ErrMiss))
}
