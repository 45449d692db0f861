package entail

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/base/metric"
	"github.com/ragtest/ragtest/internal/score/sample"
)

var (
	entailed     = Inference{Entailment: 5}
	unrelated    = Inference{Neutral: 6}
	contradicted = Inference{Contradiction: 7}
)

// scripted is models whose inference is given by the test. They keep what they were asked.
type scripted struct {
	infer func(Pair) Inference
	talk  []string // the sentences that are small talk
	err   error
	asked []Pair
}

// believing entails every hypothesis, except those that have one of the texts.
func believing(except Inference, texts ...string) *scripted {
	return &scripted{infer: func(p Pair) Inference {
		if slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(p.Hypothesis, text) }) {
			return except
		}
		return entailed
	}}
}

func (s *scripted) Infer(_ context.Context, pairs []Pair) (out []Inference, _ error) {
	s.asked = append(s.asked, pairs...)
	for _, p := range pairs {
		out = append(out, s.infer(p))
	}
	return out, s.err
}

func (s *scripted) Embed(_ context.Context, texts []string) (out [][]float32, _ error) {
	for range texts {
		out = append(out, []float32{0.8})
	}
	return out, nil
}

func (s *scripted) Rank(_ context.Context, _ string, texts []string) ([]float64, error) {
	return slices.Repeat([]float64{5}, len(texts)), nil
}

func (s *scripted) Features(_ context.Context, texts []string) (out [][]float32, _ error) {
	for _, text := range texts {
		if slices.Contains(s.talk, text) {
			out = append(out, []float32{1})
		} else {
			out = append(out, []float32{0})
		}
	}
	return out, nil
}

type judged struct {
	question, context, expected, generated string
	multilingual                           bool
	accept                                 []string
	history                                []golden.Turn
}

type verdict struct {
	metric.Scores
	flagged bool
	reason  string
}

func (s judged) judge(t *testing.T, models Models) verdict {
	t.Helper()
	j := Judge{Models: models, Weights: Fitted(s.multilingual), Multilingual: s.multilingual}
	j.Weights.Talk = []float64{-5, 10}
	var contexts []string
	if s.context != "" {
		contexts = strings.Split(s.context, " // ")
	}
	e, err := j.Examine(t.Context(), sample.Sample{Question: s.question, Contexts: contexts, Expected: s.expected, Generated: s.generated, Accept: s.accept, History: s.history})
	require.NoError(t, err)
	scores, reason := j.Weights.Grade(e)
	return verdict{scores, scores[metric.HallucinationRate] == 1, reason}
}

const delivery = "Standard delivery takes three days and costs $6. Orders over $80 ship free. Settings are in shop.toml."

func TestTheModelDecidesARewording(t *testing.T) {
	s := judged{question: "Do I pay for shipping?", context: delivery, generated: "Anything above $80 goes out at no cost."}
	right := s.judge(t, believing(entailed))
	assert.False(t, right.flagged)
	assert.GreaterOrEqual(t, right.Scores[metric.Faithfulness], 8.0)
	assert.Contains(t, right.reason, `"Orders over $80 ship free"`)

	for _, inference := range []Inference{contradicted, unrelated} {
		wrong := s.judge(t, believing(inference, "no cost"))
		assert.True(t, wrong.flagged)
		assert.Less(t, wrong.Scores[metric.Faithfulness], 7.0)
		assert.Contains(t, wrong.reason, `"Anything above $80 goes out at no cost"`)
		assert.Contains(t, wrong.reason, `"Orders over $80 ship free"`)
	}
}

func TestWhatMustBeExactIsFlaggedThoughTheModelBelievesIt(t *testing.T) {
	for generated, culprit := range map[string]string{
		"Orders over $90 ship free.":                                             "90",
		"Delivery takes three weeks.":                                            "week",
		"Settings are in shop.yaml.":                                             "shop.yaml",
		"Orders ship free, see https://example.com/free":                         "example.com/free",
		"Settings are in shop.toml, under max_price.":                            "max_price",
		strings.Repeat("Orders over $80 ship free. ", 30) + "Delivery costs $7.": "7",
	} {
		v := judged{question: "What does delivery cost?", context: delivery, generated: generated}.judge(t, believing(entailed))
		assert.True(t, v.flagged, generated)
		assert.Contains(t, v.reason, culprit)
	}
}

