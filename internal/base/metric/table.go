package metric

// The built-in metrics.
const (
	ContextRelevance  Name = "context_relevance"
	AnswerSimilarity  Name = "answer_similarity"
	Faithfulness      Name = "faithfulness"
	HallucinationRate Name = "hallucination_rate"
	Overall           Name = "overall"
	EvidenceRecall    Name = "evidence_recall"
	EvidencePrecision Name = "evidence_precision"
	EvidenceIoU       Name = "evidence_iou"
)

// table is in the order in which metrics are shown. A new metric is a row
// here, and its computation in internal/eval/run/measure.go.
var table = []Definition{
	{
		Name: ContextRelevance, Title: "Context relevance", Short: "relevance", Source: Judged,
		Min: MinScore, Max: MaxScore, Baseline: Required, Tracked: true,
		Limits: &Limits{Target: 8, Warning: 6, Meaning: "retrieval needs work"},
	},
	{
		Name: AnswerSimilarity, Title: "Answer similarity", Short: "similarity", Source: Judged, Needs: ExpectedAnswer,
		Min: MinScore, Max: MaxScore, Baseline: Required, Tracked: true,
		Limits: &Limits{Target: 8, Warning: 6, Meaning: "answers are off target"},
	},
	{
		Name: Faithfulness, Title: "Faithfulness", Short: "faithfulness", Source: Judged,
		Min: MinScore, Max: MaxScore, Baseline: Required, Tracked: true,
		Limits: &Limits{Target: 9, Warning: 7, Meaning: "the model adds outside knowledge"},
	},
	{
		Name: HallucinationRate, Title: "Hallucination rate", Short: "hallucination", Source: Judged,
		Max: 1, YesOrNo: true, LowerIsBetter: true, Baseline: Required, Tracked: true,
		Limits: &Limits{Target: 0.1, Warning: 0.2, Meaning: "answers are often fabricated"},
	},
	{
		Name: Overall, Title: "Overall", Short: "overall", Source: Composite,
		Max: MaxScore, Baseline: NotStored,
	},
	{
		Name: EvidenceRecall, Title: "Evidence recall", Short: "recall", Needs: Evidence,
		Max: 1, Baseline: Required, Tracked: true, FailingFall: 0.5,
	},
	{Name: EvidencePrecision, Title: "Evidence precision", Short: "precision", Needs: Evidence, Max: 1},
	{Name: EvidenceIoU, Title: "Evidence IoU", Short: "IoU", Needs: Evidence, Max: 1},
}

// custom describes any criterion of a judge's own.
var custom = Definition{Source: Judged, Min: MinScore, Max: MaxScore, Baseline: Required, Tracked: true}
