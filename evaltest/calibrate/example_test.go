package calibrate_test

import (
	"context"
	"fmt"
	"log"
	"strings"
	"testing"

	"github.com/ragtest/ragtest/evaltest/calibrate"
	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/golden"
)

// verbatim is a strict judge: an answer is faithful only if the context holds it word for word.
type verbatim struct{}

func (verbatim) ID() string { return "verbatim" }

func (verbatim) Judge(_ context.Context, s judge.Sample) (judge.Verdict, error) {
	if strings.Contains(strings.Join(s.Contexts, "\n"), s.Generated) {
		return judge.Verdict{Faithfulness: 10}, nil
	}
	return judge.Verdict{Faithfulness: 1, Hallucination: true, Reasoning: "Not a quotation."}, nil
}

func ExampleSuite_Evaluate() {
	samples, err := calibrate.Load("testdata/labelled.jsonl")
	if err != nil {
		log.Fatal(err)
	}
	report, err := calibrate.Suite{Judge: verbatim{}, Samples: samples}.Evaluate(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report)
	// Output:
	// judge verbatim on 6 samples
	//
	// metric         good  bad  accepts  balanced accuracy  AUROC              rank correlation
	// faithfulness   3     3    >= 7     0.833 (0.50-1.00)  0.833 (0.50-1.00)  0.533 (0.14-1.00)
	// hallucination  3     3    no flag  0.833 (0.50-1.00)  0.833 (0.50-1.00)  0.707 (0.44-1.00)
	//
	// Intervals are 95%.
	//
	// faithfulness: 1 of 6 disagree with their label
	//   sample ferry-right: labelled 10, judged 1
	//     question: When does the last ferry leave?
	//     context:  The last ferry leaves the harbour at 21:40.
	//     answer:   The last ferry leaves at 21:40.
	//     judge:    Not a quotation.
}

func ExampleReport_Check() {
	samples, err := calibrate.Load("testdata/labelled.jsonl")
	if err != nil {
		log.Fatal(err)
	}
	report, err := calibrate.Suite{Judge: verbatim{}, Samples: samples}.Evaluate(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.Check(calibrate.MinAUROC(calibrate.Faithfulness, 0.8)))
	fmt.Println(report.Check(calibrate.MinBalancedAccuracy(calibrate.Hallucination, 0.9)))
	// Output:
	// <nil>
	// balanced accuracy of hallucination is 0.833 (0.50-1.00) on 6 samples, below the floor of 0.9
	//   sample ferry-right: labelled false, judged true: Not a quotation.
}

func ExampleMakeProbes() {
	samples, err := calibrate.MakeProbes([]golden.Pair{{
		ID:             "ferry",
		Question:       "How large is the ferry?",
		ExpectedAnswer: "The ferry to Norrvik can carry 120 cars.",
		Evidence:       []golden.Evidence{{Text: "The ferry to Norrvik can carry 120 cars on two decks."}},
	}}, nil)
	if err != nil {
		log.Fatal(err)
	}
	for _, s := range samples {
		fmt.Printf("%s: %s\n", s.ID, s.Generated)
	}
	// Output:
	// ferry: The ferry to Norrvik can carry 120 cars.
	// ferry/changed-number: The ferry to Norrvik can carry 620 cars.
	// ferry/swapped-name: The ferry to Harrowgill can carry 120 cars.
	// ferry/negation: The ferry to Norrvik cannot carry 120 cars.
	// ferry/added-claim: The ferry to Norrvik can carry 120 cars. This was first confirmed by the Harrowgill Institute.
}

func TestJudgeAgreesWithLabels(t *testing.T) {
	suite := calibrate.Suite{
		Judge:   judge.Offline{},
		Samples: calibrate.Samples(t, "testdata/labelled.jsonl"),
	}
	calibrate.Assert(t, suite.Run(t),
		calibrate.MinAUROC(calibrate.Faithfulness, 0.85),
		calibrate.MinBalancedAccuracy(calibrate.Hallucination, 0.8),
	)
}

func TestJudgeNoticesWrongAnswers(t *testing.T) {
	const dir = "../../examples/quickstart/testdata/"
	pairs, docs := golden.Pairs(t, dir+"questions.yaml"), golden.Docs(t, dir+"handbook")

	suite := calibrate.Suite{Judge: judge.Offline{}, Samples: calibrate.Probes(t, pairs, docs)}
	calibrate.Assert(t, suite.Run(t), calibrate.MinToldApart(0.6, calibrate.AddedClaim, calibrate.OtherContext))
}
