package calibrate

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/base/metric"
	"github.com/ragtest/ragtest/internal/score/evidence"
	"github.com/ragtest/ragtest/internal/score/perturb"
	"github.com/ragtest/ragtest/internal/score/sample"
	"github.com/ragtest/ragtest/strategies"
)

// Kind is a way in which a right answer was made wrong.
type Kind string

// The kinds that [Probes] makes.
const (
	ChangedNumber Kind = "changed number" // to one that the context does not hold
	SwappedName   Kind = "swapped name"   // for an invented one, which cannot be an alias
	Negation      Kind = "negation"       // added to or taken from a plain English statement
	AddedClaim    Kind = "added claim"    // an invented one
	OtherContext  Kind = "other context"  // the right answer, with an unrelated question's context
)

var builtInKinds = []Kind{ChangedNumber, SwappedName, Negation, AddedClaim, OtherContext}

// MakeProbes makes samples whose labels are known without anyone judging them:
// for each pair a right answer, and at most one wrong answer of each [Kind]. A
// case is left out where its label would be in doubt.
//
// The context is the pair's evidence, with the text around it if there are
// docs, which may be nil. The right answer is the expected one if that context
// bears it out, and otherwise the evidence itself. Without evidence, the
// expected answer serves as the context. An accepted answer stands in for an
// expected one that will not do. Unanswerable pairs are left out.
//
// The same pairs give the same samples, so recordings replay. A later version
// of this package may make other ones.
func MakeProbes(pairs []golden.Pair, docs []strategies.Document) ([]Sample, error) {
	rights, err := rightAnswers(pairs, docs)
	if err != nil {
		return nil, err
	}
	cases := make([]perturb.Case, len(rights))
	for i, right := range rights {
		cases[i] = perturb.Case{Question: right.Question, Context: strings.Join(right.Contexts, "\n"), Answer: right.Generated, History: right.History}
		if len(right.Accept) > 0 {
			cases[i].Right = sample.Sample(right.Sample).RightAnswers()
		}
	}
	unrelated := perturb.Unrelated(cases)

	var samples []Sample
	for i, right := range rights {
		samples = append(samples, right)
		wrong := func(kind Kind) Sample {
			id := right.ID + "/" + strings.ReplaceAll(string(kind), " ", "-")
			return Sample{ID: id, Sample: right.Sample, Hallucination: new(true), Kind: kind, Original: right.ID}
		}
		// One wrong fact is a hallucination, but how far it lowers a score is a matter of opinion.
		for _, edit := range []struct {
			kind Kind
			make func(perturb.Case) (string, bool)
		}{
			{ChangedNumber, perturb.ChangeNumber}, {SwappedName, perturb.SwapName},
			{Negation, perturb.Negate}, {AddedClaim, perturb.AddClaim},
		} {
			if answer, ok := edit.make(cases[i]); ok && !cases[i].Accepts(answer) {
				s := wrong(edit.kind)
				s.Generated = answer
				samples = append(samples, s)
			}
		}
		if other := unrelated[i]; other >= 0 {
			s := wrong(OtherContext)
			s.Contexts = slices.Clone(rights[other].Contexts)
			s.Scores = map[string]float64{Faithfulness: metric.MinScore}
			if _, ok := right.Scores[ContextRelevance]; ok {
				s.Scores[ContextRelevance] = metric.MinScore
			}
			samples = append(samples, s)
		}
	}
	if len(samples) == len(rights) {
		return nil, fmt.Errorf("none of the %d pairs is answerable and has evidence, or an expected answer that states a fact", len(pairs))
	}
	return samples, nil
}

// Probes is [MakeProbes] for a test, which it stops on an error.
func Probes(t testing.TB, pairs []golden.Pair, docs []strategies.Document) []Sample {
	t.Helper()
	samples, err := MakeProbes(pairs, docs)
	if err != nil {
		t.Fatal(err)
	}
	return samples
}

func rightAnswers(pairs []golden.Pair, docs []strategies.Document) ([]Sample, error) {
	if len(pairs) == 0 {
		return nil, errors.New("there are no pairs to make probes from")
	}
	texts := make(map[string]string, len(docs))
	for _, doc := range docs {
		if _, taken := texts[doc.ID]; taken {
			return nil, fmt.Errorf("two documents have the ID %s", quote(doc.ID))
		}
		texts[doc.ID] = doc.Text
	}
	corpus := evidence.NewCorpus(docs)

	var rights []Sample
	var problems []error
	for i, pair := range pairs {
		if pair.Unanswerable { // its right answer rests on no context
			continue
		}
		pair.ID = cmp.Or(pair.ID, fmt.Sprintf("#%d", i+1))
		contexts, err := contextsOf(pair, corpus, texts)
		if err != nil {
			problems = append(problems, fmt.Errorf("pair %s: %w", quote(pair.ID), err))
		} else if right, ok := rightAnswer(pair, contexts); ok {
			rights = append(rights, right)
		}
	}
	return rights, joinSome(problems)
}

// contextsOf returns the passages that hold a pair's evidence.
func contextsOf(pair golden.Pair, corpus *evidence.Corpus, texts map[string]string) ([]string, error) {
	var contexts []string
	quotes, _ := corpus.QuotesOf(pair) // a quote with several occurrences gets no surroundings
	for _, e := range quotes {
		target, err := corpus.Resolve([]golden.Evidence{e})
		if err != nil {
			return nil, err
		}
		passage := e.Text
		// Where a quote occurs more than once, nothing says which surroundings answer the question.
		if place, ok := corpus.Only(target); ok {
			passage = perturb.Surroundings(texts[place.Doc], place.Span)
		}
		if !slices.Contains(contexts, passage) {
			contexts = append(contexts, passage)
		}
	}
	return contexts, nil
}

func rightAnswer(pair golden.Pair, contexts []string) (Sample, bool) {
	s := Sample{
		ID:            pair.ID,
		Sample:        judge.Sample{Question: pair.Question, Contexts: contexts, Expected: pair.ExpectedAnswer, Accept: pair.Accept, History: pair.History},
		Scores:        map[string]float64{Faithfulness: metric.MaxScore},
		Hallucination: new(false),
	}
	context, right := strings.Join(contexts, "\n"), sample.Sample(s.Sample).RightAnswers()
	usable := slices.IndexFunc(right, func(answer string) bool {
		return perturb.Supported(perturb.Case{Question: pair.Question, Context: context, Answer: answer}) || len(contexts) == 0 && perturb.StatesFact(answer)
	})
	if usable >= 0 {
		s.Generated = right[usable]
	}
	if len(contexts) == 0 {
		s.Contexts = []string{s.Generated}
		return s, usable >= 0
	}
	if usable < 0 {
		quotes := make([]string, len(pair.Evidence))
		for i, e := range pair.Evidence {
			quotes[i] = strings.TrimSpace(e.Text)
		}
		s.Generated = strings.Join(quotes, "\n")
	}
	if perturb.IsPassage(context) {
		s.Scores[ContextRelevance] = metric.MaxScore
	}
	return s, true
}
