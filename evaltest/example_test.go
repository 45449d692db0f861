package evaltest_test

import (
	"context"
	"errors"
	"fmt"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/strategies"
)

var ferrySuite = evaltest.Suite{
	Docs: []strategies.Document{{ID: "ferry.md", Text: "The first ferry leaves at 6:40.\n\nA bicycle ticket costs 3 euros."}},
	Pairs: []golden.Pair{{
		ID: "first", Question: "When does the first ferry leave?", ExpectedAnswer: "At 6:40.",
		Evidence: []golden.Evidence{{Text: "The first ferry leaves at 6:40."}},
	}, {
		ID: "bicycle", Question: "What does a bicycle ticket cost?", ExpectedAnswer: "3 euros.", Tags: []string{"prices"},
		Evidence: []golden.Evidence{{Text: "A bicycle ticket costs 3 euros."}},
	}},
	Judge: judge.Offline{},
}

// In a test, call Run and Assert in place of Evaluate and Check.
func ExampleSuite_Evaluate() {
	ctx := context.Background()
	result, err := ferrySuite.Evaluate(ctx, ferrySuite.Pipeline(strategies.Sentence{Size: 40}))
	if err != nil {
		panic(err)
	}
	fmt.Println(result.Score(evaltest.EvidenceRecall))
	fmt.Println(result.Check(ctx, evaltest.NoWarningSigns()))
	// Output:
	// 1 true
	// <nil>
}

func ExampleSystemFunc() {
	askBot := func(_ context.Context, _ string) (string, []string, error) {
		return "The first ferry leaves at 7:15.", []string{"The first ferry leaves at 6:40."}, nil
	}
	result, err := ferrySuite.Evaluate(context.Background(), evaltest.SystemFunc(askBot))
	if err != nil {
		panic(err)
	}
	fmt.Println(result.Summary().HallucinationRate)
	// Output: 1
}

func ExampleTagged() {
	ctx := context.Background()
	result, err := ferrySuite.Evaluate(ctx, ferrySuite.Pipeline(strategies.Sentence{Size: 40}))
	if err != nil {
		panic(err)
	}
	noPriceIsInvented := evaltest.Tagged("prices",
		evaltest.EachQuestion(evaltest.AtMost(evaltest.HallucinationRate, 0)))
	fmt.Println(result.Check(ctx, noPriceIsInvented))
	// Output: <nil>
}

func ExampleNoWorseThan() {
	ctx := context.Background()
	before, _ := ferrySuite.Evaluate(ctx, ferrySuite.Pipeline(strategies.Sentence{Size: 40}))
	tiny := ferrySuite.Pipeline(strategies.Fixed{Size: 12})
	tiny.TopK = 1
	after, _ := ferrySuite.Evaluate(ctx, tiny)

	fmt.Println(after.Check(ctx, evaltest.NoWorseThan(before)) != nil)
	fmt.Println(after.Questions[0].Diagnosis.Stage)
	// Output:
	// true
	// cut
}

func ExampleGateFunc() {
	affordable := evaltest.GateFunc(func(_ context.Context, r *evaltest.Result) evaltest.Outcome {
		if r.Usage.CostUSD > 0.50 {
			return evaltest.Outcome{Name: "Affordable", Err: errors.New("the run cost over 50 cents")}
		}
		return evaltest.Outcome{Name: "Affordable"}
	})

	ctx := context.Background()
	result, _ := ferrySuite.Evaluate(ctx, ferrySuite.Pipeline(strategies.Recursive{}))
	fmt.Println(result.Check(ctx, affordable))
	// Output: <nil>
}

func ExampleResults_String() {
	suite := ferrySuite
	suite.Judge = nil
	results := evaltest.Results{}
	for name, size := range map[string]int{"small": 12, "large": 40} {
		pipeline := suite.Pipeline(strategies.Recursive{Size: size})
		pipeline.TopK = 1
		results[name], _ = suite.Evaluate(context.Background(), pipeline)
	}
	fmt.Println(results)
	// Output:
	// 2 questions, no judge
	//
	// #  system  recall             precision          IoU                nDCG               wrong refusal     tokens
	// 1  large   1.000 (1.00-1.00)  1.000 (1.00-1.00)  1.000 (1.00-1.00)  1.000 (1.00-1.00)  0.00 (0.00-0.66)  9
	// 2  small   0.387 (0.39-0.39)  1.000 (1.00-1.00)  0.387 (0.39-0.39)  1.000 (1.00-1.00)  0.50 (0.09-0.91)  2
	// in brackets: 95% interval
	//
	// Highest evidence_recall: large, but only by retrieving more: 3.6 times the tokens of small.
	// Cut to that size, its recall is 0.387 against 0.387. Prefer small, unless 0.613 more recall is worth the tokens.
	// Too few questions to tell (up to 1.00 behind): small.
	// small: 2 bad questions; evidence: 2 cut by a chunk boundary
}
