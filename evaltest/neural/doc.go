// Package neural runs small models in the test's own process, in pure Go and with
// no key. [Judge] scores answers however they are worded:
//
//	suite := evaltest.Suite{Pairs: pairs, Judge: neural.Judge{}}
//
// [Embedder] and [Reranker] do the same for vector, hybrid and reranked retrieval,
// and for semantic chunking. No other package links the models in.
//
// A model is downloaded from the Hugging Face hub when it is first needed, into the
// cache that Python's huggingface_hub uses. If it cannot be had, the run fails and
// says why. Downloads and long runs report their progress on standard error, which
// go test -v shows. These settings apply:
//
//	HF_HOME, HF_HUB_CACHE  where models are kept
//	HF_HUB_OFFLINE         1 forbids downloads
//	HF_ENDPOINT, HF_TOKEN  a mirror of the hub, and a token for it
//	RAGTEST_CACHE          the folder for the models' results, or off
//
// All callers share one worker for each core. The models want amd64 with AVX2, or
// arm64: elsewhere they give the same results forty or more times more slowly.
package neural
