package evaltest_test

import (
	"context"
	"fmt"
	"log"
	"testing"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/golden"
)

func ExampleAnswers() {
	t := new(testing.T) // in a test, pass its own

	// One file of deepeval's holds both the golden set and a system's answers.
	const file = "../golden/testdata/tools/deepeval-run.json"
	suite := evaltest.Suite{Pairs: golden.Pairs(t, file)}
	result, err := suite.Evaluate(context.Background(), evaltest.Answers(t, file))
	if err != nil {
		log.Fatal(err)
	}
	q := result.Questions[1]
	fmt.Println(q.Pair.Question, q.Answer.Text, q.Scores[evaltest.EvidenceRecall])
	// Output: Which locker holds lost property? Locker 7. 0
}
