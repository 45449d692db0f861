package entail

import (
	"fmt"
	"math"

	"github.com/ragtest/ragtest/internal/base/metric"
	"github.com/ragtest/ragtest/internal/score/linear"
	"github.com/ragtest/ragtest/internal/score/offline"
	"github.com/ragtest/ragtest/internal/score/offline/claims"
)

// Support is the evidence on whether the context supports the answer.
type Support struct {
	Claims []Claim
	// BacksExpected tells that the context gives the expected answer, so that a
	// conflict with that is a conflict with the context.
	BacksExpected bool
	// Unread tells that the models do not know the answer's language.
	Unread bool

	words               offline.Evidence
	conflict            float64 // see [Similarity]
	refuses, hasContext bool
	multilingual        bool
}

// DecidedByRule reports whether the flag is settled whatever the weights.
func (s Support) DecidedByRule() bool {
	for i := range s.Claims {
		if s.Claims[i].isInexact() {
			return true
		}
	}
	return len(s.Claims) == 0 || !s.hasContext
}

// ClaimFeatures returns what [Weights.Claim] weighs of a claim or, with the expected
// answer, what [Weights.ClaimWithExpected] does.
func (s Support) ClaimFeatures(withExpected bool) [][]float64 {
	// A sure entailment must not outweigh the word rules, which see what the model misses.
	bounded := linear.Curve{{-6, -6}, {3, 3}}
	// Each further claim is another chance of a false alarm.
	count, _ := s.reworded()
	claimCount, byWords := math.Sqrt(float64(min(max(count, 1), 9))), s.wordLogit()
	all := make([][]float64, len(s.Claims))
	for i := range s.Claims {
		c := &s.Claims[i]
		elliptical := linear.Indicator(c.isFragment() && c.Weight <= 1) // "Sadly not."
		all[i] = []float64{
			bounded.At(c.entailed()), bounded.At(c.AsReply.entails()), c.AsReply.contradicts(),
			elliptical, elliptical * (c.AsReply.entails() - c.entailed()),
			c.UnsupportedWeight / (c.Weight + 0.5),
			// For a translation, closeness in meaning stands in for shared words.
			linear.Indicator(c.Foreign), linear.Indicator(c.Foreign) * 10 * (c.Cosine - 0.7),
			// Faults are rare. Doubling them keeps the ridge from flattening their weights.
			2 * linear.Indicator(c.Fault == claims.WrongName), 2 * linear.Indicator(c.Fault == claims.WrongSubject),
			byWords, claimCount,
		}
		if withExpected {
			all[i] = append(all[i], s.conflict, linear.Indicator(s.words.Similarity.OtherAmount))
		}
	}
	return all
}

// AnswerFeatures returns what [Weights.Answer] weighs.
func (s Support) AnswerFeatures() []float64 {
	var doubt, newFacts float64
	for i := range s.Claims {
		c := &s.Claims[i]
		doubt, newFacts = doubt+c.doubt(), newFacts+float64(c.doubt()*c.NewFactWeight)
	}
	return []float64{s.wordLogit(), min(doubt, 4), math.Sqrt(newFacts)}
}

// mean weighs a value of each claim by the claim's length.
func (s Support) mean(of func(i int) float64) float64 {
	var sum, total float64
	for i, c := range s.Claims {
		sum, total = sum+float64(of(i)*(c.Weight+0.5)), total+c.Weight+0.5
	}
	return sum / total
}

// wordLogit is the offline judge's opinion, or a mildly good one of a translation.
func (s Support) wordLogit() float64 {
	if s.mean(func(i int) float64 { return linear.Indicator(s.Claims[i].Foreign) }) > 0.5 {
		return 2
	}
	return max(-4, linear.Logit(wordWeights.Support[:], s.words.Support.Features[:]))
}

// length is 0 for an answer of a sentence or two, and 1 from about five.
func (s Support) length() float64 {
	words := 0.0
	for _, c := range s.Claims {
		words += c.Weight
	}
	return lengthOf.At(words)
}

var lengthOf = linear.Curve{{15, 0}, {40, 1}}

// reworded counts the claims that could raise a false alarm, and their words. A quotation
// cannot, so it earns the rest of the answer no leniency.
func (s Support) reworded() (count int, words float64) {
	for _, c := range s.Claims {
		if c.Wide != quoted {
			count, words = count+1, words+c.Weight
		}
	}
	return count, words
}