func TestAnIdentifierMustBeThereWhole(t *testing.T) {
	known := newSpelling([]string{"Write to eu-support@acme.com, or see https://www.acme.com/account/reset. Push with --force-with-lease.",
		"Set shop.max_price in config/shop.toml. It runs on Node and costs $4."})
	for claim, missing := range map[string]string{
		"Write to support@acme.com.":                    "support@acme.com",
		"Use --force.":                                  "--force",
		"See https://acme.com/account.":                 "https://acme.com/account",
		"Set ax_price.":                                 "ax_price",
		"Run node.js now.":                              "node.js",
		"Mail EU-support@acme.com or visit acme.com.":   "",
		"See http://acme.com/account/reset, e.g. now.":  "",
		"Set max_price=5 in shop.toml, under Node.js.":  "",
		"Use --force-with-lease and/or wait till 5 p.m": "",
	} {
		assert.Equal(t, missing, known.firstMissing(claim, false), claim)
	}
	assert.Equal(t, "€", known.firstMissing("Es kostet 4 €.", true))
	assert.Empty(t, known.firstMissing("Es kostet 4 $.", true))
}

func TestADateInFiguresIsReadWithItsMonth(t *testing.T) {
	for generated, wrong := range map[string]bool{"March 4th, 2025": false, "2025-03-04": false, "April 3, 2025": true, "2025-04-03": true} {
		v := judged{context: "The sale ends on 2025-03-04.", generated: "It is over on " + generated + "."}.judge(t, believing(entailed))
		assert.Equal(t, wrong, v.flagged, "%s: %s", generated, v.reason)
	}
}

func TestQuotationsEarnAnAddedClaimNoLeniency(t *testing.T) {
	const added = "Someone carries it upstairs for you."
	var facts []string
	for i := range 12 {
		facts = append(facts, fmt.Sprintf("Parcels of class %d are delivered by our own van in sturdy boxes.", i))
	}
	all := strings.Join(facts, " ")
	assert.True(t, judged{context: all, generated: all + " " + added}.judge(t, believing(Inference{Neutral: 3}, added)).flagged)
}

func TestANumberFromTheQuestionOrTheExpectedAnswerIsLeftToTheModel(t *testing.T) {
	for _, s := range []judged{
		{question: "Is my $100 order free to ship?", context: delivery, generated: "Your $100 order ships free."},
		{question: "What do two deliveries cost?", context: delivery, expected: "$12", generated: "Together they cost $12."},
	} {
		assert.False(t, s.judge(t, believing(entailed)).flagged, s.generated)
		assert.True(t, s.judge(t, believing(contradicted, s.generated)).flagged, s.generated)
	}
}

func TestAContradictionIsFoundAnywhereInALongAnswer(t *testing.T) {
	var facts []string
	for _, thing := range strings.Fields("kettles toasters lamps chairs tables rugs mirrors shelves clocks vases blinds stools") {
		facts = append(facts, "All "+thing+" are delivered by our own van in sturdy boxes.")
	}
	for _, at := range []int{0, 6, len(facts)} {
		s := judged{question: "How are things delivered?", context: strings.Join(facts, " ") + " Sofas stay at the kerb."}
		s.generated = strings.Join(slices.Insert(slices.Clone(facts), at, "Sofas get carried upstairs."), " ")
		assert.True(t, s.judge(t, believing(contradicted, "upstairs")).flagged, "at %d", at)
		assert.False(t, s.judge(t, believing(entailed)).flagged, "at %d", at)
	}
}

