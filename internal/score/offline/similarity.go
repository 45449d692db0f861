package offline

import (
	"math"
	"slices"
	"strings"

	"github.com/ragtest/ragtest/internal/score/linear"
	"github.com/ragtest/ragtest/internal/score/offline/claims"
	"github.com/ragtest/ragtest/internal/score/offline/words"
)

const similarityFeatures = 5

// Similarity is the evidence on whether the answer is the expected one.
type Similarity struct {
	Features      [similarityFeatures]float64
	DecidedByRule bool // whatever the weights
	Conflict      bool // the answer contradicts the expected one, which caps the score
	OtherAmount   bool // what it contradicts is a number or its unit

	score   float64 // if a rule decides
	excess  float64 // the length of the answer's other words, in expected answers or sentences
	finding string
}

// examineSimilarity takes the question twice: whole is what a yes stands for, and question has its topic too.
func examineSimilarity(want, got, whole, question *words.Text, report claims.Report, wantsRefusal, refuses bool) Similarity {
	decide := func(score float64, finding string) Similarity {
		return Similarity{DecidedByRule: true, score: score, finding: finding}
	}
	wantsYes, wantsNo := claims.YesNo(want)
	saysYes, saysNo := claims.YesNo(got)
	switch expected := strings.TrimSpace(want.Raw); {
	case expected == "":
		return decide(0, "")
	case strings.EqualFold(expected, strings.TrimSpace(got.Raw)), wantsRefusal && refuses:
		return decide(10, "")
	case len(got.Words) == 0 || refuses || wantsRefusal:
		return decide(1, "Expected "+quote(want, want.All())+".")
	case wantsYes && saysNo || wantsNo && saysYes:
		return decide(1, "Yes and no are the other way round in the expected answer.")
	case isBareYesNo(want):
		if saysYes || saysNo {
			return decide(10, "")
		}
		want, question = claims.ExpandYesNo(want, whole, got), words.Read(want.Language)
	case isBareYesNo(got) && (wantsYes && saysYes || wantsNo && saysNo):
		return decide(7, "The answer agrees with the expected one but gives no detail.")
	}

	weights := expectedWeights(want, question)
	missing := make([]bool, len(want.Words))
	var total, found, near int
	for i, weight := range weights {
		total += weight
		if weight == 0 {
			continue
		}
		if got.Supports(got.All(), want, i) {
			found += weight
		} else if missing[i] = true; got.Resembles(want, i) || got.Paraphrases(got.All(), &want.Words[i]) {
			near += weight
		}
	}
	var extra, agreed int // weights of the answer's words that do not repeat the question
	for i := range got.Words {
		switch w := &got.Words[i]; {
		case w.Weight() == 0 || question.Has(w.Key):
		case want.Supports(want.All(), got, i):
			agreed += w.Weight()
		case want.Paraphrases(want.All(), w):
			agreed, extra = agreed+w.Weight()/2, extra+w.Weight()/2
		default:
			extra += w.Weight()
		}
	}
	const sentenceWeight = 15 * words.OneWord
	l := Similarity{excess: share(extra, max(want.Weight(want.All()), sentenceWeight))}
	if found < total {
		l.finding = "The answer lacks the expected " + quoteMarked(want, want.All(), missing) + "."
	}
	if finding, amount := describeConflict(want, got, question, missing, report); finding != "" {
		l.Conflict, l.OtherAmount, l.finding = true, amount, finding
	}
	lacking := 1 - share(2*found+near, 2*total) // a near match counts half
	l.Features = [...]float64{
		1 - lacking,
		share(agreed, agreed+extra),
		linear.Indicator(l.Conflict),
		hasNearNumber(want, got, missing) * lacking,
		min(sqrtWords(want.Weight(want.All())), 3) * lacking, // missing much is worse than missing one word
	}
	return l
}

// expectedWeights weighs the words of an expected answer. Those that repeat the
// question count for little, numbers and names for most.
func expectedWeights(want, question *words.Text) []int {
	weights := make([]int, len(want.Words))
	wordless := want.Weight(want.All()) == 0
	for i := range want.Words {
		switch w := &want.Words[i]; {
		case wordless:
			weights[i] = words.OneWord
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

// hasNearNumber is 1 if the answer has a number within a tenth of a missing one,
// or a year within one.
func hasNearNumber(want, got *words.Text, missing []bool) float64 {
	if !slices.Contains(missing, true) {
		return 0
	}
	values := sortedNumbers(got)
	for i := range want.Words {
		if w := &want.Words[i]; missing[i] && w.Kind == words.Number {
			margin := math.Abs(w.Value) / 10
			if w.IsYear() {
				margin = 1
			}
			above, _ := slices.BinarySearch(values, w.Value)
			nearest := values[max(above-1, 0):min(above+1, len(values))]
			if slices.ContainsFunc(nearest, func(v float64) bool { return math.Abs(v-w.Value) <= margin }) {
				return 1
			}
		}
	}
	return 0
}

func sortedNumbers(t *words.Text) []float64 {
	var values []float64
	for i := range t.Words {
		if w := &t.Words[i]; w.Kind == words.Number {
			values = append(values, w.Value)
		}
	}
	slices.Sort(values)
	return values
}

// describeConflict describes how the answer contradicts the expected one, if it does.
// Merely saying more, or less, is no conflict.
func describeConflict(want, got, question *words.Text, missing []bool, report claims.Report) (finding string, amount bool) {
	if at, instead := claims.FindSubstitute(want, got, question, missing); at >= 0 {
		return "The answer has " + quote(got, words.Single(instead)) +
			" where " + quote(want, words.Single(at)) + " is expected.", want.Words[at].Kind == words.Number
	}
	if c := claims.Contradiction(got, want, question); c != nil {
		return "Off target: " + describeFault(got, want, c, "the expected answer"), isAmountFault(got, c)
	}
	if c := claims.Contradiction(want, got, question); c != nil && c.Fault == claims.Opposite {
		return "The answer says the opposite of the expected " + quote(want, c.Range) + ".", false
	}
	lacksSome := slices.Contains(missing, true)
	for _, c := range report.Claims {
		// The context knows more subjects than the expected answer does.
		if c.Fault == claims.WrongSubject && lacksSome && !want.Supports(want.All(), got, c.At) {
			return "The expected answer does not say that of " + quote(got, words.Single(c.At)) + ".", false
		}
	}
	if claims.Denies(got, want, question) {
		return "The answer denies the expected " + quote(want, want.All()) + ".", false
	}
	return "", false
}

// Ceiling is the most that the answer can score, since the expected words prove less
// the more text surrounds them.
func (l Similarity) Ceiling() float64 {
	return linear.Curve{{1, 10}, {3, 7.5}, {6, 5.9}, {20, 4}}.At(l.excess)
}

// Grade returns the score, and a reason for it unless it is plain.
func (l Similarity) Grade(weights []float64) (score float64, reason string) {
	if l.DecidedByRule {
		return l.score, l.finding
	}
	score = linear.Curve{{-3.5, 1}, {-1, 2.2}, {0, 4}, {0.7, 6}, {2.3, 8.7}, {4, 10}}.At(linear.Logit(weights, l.Features[:]))
	if l.Conflict || l.Features[0] == 0 {
		return linear.Curve{{1, 1}, {3, 3}, {10, 4.5}}.At(score), l.finding
	}
	if most := l.Ceiling(); score > most {
		return most, l.finding + " The answer says much more than was expected."
	}
	return score, l.finding
}
