// Package tune answers "which chunker, size and top-k?" for a corpus and its
// golden questions, within a budget of context tokens.
//
//	func TestSettings(t *testing.T) {
//		suite := evaltest.Suite{
//			Pairs: golden.Pairs(t, "testdata/questions.yaml"),
//			Docs:  golden.Docs(t, "testdata/docs"),
//		}
//		tune.Search{Suite: suite, MaxContextTokens: 1000}.Run(t)
//	}
//
// Under go test -v that logs the best setting, the cheapest that is about as
// good, the line of Go for each, and the score to expect on new questions.
//
// By default it needs no model, and chooses by how much of the pairs' evidence is
// retrieved. With a judged [Search.Metric] it narrows the field that way first,
// and says what the judge will cost before it asks.
package tune
