package judge

import "context"

// Sample is one answer to judge. Any field may be empty.
type Sample struct {
	Question  string
	Contexts  []string // the retrieved passages
	Expected  string
	Generated string
}

// Verdict is a judge's opinion of one [Sample]. Scores run from 1 to 10, and
// 0 means not measured.
type Verdict struct {
	ContextRelevance float64
	AnswerSimilarity float64
	Faithfulness     float64
	Hallucination    bool // the answer states something that the context does not
	Reasoning        string
	Clamped          bool               // a score was outside 1..10 and was moved into it
	Extra            map[string]float64 // custom criteria, 1..10, higher is better
}

// Judge scores answers. It must be safe for concurrent use.
type Judge interface {
	// ID changes whenever the scores could: model, prompts, settings, version.
	ID() string
	Judge(context.Context, Sample) (Verdict, error)
}
