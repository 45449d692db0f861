//go:build scenario

// Package scenario holds tests as a user would write them. SCENARIO in the
// environment says what is wrong with the system, and package suite checks the outcome.
package scenario

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"testing"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/base/modelcall"
)

// Start-up would panic if evaltest registered this flag too.
var _ = flag.Bool("update", false, "the user's own flag")

// awkward IDs collide, or mean something to -run, a shell or a CI runner.
var awkward = []string{"a", "a/b", "a b", "a_b", "a#01", "it's (1+1)?|[x]", "##[group]", "价格"}

type scripted struct{}

func (scripted) ID() string { return "scripted" }

func (scripted) Judge(_ context.Context, s judge.Sample) (judge.Verdict, error) {
	if s.Generated == "wrong" {
		return judge.Verdict{ContextRelevance: 1, AnswerSimilarity: 1, Faithfulness: 1, Hallucination: true, Reasoning: "it is wrong"}, nil
	}
	return judge.Verdict{ContextRelevance: 9, AnswerSimilarity: 9, Faithfulness: 9}, nil
}

func suite() evaltest.Suite {
	s := evaltest.Suite{Judge: scripted{}}
	for _, id := range awkward {
		s.Pairs = append(s.Pairs, golden.Pair{ID: id, Question: id, ExpectedAnswer: "right", Tags: []string{"all"}})
	}
	s.Pairs[1].Tags, s.Pairs[1].Evidence = []string{"all", "second"}, []golden.Evidence{{Text: "right"}}
	if phrase := os.Getenv("PHRASE"); phrase != "" {
		s.Pairs[0].MustContain = []string{phrase}
	}
	return s
}

func system(name, fault string) evaltest.SystemFunc {
	return func(ctx context.Context, question string) (string, []string, error) {
		fmt.Printf("asked %s %x\n", name, question)
		switch fault {
		case "wrong", "wrong " + question:
			return "wrong", nil, nil
		case "error":
			return "", nil, errors.New("the service is down")
		case "fatal":
			return "", nil, fmt.Errorf("%w: the key was refused", modelcall.ErrFatal)
		case "hang":
			select {}
		}
		return "right", []string{"right"}, ctx.Err()
	}
}

func TestGate(t *testing.T) {
	s := suite()
	good := s.Run(t, system("good", ""))
	r := s.Run(t, system("mine", os.Getenv("SCENARIO")))
	evaltest.Assert(t, r, map[string]evaltest.Gate{
		"NoWarningSigns": evaltest.NoWarningSigns(),
		"MeetsTargets":   evaltest.MeetsTargets(),
		"AtLeast":        evaltest.AtLeast(evaltest.Overall, 8),
		"AtMost":         evaltest.AtMost(evaltest.HallucinationRate, 0),
		"NoRegression":   evaltest.NoRegression("baseline.json"),
		"NoWorseThan":    evaltest.NoWorseThan(good),
		"Tagged":         evaltest.Tagged("all", evaltest.NoWarningSigns()),
		"EachQuestion":   evaltest.EachQuestion(evaltest.NoWarningSigns()),
	}[os.Getenv("GATE")])
}

func TestCompare(t *testing.T) {
	fault := os.Getenv("SCENARIO")
	results := suite().Compare(t, map[string]evaltest.System{"one": system("one", fault), "two/x": system("two", fault)})
	if os.Getenv("GATE") != "none" {
		evaltest.Assert(t, results["one"], evaltest.NoWarningSigns())
	}
}

func TestCandidate(t *testing.T) {
	results := suite().Compare(t, map[string]evaltest.System{"prod": system("prod", ""), "new": system("new", os.Getenv("SCENARIO"))})
	gates := []evaltest.Gate{evaltest.NoWorseThan(results["prod"])}
	switch os.Getenv("GATE") {
	case "NoWarningSigns":
		gates = append(gates, evaltest.NoWarningSigns())
	case "Tagged":
		gates = append(gates, evaltest.Tagged("second", evaltest.NoWarningSigns()))
	}
	evaltest.Assert(t, results["new"], gates...)
}

func TestAlone(t *testing.T) {
	r := suite().Run(t, system("mine", os.Getenv("SCENARIO")))
	if gate, ok := map[string]evaltest.Gate{
		"NoRegression": evaltest.NoRegression("baseline.json"),
		"Tagged":       evaltest.Tagged("second", evaltest.NoWarningSigns()),
		"TaggedRecall": evaltest.Tagged("all", evaltest.AtLeast(evaltest.EvidenceRecall, 0.5)),
		"Phrases":      evaltest.Tagged("all", evaltest.EachQuestion(evaltest.AtLeast(evaltest.PhraseMatch, 1))),
		"Itself":       evaltest.NoWorseThan(r),
		"Recall":       evaltest.AtLeast(evaltest.EvidenceRecall, 0.5),
	}[os.Getenv("GATE")]; ok {
		evaltest.Assert(t, r, gate)
	}
}

func TestEmpty(t *testing.T) { evaltest.Suite{}.Run(t, system("mine", "")) }
