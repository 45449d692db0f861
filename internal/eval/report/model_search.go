package report

import "github.com/ragtest/ragtest/internal/eval/choice"

// Search is what a search for settings tried and chose. The report's systems are
// then the few candidates that were run in full, under the same names.
type Search struct {
	Metric           string      `json:"metric"` // the key of the candidates' score, one of Report.Metrics
	MaxContextTokens int         `json:"max_context_tokens"`
	Tried            int         `json:"tried"` // candidates within the budget, before any narrowing
	Best             Choice      `json:"best"`
	Cheapest         Choice      `json:"cheapest"`
	Expected         float64     `json:"expected"` // of the best on new questions
	TooFewQuestions  bool        `json:"too_few_questions,omitempty"`
	Candidates       []Candidate `json:"candidates"` // best first
}

// Choice is a recommended candidate.
type Choice struct {
	Name string `json:"name"`
	Go   string `json:"go"` // the expression that builds its pipeline
}

// Candidate is one chunker, retriever and top-k.
type Candidate struct {
	Name          string  `json:"name"`
	Kind          string  `json:"kind"` // of its chunker, such as "Recursive"
	Score         float64 `json:"score"`
	ContextTokens float64 `json:"context_tokens"`

	Standing    choice.Standing `json:"standing,omitempty"`
	Shortlisted bool            `json:"shortlisted,omitempty"` // the log shows it
}
