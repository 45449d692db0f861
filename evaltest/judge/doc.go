// Package judge scores one answer of a RAG system against its question, its
// retrieved passages and the expected answer.
//
//	suite := evaltest.Suite{
//		Pairs: golden.Pairs(t, "testdata/questions.yaml"),
//		Judge: judge.LLM{API: evaltest.OpenAI(t)},
//	}
//	evaltest.Assert(t, suite.Run(t, system), evaltest.NoWarningSigns())
//
// [LLM] asks a chat model on any OpenAI-compatible server, once per answer, and
// can score criteria of your own in the same call. [Offline] needs no model, key
// or network, and compares words. Package evaltest/neural has a keyless judge that
// understands rewording. [Panel] makes several judges one. Anything else that
// implements [Judge] works in their place.
//
// # Scores
//
// All judges share one scale, so that a threshold means the same under each:
//
//	       ContextRelevance    AnswerSimilarity    Faithfulness
//	9-10   answers directly    nearly identical    entirely from the context
//	7-8    highly relevant     most key points     mostly
//	5-6    somewhat relevant   some key points     partly
//	3-4    partly relevant     partly correct      some outside knowledge
//	1-2    not relevant        wholly different    mostly outside knowledge
//
// A score of 0 means not measured, as similarity is without an expected answer.
// A hallucination is a statement that the context does not make, true or not.
//
// # Environment
//
// RAGTEST_MODEL names the model of an [LLM] whose Model is empty.
package judge
