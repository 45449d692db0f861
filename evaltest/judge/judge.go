package judge

import (
	"context"

	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/base/metric"
)

// Sample is one answer to judge. Any field may be empty.
type Sample struct {
	Question  string
	Contexts  []string // the retrieved passages
	Expected  string
	Generated string

	// Accept is other right answers, with or without Expected. Similarity is to
	// the closest. Blank ones count for nothing.
	Accept []string

	// History is the turns before Question, oldest first. They tell what it means,
	// and are no source for a claim. The built-in judges read the last 40 and 2 KiB
	// of each, and refuse a role other than "user" and "assistant".
	History []Turn
}

// Turn is one earlier message of a conversation.
type Turn = golden.Turn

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

	// HallucinationUnmeasured says that the judge did not look for a
	// hallucination. It then has no vote on one in a [Panel], and a gate on the
	// rate fails. It is ignored if Hallucination is set.
	HallucinationUnmeasured bool
}

// Judge scores answers. It must be safe for concurrent use.
type Judge interface {
	// ID changes whenever the scores could: model, prompts, settings, version.
	ID() string
	Judge(context.Context, Sample) (Verdict, error)
}

// The built-in scores, by the names that prompts and gates use.
const (
	relevanceKey    = string(metric.ContextRelevance)
	similarityKey   = string(metric.AnswerSimilarity)
	faithfulnessKey = string(metric.Faithfulness)
)

// set stores a score by name. Extra must exist if name is a custom criterion.
func (v *Verdict) set(name string, score float64) {
	switch name {
	case relevanceKey:
		v.ContextRelevance = score
	case similarityKey:
		v.AnswerSimilarity = score
	case faithfulnessKey:
		v.Faithfulness = score
	default:
		v.Extra[name] = score
	}
}

// get returns a score by name, or 0 if it was not measured.
func (v *Verdict) get(name string) float64 {
	switch name {
	case relevanceKey:
		return v.ContextRelevance
	case similarityKey:
		return v.AnswerSimilarity
	case faithfulnessKey:
		return v.Faithfulness
	}
	return v.Extra[name]
}