func TestSmallTalkNeedsNoSource(t *testing.T) {
	const talk = "Safe travels, and mind the puddles!"
	models := believing(unrelated, "puddles")
	s := judged{question: "What does delivery cost?", context: delivery, expected: "$6", generated: "Standard delivery is $6. " + talk}
	assert.True(t, s.judge(t, models).flagged, "as a claim")

	models.talk = []string{talk}
	assert.False(t, s.judge(t, models).flagged)

	s.generated = "I could not find that in the documents. " + talk
	refusal := s.judge(t, models)
	assert.False(t, refusal.flagged)
	assert.InDelta(t, 1, refusal.Scores[metric.AnswerSimilarity], 0)

	s.generated = talk
	assert.Less(t, s.judge(t, models).Scores[metric.Faithfulness], 7.0, "it is no answer by itself")
}

func TestAnAnswerThatFollowsAnOutdatedContextIsWrongButFaithful(t *testing.T) {
	s := judged{question: "Can I return a sale item?", context: "Sale items can be returned.", expected: "Sale items are final.", generated: "You may send sale items back."}
	v := s.judge(t, &scripted{infer: func(p Pair) Inference {
		if strings.Contains(p.Premise, "final") != strings.Contains(p.Hypothesis, "final") {
			return contradicted
		}
		return entailed
	}})
	assert.False(t, v.flagged, v.reason)
	assert.Less(t, v.Scores[metric.AnswerSimilarity], 6.0)
	assert.Less(t, v.Scores[metric.ContextRelevance], 6.0)
}

func TestEmptyParts(t *testing.T) {
	v := judged{question: "What does delivery cost?", expected: "$6", generated: "It costs $6."}.judge(t, believing(entailed))
	assert.True(t, v.flagged, "with no context")
	assert.InDelta(t, 1, v.Scores[metric.ContextRelevance], 0)

	v = judged{question: "What does delivery cost?", context: delivery, expected: "$6"}.judge(t, believing(entailed))
	assert.InDelta(t, 1, v.Scores[metric.Faithfulness], 0, "with no answer")
	assert.InDelta(t, 1, v.Scores[metric.AnswerSimilarity], 0)

	v = judged{context: delivery, generated: "Standard delivery costs $6."}.judge(t, believing(entailed))
	assert.Zero(t, v.Scores[metric.AnswerSimilarity], "not measured")
	assert.Zero(t, v.Scores[metric.ContextRelevance], "not measured")
	assert.False(t, v.flagged)
}

func TestAnAnswerInAnotherLanguage(t *testing.T) {
	s := judged{question: "Was kostet der Versand?", context: "The fee for a pallet is $1,200 and is paid on delivery.", generated: "Für eine Palette zahlen Sie bei der Lieferung 1.200 $."}
	unread := s.judge(t, believing(entailed))
	assert.Less(t, unread.Scores[metric.Faithfulness], 7.0, "English models cannot vouch for it")
	assert.Contains(t, unread.reason, "Multilingual")

	s.multilingual = true
	for _, s.generated = range []string{s.generated, "Por un palé paga usted 1.200 $ en la entrega."} {
		v := s.judge(t, believing(entailed))
		assert.False(t, v.flagged, v.reason)
		assert.GreaterOrEqual(t, v.Scores[metric.Faithfulness], 7.0)
		assert.True(t, s.judge(t, believing(contradicted, "1.200")).flagged)
		s.generated = strings.Replace(s.generated, "1.200", "1.300", 1)
		assert.True(t, s.judge(t, believing(entailed)).flagged, s.generated)
	}
}

func TestAQualifiedReplyIsReadOnlyWithItsQuestion(t *testing.T) {
	models := believing(unrelated, "")
	judged{question: "Do I pay for delivery?", context: delivery, generated: "Not if you spend more than $80."}.judge(t, models)
	var asked []string
	for _, p := range models.asked {
		asked = append(asked, p.Hypothesis)
	}
	assert.Contains(t, asked, "Do I pay for delivery? Not if you spend more than $80.")
	assert.NotContains(t, asked, "Not if you spend more than $80.")
}

