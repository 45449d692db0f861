// Package calibrate measures how often a judge is right, and makes that a test.
//
//	suite := calibrate.Suite{
//		Judge:   judge.LLM{API: evaltest.OpenAI(t)},
//		Samples: calibrate.Samples(t, "testdata/labelled.jsonl"),
//	}
//	calibrate.Assert(t, suite.Run(t),
//		calibrate.MinAUROC(calibrate.Faithfulness, 0.85),
//		calibrate.MinBalancedAccuracy(calibrate.Hallucination, 0.8),
//	)
//
// The [Report] gives, for each labelled metric, AUROC, balanced accuracy at the
// gates' threshold and rank correlation, each with an interval, and then the
// worst disagreements. With floors asserted, a change of the judge's model or
// prompt is gated like any other. Its calls are recorded and replayed as usual.
//
// # Without labels
//
// [Probes] turns golden pairs into answers known to be right and known to be
// wrong. The report then says how many of each kind the judge tells apart, and
// [MinToldApart] puts a floor under that.
//
// # Labelled files
//
// Each line is one JSON object, here spread over three:
//
//	{"id": "a1", "question": "...", "contexts": ["..."],
//	 "expected_answer": "...", "generated_answer": "...",
//	 "labels": {"faithfulness": 2, "hallucination": true, "tone": 9}}
//
// It may also have "accept", a list of other right answers, and "history", the
// earlier turns as {"role": "user", "content": "..."}.
//
// Give only the labels that were judged. hallucination is true or false. Any
// other is a score from 1 to 10, and counts as good from 5.5.
package calibrate
