package offline

import (
	"math"
	"slices"
	"strings"

	"github.com/ragtest/ragtest/internal/score/offline/claims"
	"github.com/ragtest/ragtest/internal/score/offline/words"
)

const likenessFeatures = 5

// Likeness is the evidence on whether the answer is the expected one.
type Likeness struct {
	Features [likenessFeatures]float64
	Settled  bool // a rule decides, whatever the weights
	Conflict bool // the answer contradicts the expected one, which caps the score

	score   float64 // if settled
	excess  float64 // the length of the answer's other words, in expected answers or sentences
	finding string
}

func likeness(want, got, question *words.Text, report claims.Report) Likeness {
	settle := func(score float64, finding string) Likeness {
		return Likeness{Settled: true, score: score, finding: finding}
	}
	wantsYes, wantsNo := claims.YesNo(want)
	saysYes, saysNo := claims.YesNo(got)
	refuses := report.Refused && len(report.Claims) == 0
	switch expected := strings.TrimSpace(want.Raw); {
	case expected == "":
		return settle(0, "")
	case strings.EqualFold(expected, strings.TrimSpace(got.Raw)):
		return settle(10, "")
	case claims.Refuses(want) && refuses:
		return settle(10, "")
	case len(got.Words) == 0 || refuses || claims.Refuses(want):
		return settle(1, "Expected "+quote(want, want.All())+".")
	case wantsYes && saysNo || wantsNo && saysYes:
		return settle(1, "Yes and no are the other way round in the expected answer.")
	case want.Weight(want.All()) == 0 && (wantsYes || wantsNo):
		if saysYes || saysNo {
			return settle(10, "")
		}
		want, question = claims.Restate(want, question), words.Read(want.Language)
	case got.Weight(got.All()) == 0 && (wantsYes && saysYes || wantsNo && saysNo):
		return settle(7, "The answer agrees with the expected one but gives no detail.")
	}

	key := keyWords(want, question)
	missing := make([]bool, len(want.Words))
	var total, found, near int
	for i, weight := range key {
		total += weight
		if weight == 0 {
			continue
		}
		if got.Backs(got.All(), want, i) {
			found += weight
		} else if missing[i] = true; got.Resembles(want, i) || got.Paraphrases(got.All(), &want.Words[i]) {
			near += weight
		}
	}
	var own, agreed int // weights of the answer's words that do not repeat the question
	for i := range got.Words {
		switch w := &got.Words[i]; {
		case w.Weight() == 0 || question.Has(w.Key):
		case want.Backs(want.All(), got, i):
			agreed += w.Weight()
		case want.Paraphrases(want.All(), w):
			agreed, own = agreed+w.Weight()/2, own+w.Weight()/2
		default:
			own += w.Weight()
		}
	}
	l := Likeness{excess: share(own, max(want.Weight(want.All()), 15*words.Whole))}
	if found < total {
		l.finding = "The answer lacks the expected " + list(want, want.All(), missing) + "."
	}
	if finding := conflict(want, got, question, missing, report); finding != "" {
		l.Conflict, l.finding = true, finding
	}
	lacking := 1 - share(2*found+near, 2*total)
	l.Features = [...]float64{
		1 - lacking,
		share(agreed, agreed+own),
		indicator(l.Conflict),
		closeness(want, got, missing) * lacking,
		min(root(want.Weight(want.All())), 3) * lacking, // missing much is worse than missing one word
	}
	return l
}

// keyWords weighs the words of an expected answer. Those that repeat the
// question count for little, numbers and names for most.
func keyWords(want, question *words.Text) []int {
	weights := make([]int, len(want.Words))
	wordless := want.Weight(want.All()) == 0
	for i := range want.Words {
		switch w := &want.Words[i]; {
		case wordless:
			weights[i] = words.Whole
		case question.Has(w.Key) || w.Len() == 1 && w.Kind == words.Content:
			weights[i] = w.Weight() / 5
		case w.Kind == words.Number || w.Name:
			weights[i] = 2 * w.Weight()
		default:
			weights[i] = w.Weight()
		}
	}
	return weights
}

// closeness is 1 if the answer has a number within a tenth of a missing one,
// or a year within one.
func closeness(want, got *words.Text, missing []bool) float64 {
	for i := range want.Words {
		if w := &want.Words[i]; missing[i] && w.Kind == words.Number {
			margin := math.Abs(w.Value) / 10
			if w.IsYear() {
				margin = 1
			}
			if slices.ContainsFunc(got.Words, func(g words.Word) bool { return g.Kind == words.Number && math.Abs(g.Value-w.Value) <= margin }) {
				return 1
			}
		}
	}
	return 0
}

// conflict describes how the answer contradicts the expected one, if it does.
// Merely saying more, or less, is no conflict.
func conflict(want, got, question *words.Text, missing []bool, report claims.Report) string {
	if at, instead := claims.Substitute(want, got, question, missing); at >= 0 {
		return "The answer has " + quote(got, words.Range{From: instead, To: instead + 1}) +
			" where " + quote(want, words.Range{From: at, To: at + 1}) + " is expected."
	}
	if c := claims.Contradiction(got, want, question); c != nil {
		return "Off target: " + describeFault(got, want, c, "the expected answer")
	}
	if c := claims.Contradiction(want, got, question); c != nil && c.Fault == claims.Flipped {
		return "The answer says the opposite of the expected " + quote(want, c.Range) + "."
	}
	for _, c := range report.Claims {
		// The context knows more subjects than the expected answer does.
		if c.Fault == claims.WrongSubject && !want.Backs(want.All(), got, c.At) && !question.Has(got.Words[c.At].Key) && slices.Contains(missing, true) {
			return quote(got, words.Range{From: c.At, To: c.At + 1}) + " is not in the expected answer."
		}
	}
	if claims.Denies(got, want, question) {
		return "The answer denies the expected " + quote(want, want.All()) + "."
	}
	return ""
}

func (l Likeness) grade(weights []float64) (score float64, reason string) {
	if l.Settled {
		return l.score, l.finding
	}
	score = interpolate(logit(weights, l.Features[:]), knot{-3.5, 1}, knot{-1, 2.2}, knot{0, 4}, knot{0.7, 6}, knot{2.3, 8.7}, knot{4, 10})
	if l.Conflict || l.Features[0] == 0 {
		return interpolate(score, knot{1, 1}, knot{3, 3}, knot{10, 4.5}), l.finding
	}
	// The expected words prove less the more text surrounds them.
	if most := interpolate(l.excess, knot{1, 10}, knot{3, 7.5}, knot{6, 5.9}, knot{20, 4}); score > most {
		return most, l.finding + " The answer says much more than was expected."
	}
	return score, l.finding
}
