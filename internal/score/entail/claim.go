package entail

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/ragtest/ragtest/internal/score/answer"
	"github.com/ragtest/ragtest/internal/score/linear"
	"github.com/ragtest/ragtest/internal/score/offline"
	"github.com/ragtest/ragtest/internal/score/sample"
)

const (
	// sure is a lead of entailment past which a claim gets no second look.
	sure = 2.0
	// fragmentWords is the length up to which a claim may mean little without the question.
	fragmentWords = 5
	// talkWords is the length of the longest small talk.
	talkWords = 16
	// surelyTalk is the logit past which a sentence needs no source. To drop a
	// claim is worse than to doubt a pleasantry, so it is well above 0.
	surelyTalk = 1.5
)

// quoted stands for the model's reading of a sentence that the context has word for word.
var quoted = Inference{Entailment: 6}

// A Claim is one sentence of an answer, and what the context says to it.
type Claim struct {
	offline.Wording
	Text   string
	Basis  string  // the context's closest sentence
	Cosine float64 // with the sentence that is closest in meaning

	NewIdentifier string // one that no context has, and that the user did not give

	Wide    Inference // from the closest few sentences
	Narrow  Inference // from the closest alone
	AsReply Inference // from the closest few, with the question before the claim
}

func newClaims(s sample.Sample, given answer.Answer, translations bool) []Claim {
	var texts []string
	for _, text := range given.Claims {
		texts = append(texts, pieces(plain(text))...)
	}
	claims := make([]Claim, len(texts))
	known := newSpelling(slices.Concat([]string{s.Question}, s.Contexts, offline.GivenEarlier(s.History)))
	for i, w := range offline.ExamineClaims(s, texts, translations) {
		claims[i] = Claim{Wording: w, Text: texts[i], NewIdentifier: known.firstMissing(texts[i], w.Foreign)}
	}
	return claims
}

func (c *Claim) isFragment() bool { return countWords(c.Text) <= fragmentWords }

// qualifiedReply matches "Not if you pay by card" and "Only on Sundays", which have no verb of their own.
var qualifiedReply = regexp.MustCompile(`^(?:Not|Only) (?:if|unless|until|when|while|after|before|once|up to|for|with|without|on|in|at|from|during) `)

// hypothesis is the claim as it stands, unless it cannot stand without the question.
func (c *Claim) hypothesis(question string) string {
	if qualifiedReply.MatchString(c.Text) {
		return inReply(question, c.Text)
	}
	return c.Text
}

// entailed is the better of the two leads of entailment for the claim as it stands.
func (c *Claim) entailed() float64 { return max(c.Wide.entails(), c.Narrow.entails()) }

// doubt runs from 0 for a claim that is surely entailed to 1 for one that surely is not.
func (c *Claim) doubt() float64 {
	if c.isInexact() {
		return 1
	}
	return linear.Curve{{-4, 1}, {4, 0}}.At(c.entailed())
}

// isInexact reports whether the claim has something that must be copied, and was not.
func (c *Claim) isInexact() bool { return c.NewAmount || c.NewIdentifier != "" }

// checkClaims asks the model about each claim. It returns the small talk apart.
func (j Judge) checkClaims(ctx context.Context, question string, s *source, claims []Claim, refuses bool) (_ []Claim, talk []string, err error) {
	if len(claims) == 0 || len(s.sentences) == 0 {
		return claims, nil, nil
	}
	var queries []string // two for each claim
	for _, c := range claims {
		asReply := c.Text
		if c.isFragment() {
			asReply = inReply(question, c.Text)
		}
		queries = append(queries, c.Text, asReply)
	}
	closest, err := s.closest(ctx, j.Models, queries)
	if err != nil {
		return nil, nil, err
	}

	var first batch
	for i := range claims {
		c := &claims[i]
		c.Basis, c.Cosine = s.sentences[closest[2*i+1].sentences[0]].text, closest[2*i+1].cosine
		if _, ok := s.whole[ended(c.Text)]; ok && !c.isFragment() {
			c.Wide, c.Basis = quoted, ended(c.Text)
		} else {
			first.ask(s.premise(closest[2*i].sentences), c.hypothesis(question), &c.Wide)
		}
	}
	if err := first.run(ctx, j.Models); err != nil {
		return nil, nil, err
	}
	if err := j.rereadWithUser(ctx, s, claims, func(i int) []int { return closest[2*i].sentences }); err != nil {
		return nil, nil, err
	}
	isTalk, err := j.findTalk(ctx, claims)
	if err != nil {
		return nil, nil, err
	}
	if asksBack := strings.HasSuffix(claims[len(claims)-1].Text, "?"); !refuses && !asksBack && !slices.Contains(isTalk, false) {
		clear(isTalk) // something in it must be the answer
	}

	var second batch
	for i := range claims {
		c := &claims[i]
		c.Narrow, c.AsReply = c.Wide, c.Wide
		doubted := c.Wide.entails() < sure
		if doubted && !isTalk[i] {
			second.ask(s.premise(closest[2*i].sentences[:1]), c.hypothesis(question), &c.Narrow)
		}
		if (doubted || c.isFragment()) && !isTalk[i] {
			second.ask(s.premise(closest[2*i+1].sentences), inReply(question, c.Text), &c.AsReply)
		}
	}
	if err := second.run(ctx, j.Models); err != nil {
		return nil, nil, err
	}
	var kept []Claim
	for i, c := range claims {
		if isTalk[i] {
			talk = append(talk, c.Text)
		} else {
			kept = append(kept, c)
		}
	}
	return kept, talk, nil
}

// findTalk marks the pleasantries that no word list could hold, such as "Enjoy the snow!".
func (j Judge) findTalk(ctx context.Context, claims []Claim) ([]bool, error) {
	var candidates []int
	var texts []string
	for i, c := range claims {
		if c.Wide.entails() < sure && countWords(c.Text) <= talkWords && !strings.ContainsFunc(c.Text, unicode.IsNumber) {
			candidates, texts = append(candidates, i), append(texts, c.Text)
		}
	}
	vectors, err := j.Models.Features(ctx, texts)
	if err != nil {
		return nil, err
	}
	isTalk := make([]bool, len(claims))
	for n, i := range candidates {
		isTalk[i] = j.Weights.IsTalk(Widen(vectors[n]))
	}
	return isTalk, nil
}

// IsTalk reports whether a sentence with these [Models.Features] is small talk.
func (w Weights) IsTalk(features []float64) bool {
	return linear.Logit(w.Talk, features) > surelyTalk
}

// Widen returns a vector as the features of a linear model.
func Widen(vector []float32) []float64 {
	features := make([]float64, len(vector))
	for i, x := range vector {
		features[i] = float64(x)
	}
	return features
}

// A batch gathers pairs, so that the model can work on all of them at once.
type batch struct {
	pairs   []Pair
	results []*Inference
}

func (b *batch) ask(premise, hypothesis string, result *Inference) {
	b.pairs, b.results = append(b.pairs, Pair{premise, hypothesis}), append(b.results, result)
}

func (b *batch) run(ctx context.Context, models Models) error {
	inferences, err := models.Infer(ctx, b.pairs)
	for i, inference := range inferences {
		*b.results[i] = inference
	}
	return err
}
