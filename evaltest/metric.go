package evaltest

// Metric names a measure of quality. Any key of [judge.Verdict.Extra] or
// [Suite.Scorers] is one too.
type Metric string

// The built-in metrics.
const (
	ContextRelevance  Metric = "context_relevance"  // 1..10: do the chunks answer the question?
	AnswerSimilarity  Metric = "answer_similarity"  // 1..10: is it the expected answer?
	Faithfulness      Metric = "faithfulness"       // 1..10: does it rest on the context?
	HallucinationRate Metric = "hallucination_rate" // 0..1, lower is better
	Overall           Metric = "overall"            // 0..10: see [Summary.Overall]
	EvidenceRecall    Metric = "evidence_recall"    // 0..1: the share of the evidence that was retrieved
	EvidencePrecision Metric = "evidence_precision" // 0..1: the share of the retrieved text that is evidence
	EvidenceIoU       Metric = "evidence_iou"       // 0..1: intersection over union of the two

	// These three rank distinct documents for a pair with Sources, and chunks for one with only Evidence.
	HitRate Metric = "hit_rate" // 0..1: some relevant document or evidence was retrieved
	MRR     Metric = "mrr"      // 0..1: one over the rank of the first, cut at 10
	NDCG    Metric = "ndcg"     // 0..1: as trec_eval's ndcg_cut.10

	ContextTokens     Metric = "context_tokens"      // retrieved per question, in cl100k_base; lower is better
	WrongRefusalRate  Metric = "wrong_refusal_rate"  // 0..1 of answerable questions: declined, or answered with nothing
	MissedRefusalRate Metric = "missed_refusal_rate" // 0..1 of unanswerable questions: not declined
	CitationAccuracy  Metric = "citation_accuracy"   // 0..1 of an answer's citations: they point at something retrieved
	PhraseMatch       Metric = "phrase_match"        // 0..1 of a pair's MustContain and MustNotContain: they hold
)
