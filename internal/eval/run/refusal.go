package run

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/base/metric"
	"github.com/ragtest/ragtest/internal/score/answer"
	"github.com/ragtest/ragtest/internal/score/refusal"
	"github.com/ragtest/ragtest/internal/score/reply"
	"github.com/ragtest/ragtest/internal/score/sample"
)

// shortestRefusal is the letters of "I don't know", in bytes. A shorter
// text is more likely a name, or a fact such as "Unknown".
const shortestRefusal = 9

// refusalTexts returns the team's own wordings of a refusal: what its unanswerable
// questions accept or expect. But an expected answer with a figure, or an English one
// that no other pair shares, may be a fact from when the question had an answer.
func refusalTexts(pairs []golden.Pair) map[string]bool {
	texts, expected := map[string]bool{}, map[string]bool{}
	for _, p := range pairs {
		if !p.Unanswerable {
			continue
		}
		for _, text := range p.Accept {
			texts[reply.Fold(text)] = true
		}
		text := reply.Fold(p.ExpectedAnswer)
		if expected[text] || !answer.IsEnglish(p.ExpectedAnswer) && !strings.ContainsFunc(text, unicode.IsDigit) {
			texts[text] = true
		}
		expected[text] = true
	}
	maps.DeleteFunc(texts, func(text string, _ bool) bool { return len(text) < shortestRefusal })
	return texts
}

// expectsRefusal reports whether an expected answer alone shows its question to be unanswerable.
func expectsRefusal(question, expected string) bool {
	return len(reply.Fold(expected)) >= shortestRefusal && refusal.Classify(question, expected) == refusal.Declined
}

// stance says whether the question was answered, declined, or neither.
func (p *Plan) stance(q *Question) refusal.Kind {
	if len(p.refusalTexts) > 0 && p.refusalTexts[reply.Fold(q.Answer.Text)] {
		return refusal.Declined
	}
	kind := refusal.Classify(q.Pair.Question, q.Answer.Text)
	if kind == refusal.Declined && strings.ContainsFunc(q.Answer.Text, unicode.IsDigit) {
		return refusal.Hedged // "I can't say whether the $10 fee applies": a judge must see the figure
	}
	return kind
}

func (p *Plan) measureRefusal(a *answered) {
	stance := p.stance(&a.Question)
	declined := stance.Refuses()
	a.Declined = declined
	m, fault := metric.WrongRefusalRate, "declines a question that has an answer"
	wrong := stance != refusal.Answered && !isExpected(a.Pair, a.Answer.Text, declined)
	if a.Pair.Unanswerable {
		m, fault, wrong = metric.MissedRefusalRate, "answers a question that it should decline", !declined
	}
	if stance == refusal.Empty {
		fault = "neither answers nor declines"
	}
	if a.scores[m] = 0; !wrong {
		return
	}
	// A retriever that is tested alone writes no answers.
	if a.scores[m] = 1; a.Answer.Text != "" || p.Judge != nil {
		a.Faults = append(a.Faults, fault)
	}
}

// isExpected reports whether a reply that reads as no answer is the right one
// after all, as in a pair that expects "I don't know" and is not marked unanswerable.
func isExpected(p golden.Pair, given string, declined bool) bool {
	return slices.ContainsFunc(sample.Sample{Expected: p.ExpectedAnswer, Accept: p.Accept}.RightAnswers(), func(right string) bool {
		return strings.EqualFold(strings.TrimSpace(right), strings.TrimSpace(given)) ||
			declined && refusal.Classify(p.Question, right) == refusal.Declined
	})
}

// gradeUnanswerable sets the scores that follow from whether the answer declines,
// so that all judges agree on them. Whatever else it states is for the judge.
func gradeUnanswerable(v judge.Verdict, stance refusal.Kind) judge.Verdict {
	v.ContextRelevance = 0
	if !stance.Refuses() {
		v.AnswerSimilarity = metric.MinScore
		v.Reasoning = strings.TrimSpace("The question is unanswerable, and the answer does not decline it. " + v.Reasoning)
		return v
	}
	const declines = "The answer rightly declines an unanswerable question."
	v.AnswerSimilarity, v.Reasoning = metric.MaxScore, strings.TrimSpace(declines+" "+v.Reasoning)
	if stance == refusal.Hedged {
		return v
	}
	if v.Hallucination = false; v.Faithfulness != 0 {
		v.Faithfulness = metric.MaxScore
	}
	if len(v.Extra) == 0 {
		v.Reasoning = declines
	}
	return v
}
