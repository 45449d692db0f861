package offline

import (
	"slices"
	"strings"

	"github.com/ragtest/ragtest/internal/score/linear"
	"github.com/ragtest/ragtest/internal/score/offline/words"
)

const (
	relevanceFeatures = 5
	windowWords       = 12 // about one clause
	maxHeadingWords   = 15
)

// Relevance is the evidence on whether the contexts answer the question.
type Relevance struct {
	Features      [relevanceFeatures]float64 // of the passage that covers the question best
	DecidedByRule bool                       // whatever the weights

	score                         float64 // if a rule decides
	questionShare                 float64 // the share of the question in that passage
	hasQuestion, hasExpected      bool
	expectedShare                 float64 // the share of the expected answer that the contexts hold
	missingExpected, missingAsked string
}

// examineQuestion finds what is the same for every right answer.
func examineQuestion(question *words.Text, m Meaning, source *words.Text) Relevance {
	r := Relevance{hasQuestion: len(question.Words) > 0}
	switch {
	case !r.hasQuestion || len(source.Words) == 0:
	case m.Topic == "":
		r.examineBestPassage(newCoverage(question, source), answerType(question))
	default:
		parts, whole := words.Read(source.Language, m.Own, m.Topic, m.Named), words.Read(source.Language, m.Question)
		defer release(parts, whole)
		r.examineBestPassage(newFollowUpCoverage(parts, source, m.Own != m.Question), answerType(whole))
	}
	return r
}

// withExpected completes the result of [examineQuestion] for one right answer.
func (r Relevance) withExpected(question, want, source *words.Text, wantsRefusal bool) Relevance {
	switch {
	case question.Raw == "" && want.Raw == "":
		return Relevance{DecidedByRule: true}
	case len(source.Words) == 0 || !r.hasQuestion && len(want.Words) == 0:
		return Relevance{DecidedByRule: true, score: 1}
	}
	if r.hasExpected = !r.hasQuestion || want.Weight(want.All()) > 0 && !isBareYesNo(want) && !wantsRefusal; r.hasExpected {
		var missing []bool
		if r.expectedShare, missing = expectedInContexts(want, question, source); r.expectedShare < 1 {
			r.missingExpected = quoteMarked(want, want.All(), missing)
		}
	}
	return r
}

// expectedInContexts returns the share of the expected answer that the contexts have. Words
// outside the best passage count for less, since they may be there by chance.
func expectedInContexts(want, question, source *words.Text) (float64, []bool) {
	weights := expectedWeights(want, question)
	inPassage, missing := source.SupportByPassage(want, weights)
	total, anywhere := 0, 0
	for i, weight := range weights {
		total += weight
		if !missing[i] {
			anywhere += weight
		}
	}
	return share(slices.Max(inPassage)+anywhere, 2*total), missing
}

// examineBestPassage finds the passage that covers most of the question, and describes it.
func (r *Relevance) examineBestPassage(c coverage, asks words.Role) {
	question, source := c.question, c.source
	var passage words.Range
	r.questionShare = -1
	for _, p := range source.Passages {
		if n := c.share(c.in(p)); n > r.questionShare && !p.Empty() {
			passage, r.questionShare = p, n
		}
	}
	present := c.in(passage)
	missing := make([]bool, len(question.Words))
	for bit, i := range c.terms {
		missing[i] = present>>bit&1 == 0 && !c.isNamed(i)
	}
	r.missingAsked = quoteMarked(question, question.All(), missing)
	body, bestSentence := withoutHeading(source, passage), 0.0
	for from := body.From; from < body.To; from = source.SentenceOf(from).To {
		if s := source.SentenceOf(from); c.share(c.in(s)) > bestSentence && !lacksAnswerType(question, asks, source, s) {
			bestSentence = c.share(c.in(s))
		}
	}
	r.Features = [...]float64{c.share(c.in(body)), bestSentence, c.adjacentPairs(passage), c.bestWindow(body, windowWords), r.questionShare}
}

// withoutHeading drops a passage's title, which shows its topic but answers nothing.
func withoutHeading(source *words.Text, passage words.Range) words.Range {
	first := source.SentenceOf(passage.From)
	if first.To == passage.To || first.To-first.From > maxHeadingWords {
		return passage
	}
	between := source.Raw[source.Words[first.To-1].End:source.Words[first.To].Start]
	if strings.Contains(between, "\n") && !strings.ContainsAny(between, ".。|") {
		passage.From = first.To
	}
	return passage
}

// answerType returns whether the question asks for a date, amount, name or place, or 0.
func answerType(question *words.Text) words.Role {
	var asks words.Role
	for i := 0; i < len(question.Words) && asks == 0; i++ {
		asks = question.Words[i].Role & (words.AskTime | words.AskAmount | words.AskName | words.AskPlace)
	}
	return asks
}

// lacksAnswerType reports whether the question asks for a date, amount or name, and
// the sentence offers none.
func lacksAnswerType(question *words.Text, asks words.Role, source *words.Text, sentence words.Range) bool {
	for _, w := range source.In(sentence) {
		if question.Has(w.Key) {
			continue
		}
		if asks&(words.AskTime|words.AskAmount) != 0 && (w.Kind == words.Number || w.Family != 0) ||
			asks&(words.AskName|words.AskPlace) != 0 && (w.Capital && w.Kind == words.Content || w.Is(words.Ideograph)) {
			return false
		}
	}
	return asks != 0
}

// Grade returns the score, and a reason for it unless it is high.
func (r Relevance) Grade(weights []float64) (score float64, reason string) {
	if r.DecidedByRule {
		return r.score, ""
	}
	score = linear.Curve{{-3.5, 1}, {-1.5, 3}, {0, 6}, {1, 8.5}, {2.5, 10}}.At(linear.Logit(weights, r.Features[:]))
	// The fitting sets are all on topic; a passage that is not scores lower still.
	score = 1 + float64((score-1)*linear.Curve{{0, 0}, {0.4, 1}}.At(r.questionShare))
	if !r.hasExpected {
		if score < 7 && r.missingAsked != "" {
			reason = "The best passage lacks the question's " + r.missingAsked + "."
		}
		return score, reason
	}
	if r.expectedShare < 0.75 && r.missingExpected != "" {
		reason = "The context lacks the expected " + r.missingExpected + "."
	}
	held, _ := r.Held()
	if !r.hasQuestion {
		return 1 + float64(9*held), reason
	}
	return RelevanceWithExpected(score, held), reason
}

// Held returns how surely the contexts have the expected answer's words, from 0 to 1.
// ok is false if it has none to look for, as a bare yes or a refusal.
func (r Relevance) Held() (held float64, ok bool) {
	return linear.Curve{{0.2, 0}, {0.9, 1}}.At(r.expectedShare), r.hasExpected
}

// ClauseShare is the largest share of the question that one clause of the best passage has.
func (r Relevance) ClauseShare() float64 { return r.Features[3] }

// RelevanceWithExpected moves a score for the question alone by whether the contexts hold
// the expected answer. Those that do answer the question, unless nothing else ties
// them to it; those that do not are at best on its topic.
func RelevanceWithExpected(score, held float64) float64 {
	with := linear.Curve{{1, 5}, {2.5, 8}, {6, 9.3}, {10, 10}}.At(score)
	without := linear.Curve{{1, 1}, {10, 5}}.At(score)
	return float64(held*with) + float64((1-held)*without)
}
