// Package evaltest makes the quality of a RAG system an ordinary go test.
//
//	func TestSupportBot(t *testing.T) {
//		suite := evaltest.Suite{
//			Pairs: golden.Pairs(t, "testdata/questions.yaml"),
//			Judge: judge.LLM{API: evaltest.OpenAI(t)}, // asked once, then replayed with no key
//		}
//		result := suite.Run(t, evaltest.SystemFunc(askBot))
//		evaltest.Assert(t, result, evaltest.NoWarningSigns())
//	}
//
// A [Suite] puts golden questions to a [System] and has a judge score the
// answers. [Suite.Compare] ranks several systems, such as one
// [Suite.Pipeline] per chunker. Gates decide whether a [Result] passes:
//
//   - thresholds: [NoWarningSigns], [MeetsTargets], [AtLeast], [AtMost], [LatencyAtMost]
//   - regressions: [NoRegression], [NoWorseThan]
//   - parts of a set: [Tagged], [EachQuestion]
//
// [AssertAnswer] checks one answer in an ordinary table test.
//
// A gate never passes on nothing: an empty set, an errored question, a metric
// that was not measured and a threshold that cannot fail are all failures.
// The wording of messages may change; programs should read the Result.
//
// # Settings
//
// Importing the package registers no flag. These variables are read on every use:
//
//	OPENAI_API_KEY, OPENAI_BASE_URL  the endpoint; a base URL alone suits a local server
//	RAGTEST_MODEL    the chat model where the code names none
//	RAGTEST_MODE     auto, replay, refresh or prune; see [HTTPClient]
//	RAGTEST_UPDATE   1 rewrites baselines and snapshots, as -update does where that flag exists;
//	                 new writes only a baseline's added, edited and removed questions
//	RAGTEST_STRICT   1 fails an update, a shard, a filtered run and a result that no gate saw
//	RAGTEST_BUDGET   the most US dollars that a test binary may spend
//	RAGTEST_SHARD    i/n evaluates one stable part of the questions, and leaves gating to a merged run
//	RAGTEST_REPORT   a folder for HTML, Markdown and JSON reports
package evaltest
