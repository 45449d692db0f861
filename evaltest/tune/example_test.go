package tune_test

import (
	"context"
	"fmt"
	"log"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/evaltest/tune"
	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/strategies"
)

func ExampleSearch_Evaluate() {
	search := tune.Search{
		Suite: evaltest.Suite{
			Docs: []strategies.Document{{ID: "library", Text: "A late book costs 20 cents a day. The reading room closes at nine. Members may borrow six books."}},
			Pairs: []golden.Pair{
				{Question: "What does a late book cost?", Evidence: []golden.Evidence{{Text: "A late book costs 20 cents a day."}}},
				{Question: "When does the reading room close?", Evidence: []golden.Evidence{{Text: "The reading room closes at nine."}}},
			},
		},
		Chunkers:         map[string]strategies.Chunker{"fixed": strategies.Fixed{Size: 25}, "sentence": strategies.Sentence{Size: 40}},
		MaxContextTokens: 20,
	}
	report, err := search.Evaluate(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.Best.Name, "has recall", report.Best.Score)
	fmt.Println("too few questions:", report.TooFewQuestions)
	// Output:
	// sentence, top 1 has recall 1
	// too few questions: true
}
