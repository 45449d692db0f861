package metric

import "math"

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
	HitRate           Name = "hit_rate"
	MRR               Name = "mrr"
	NDCG              Name = "ndcg"
	ContextTokens     Name = "context_tokens"
	WrongRefusalRate  Name = "wrong_refusal_rate"
	MissedRefusalRate Name = "missed_refusal_rate"
	CitationAccuracy  Name = "citation_accuracy"
	PhraseMatch       Name = "phrase_match"
)

// table is in the order in which metrics are shown. A new metric is a row
// here, and its computation in internal/eval/run/measure.go.
var table = []Definition{
	{
		Name: ContextRelevance, Title: "Context relevance", Short: "relevance", Source: Judged, Needs: Answerable,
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
		Name: EvidenceRecall, Title: "Evidence recall", Short: "recall", Needs: Evidence, Part: Retrieval,
		Max: 1, Baseline: Required, Tracked: true, FailingFall: 0.5,
	},
	{Name: EvidencePrecision, Title: "Evidence precision", Short: "precision", Needs: Evidence, Part: Retrieval, Max: 1},
	{Name: EvidenceIoU, Title: "Evidence IoU", Short: "IoU", Needs: Evidence, Part: Retrieval, Max: 1},
	{
		Name: HitRate, Title: "Hit rate", Short: "hit", Needs: Relevant, Part: Retrieval,
		Max: 1, YesOrNo: true, Tracked: true, Quiet: true, FailingFall: 1,
	},
	{Name: MRR, Title: "MRR", Short: "MRR", Needs: Relevant, Part: Retrieval, Max: 1, Tracked: true, Quiet: true},
	{Name: NDCG, Title: "nDCG", Short: "nDCG", Needs: Relevant, Part: Retrieval, Max: 1, Tracked: true, Quiet: true},
	{
		Name: ContextTokens, Title: "Context tokens", Short: "tokens", Part: Retrieval,
		Max: math.MaxInt32, Count: true, LowerIsBetter: true, Baseline: NotStored,
	},
	{
		Name: WrongRefusalRate, Title: "Wrong refusal rate", Short: "wrong refusal", Needs: Answerable, Part: Answer,
		Max: 1, YesOrNo: true, LowerIsBetter: true, Tracked: true, Quiet: true, FailingFall: 1, Fallible: true,
	},
	{
		Name: MissedRefusalRate, Title: "Missed refusal rate", Short: "missed refusal", Needs: Unanswerable, Part: Answer,
		Max: 1, YesOrNo: true, LowerIsBetter: true, Tracked: true, Quiet: true, FailingFall: 1,
	},
	{
		Name: CitationAccuracy, Title: "Citation accuracy", Short: "citations", Needs: Citations, Part: Answer,
		Max: 1, Tracked: true, Quiet: true, FailingFall: AnyFall,
	},
	{
		Name: PhraseMatch, Title: "Phrase match", Short: "phrases", Needs: Phrases, Part: Answer,
		Max: 1, Tracked: true, Quiet: true, FailingFall: AnyFall,
	},
}

// AnyFall is the smallest that a baseline can show.
const AnyFall = 1e-4

// The rows of any criterion of a judge's own, and of any of Suite.Scorers.
var (
	criterion = Definition{Source: Judged, Part: Answer, Min: MinScore, Max: MaxScore, Baseline: Required, Tracked: true}
	scorer    = Definition{Part: Answer, Max: 1, Tracked: true, Quiet: true, FailingFall: 0.5}
)
