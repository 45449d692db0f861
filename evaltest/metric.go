package evaltest

// Metric names a measure of quality. Any key of [judge.Verdict.Extra] is one too.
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
)