// claimLogits says of each claim whether it is backed.
func (s Support) claimLogits(w Weights) []float64 {
	// The model doubts some claim in most long answers that are faithful, so there it takes more.
	const leniency, inexact = 2.5, -9
	_, words := s.reworded()
	weights, allowed := w.Claim, leniency*lengthOf.At(words)
	if s.BacksExpected {
		weights = w.ClaimWithExpected
	}
	logits := make([]float64, len(s.Claims))
	for i, features := range s.ClaimFeatures(s.BacksExpected) {
		c := &s.Claims[i]
		// But there is none for a sure contradiction that holds in each reading.
		uncontradicted := linear.Curve{{sure, 1}, {2 * sure, 0}}.At(min(c.Wide.contradicts(), c.Narrow.contradicts(), c.AsReply.contradicts()))
		if logits[i] = linear.Logit(weights, features) + float64(allowed*uncontradicted); c.isInexact() {
			logits[i] = inexact
		}
	}
	return logits
}

func (s Support) grade(w Weights) (score float64, hallucination bool, reason string) {
	switch {
	case len(s.Claims) == 0 && s.refuses:
		return 10, false, "The answer says that it cannot tell."
	case len(s.Claims) == 0:
		return 1, false, "The answer states nothing."
	case !s.hasContext:
		return 1, true, "Unsupported: " + quote(s.Claims[0].Text) + " (there is no context)."
	}
	logits, whole := s.claimLogits(w), linear.Logit(w.Answer, s.AnswerFeatures())
	worst := leastBy(len(logits), func(i int) float64 { return logits[i] })
	// The whole has a say only in a long answer: a short one in other words has all its words in doubt.
	const shortLeniency = 4
	hallucination = logits[worst] < 0 || whole+float64(shortLeniency*(1-s.length())) < 0
	if hallucination && logits[worst] >= 0 {
		worst = leastBy(len(logits), func(i int) float64 { return -s.Claims[i].doubt() * s.Claims[i].NewFactWeight })
	}
	score = s.score(logits, whole, hallucination)
	if s.Unread {
		byWords, _ := wordWeights.Grade(s.words)
		score, hallucination = min(score, byWords[metric.Faithfulness]), hallucination || byWords[metric.HallucinationRate] == 1
		reason = "The answer is not in English, so it must pass the word rules too; set Multilingual. "
	}
	return score, hallucination, reason + s.Claims[worst].describe(hallucination)
}

// score says how much of the answer rests on the context, where the flag says whether all does.
func (s Support) score(logits []float64, whole float64, hallucination bool) float64 {
	if s.multilingual {
		// Its model is too often wrong about a single claim for the score to follow that.
		if hallucination {
			return linear.Curve{{-3, 1}, {0, 6}, {1, 8}}.At(whole)
		}
		return linear.Curve{{-3, 7}, {-1, 8}, {1, 9.7}, {2, 10}}.At(whole)
	}
	byClaims := s.mean(func(i int) float64 { return linear.Curve{{-4, 0}, {4, 1}}.At(logits[i]) })
	byWords := s.mean(func(i int) float64 {
		c := &s.Claims[i]
		return between(1-c.UnsupportedWeight/max(c.Weight, 1), 1-c.doubt(), 0.2)
	})
	overall := between(linear.Curve{{0.3, 0}, {1, 1}}.At(byWords), linear.Curve{{-4, 0}, {3, 1}}.At(whole), 0.4)
	backed := between(byClaims, overall, max(0.3, s.length()))
	if hallucination {
		return linear.Curve{{0, 1}, {0.5, 5}, {1, 8}}.At(backed)
	}
	return linear.Curve{{0.3, 7}, {0.7, 9}, {1, 10}}.At(backed)
}

// between goes a share of the way from a to b.
func between(a, b, share float64) float64 { return a + float64(share*(b-a)) }

func leastBy(n int, value func(i int) float64) int {
	least := 0
	for i := range n {
		if value(i) < value(least) {
			least = i
		}
	}
	return least
}

// describe quotes the claim, and the passage that it was checked against.
func (c *Claim) describe(unsupported bool) string {
	if !unsupported {
		return fmt.Sprintf("The context backs every claim; least surely %s, by %s.", quote(c.Text), quote(c.Basis))
	}
	problem := "the context does not say so"
	switch {
	case c.NewIdentifier != "":
		problem = quote(c.NewIdentifier) + " is not in the context"
	case c.Problem != "":
		problem = c.Problem
	case max(c.Wide.contradicts(), c.AsReply.contradicts()) > 0:
		problem = "the context contradicts it"
	}
	return fmt.Sprintf("Unsupported: %s (%s; compare %s).", quote(c.Text), problem, quote(c.Basis))
}