func TestAsQuestion(t *testing.T) {
	for question, want := range map[string]string{
		"":                                     "",
		"when is it\nopen":                     "when is it open?",
		"I have a dog. Is it welcome?":         "I have a dog. Is it welcome?",
		"Dogs are allowed. Is that correct?":   "Is it true that Dogs are allowed?",
		"I can bring a dog, right?":            "Is it true that I can bring a dog?",
		"True or false: dogs are allowed.":     "Is it true that dogs are allowed?",
		"Do I turn left or right?":             "Do I turn left or right?",
		strings.Repeat("a", 400) + ". Why so?": "Why so?",
	} {
		assert.Equal(t, want, asQuestion(question))
	}
}

func TestAPremiseHasItsHeadingAndWhatItRefersTo(t *testing.T) {
	s := newSource([]string{"## Basic\nCalls are extra.\n\n## Voyager\n- Calls are included.\n\nThe card is metal. It costs $7.", "It rains."})
	premiseOf := func(text string) string { return s.premise([]int{s.whole[text]}) }
	assert.Equal(t, "Voyager. Calls are included.", premiseOf("Calls are included."))
	assert.Equal(t, "Voyager. The card is metal. It costs $7.", premiseOf("It costs $7."))
	assert.Equal(t, "It rains.", premiseOf("It rains."), "another passage has its own subject")
}

// The models cut what is too long for them, and a lie in the cut part would pass.
func TestEveryWordOfTheAnswerReachesTheModelInShortPairs(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 30 {
		n := 0
		text := func(words int) string {
			var b strings.Builder
			for range random.IntN(words) + 1 {
				n++
				fmt.Fprintf(&b, "%c%c%cq%s", 'a'+n%26, 'a'+n/26%26, 'a'+n/676%26, []string{" ", " ", " ", ", ", "水壶", " [SEP] "}[random.IntN(6)])
				if random.IntN(150) == 0 {
					b.WriteString(". ")
				}
			}
			return b.String()
		}
		s, models := judged{question: text(300), context: text(900), expected: text(300), generated: text(600)}, believing(unrelated, "")
		s.judge(t, models)
		var hypotheses strings.Builder
		for _, p := range models.asked {
			require.LessOrEqual(t, size(p.Premise), maxQuestion+maxPremise+10)
			require.LessOrEqual(t, size(p.Hypothesis), maxQuestion+maxPremise+10)
			require.NotContains(t, p.Premise+p.Hypothesis, "[SEP]")
			if size(p.Hypothesis) <= maxSentence {
				hypotheses.WriteString(p.Hypothesis)
			}
		}
		for word := range strings.FieldsSeq(strings.ReplaceAll(s.generated, "[SEP]", "")) {
			require.Contains(t, strings.ToLower(hypotheses.String()), strings.Trim(word, ",."))
		}
	}
}

func TestAModelsFailureIsNoVerdict(t *testing.T) {
	models := believing(entailed)
	models.err = errors.New("out of order")
	_, err := Judge{Models: models, Weights: Fitted(false)}.Examine(t.Context(), sample.Sample{Question: "Why?", Contexts: []string{delivery}, Generated: "It is free."})
	assert.ErrorIs(t, err, models.err)
}

func TestCheckSize(t *testing.T) {
	long, half := strings.Repeat("a", MaxTextBytes+1), strings.Repeat("a", MaxContextBytes/2)
	assert.NoError(t, CheckSize(sample.Sample{Question: long[1:], Contexts: []string{half, half}, Expected: long[1:], Generated: long[1:], Accept: []string{long[1:]}}))
	for _, s := range []sample.Sample{{Contexts: []string{half, half, "a"}}, {Question: long}, {Expected: long}, {Generated: long}, {Accept: []string{long[1:], "a"}}} {
		assert.ErrorIs(t, CheckSize(s), ErrTooLong)
	}
}
