// Package report describes the outcome of one Run or Compare in plain values,
// and writes it for programs (JSON), for pull requests (Markdown and GitHub
// annotations) and for browsers (one self-contained page).
//
// It uses neither html/template nor text/template, which would switch off the
// linker's dead-code elimination in every test binary that imports evaltest.
package report

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/ragtest/ragtest/internal/eval/gate"
)

// Report is one Run or Compare. It is also the result file, so a change to a
// field's name or meaning needs a new [Version].
type Report struct {
	Version    int        `json:"version"`
	Package    string     `json:"package"`
	Test       string     `json:"test"`
	TestFailed bool       `json:"test_failed"`
	Shard      string     `json:"shard,omitempty"`     // "2/3"
	Error      string     `json:"error,omitempty"`     // why no question could be asked
	Unchecked  []string   `json:"unchecked,omitempty"` // a sentence on each thing that no gate decided on
	Metrics    []Metric   `json:"metrics"`             // those measured; the first ranks the systems
	Systems    []System   `json:"systems"`             // best first
	Questions  []Question `json:"questions"`
	Passages   []Passage  `json:"passages"` // each retrieved text, once

	Ranking *Ranking `json:"ranking,omitempty"` // set if several systems were compared
	Search  *Search  `json:"search,omitempty"`  // set by a search for settings
}

// Question is a golden pair that at least one system was asked.
type Question struct {
	ID       string            `json:"id"`
	Text     string            `json:"question"`
	Expected string            `json:"expected_answer,omitempty"`
	Evidence []Quote           `json:"evidence,omitempty"`
	Tags     []string          `json:"tags,omitempty"`
	Meta     map[string]string `json:"meta,omitempty"`
	File     string            `json:"file,omitempty"` // a slash path below the repository's root
	Line     int               `json:"line,omitempty"`
	Rerun    string            `json:"rerun,omitempty"`

	Accept         []string       `json:"accept,omitempty"`
	Unanswerable   bool           `json:"unanswerable,omitempty"`
	History        []Turn         `json:"history,omitempty"`
	Sources        map[string]int `json:"sources,omitempty"`
	MustContain    []string       `json:"must_contain,omitempty"`
	MustNotContain []string       `json:"must_not_contain,omitempty"`
}

// Turn is an earlier message of a conversation.
type Turn struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

// Quote is evidence as the golden set gives it.
type Quote struct {
	Doc  string `json:"doc,omitempty"`
	Text string `json:"text"`
}

// Place is a range of bytes in a document. End 0 means unknown.
type Place struct {
	Doc   string `json:"doc,omitempty"`
	Start int    `json:"start"`
	End   int    `json:"end"`
}

// Passage is a retrieved text, as the system returned it.
type Passage struct {
	Place
	Text string `json:"text"`
}

// System is everything known about one system under test.
type System struct {
	Name         string           `json:"name"`
	Judge        string           `json:"judge,omitempty"`
	Models       []string         `json:"models,omitempty"`
	Warnings     []string         `json:"warnings,omitempty"`
	Baseline     string           `json:"baseline,omitempty"` // names what the answers were compared with
	Unselected   int              `json:"unselected"`         // questions left out by -run, -skip or the shard
	TiedWithBest bool             `json:"tied_with_best"`
	Scores       map[string]Score `json:"scores"`           // by metric key
	Latency      Latency          `json:"latency,omitzero"` // zero unless every answer was really timed
	Usage        Usage            `json:"usage"`
	Gates        []Gate           `json:"gates"`
	Answers      []Answer         `json:"answers"`

	Comparisons []Comparison `json:"comparisons,omitempty"` // failed ones first

	Placing
}

// Score is a metric's mean over one system's answers.
type Score struct {
	Mean     float64   `json:"mean"`
	Interval *Interval `json:"interval,omitempty"`
}

// Interval is a 95% confidence interval.
type Interval struct {
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// Latency is a system's own time for one answer, in seconds.
type Latency struct {
	Median float64 `json:"median_seconds"`
	P95    float64 `json:"p95_seconds"`
}

// Usage counts model calls. Tokens and cost are those of Calls: a replay is free.
type Usage struct {
	Calls        int     `json:"calls"`
	Replayed     int     `json:"replayed"`
	Unpriced     int     `json:"unpriced"`
	InputTokens  int     `json:"input_tokens"`
	OutputTokens int     `json:"output_tokens"`
	CostUSD      float64 `json:"cost_usd"`

	OtherRequests int `json:"other_requests,omitempty"`
}

// Status is how a gate, or a whole run, ended.
type Status string

// A run is undecided when something was left unchecked, as in a shard.
const (
	Passed    Status = "passed"
	Failed    Status = "failed"
	undecided Status = "undecided"
)

// Gate is the outcome of one check on one system.
type Gate struct {
	Name      string   `json:"name"`
	Status    Status   `json:"status"`
	Skipped   bool     `json:"skipped,omitempty"` // it passed, but checked nothing
	Error     string   `json:"error,omitempty"`
	Advice    []string `json:"advice,omitempty"` // each is a purpose, ": " and a command
	Notes     []string `json:"notes,omitempty"`
	Questions []string `json:"questions,omitempty"` // the IDs behind a failure, worst first
	Limits    []string `json:"limits,omitempty"`    // the keys of the metrics that an AtLeast or AtMost in it names

	Comparisons []int `json:"comparisons,omitempty"` // those that it made, as indexes into System.Comparisons
	scope       *gate.Scope
}

// shown is the status for people, to whom a gate that checked nothing has not passed.
func (g Gate) shown() (status Status, words string) {
	if g.Skipped {
		return undecided, "checked nothing"
	}
	return g.Status, string(g.Status)
}

// Answer is what one system did with one question.
type Answer struct {
	ID        string             `json:"id"`
	Text      string             `json:"answer"`
	Error     string             `json:"error,omitempty"`
	Contexts  []int              `json:"contexts,omitempty"` // indexes into Report.Passages, by rank
	Verdicts  []Verdict          `json:"verdicts,omitempty"`
	Scores    map[string]float64 `json:"scores,omitempty"`
	Baseline  map[string]float64 `json:"baseline,omitempty"`
	Bad       bool               `json:"bad,omitempty"` // by its own scores and faults, whatever the gates say
	Diagnosis *Diagnosis         `json:"diagnosis,omitempty"`
	Evidence  []Place            `json:"evidence,omitempty"`
	Usage     Usage              `json:"usage,omitzero"`

	Faults         []string  `json:"faults,omitempty"` // a line for each thing that ragtest itself found wrong
	FirstFault     FaultKind `json:"first_fault,omitempty"`
	ContextSources []string  `json:"context_sources,omitempty"` // for each of Contexts, the relevant source that it is from, or ""
	Latency        float64   `json:"latency_seconds,omitempty"` // 0 if it rests on a replay
	Comparison     *int      `json:"comparison,omitempty"`      // the source of Baseline, as an index into System.Comparisons

	Declined  bool       `json:"declined,omitempty"` // rightly or not
	Citations []Citation `json:"citations,omitempty"`
}

// FaultKind sorts the faults of answers.
type FaultKind string

// The kinds, in the order in which a system could commit them.
const (
	NoSource      FaultKind = "no_source"
	WrongRefusal  FaultKind = "wrong_refusal"
	MissedRefusal FaultKind = "missed_refusal"
	WrongCitation FaultKind = "wrong_citation"
	BrokenPhrase  FaultKind = "broken_phrase"
)

// Verdict is one opinion of the judge. A score of 0 was not measured.
type Verdict struct {
	ContextRelevance float64            `json:"context_relevance"`
	AnswerSimilarity float64            `json:"answer_similarity"`
	Faithfulness     float64            `json:"faithfulness"`
	Hallucination    bool               `json:"hallucination"`
	Reasoning        string             `json:"reasoning"`
	Clamped          bool               `json:"clamped,omitempty"`
	Extra            map[string]float64 `json:"extra,omitempty"`

	HallucinationUnmeasured bool `json:"hallucination_unmeasured,omitempty"`
}

// Stage is the step of a pipeline at which a question went wrong.
type Stage string

// The evidence was Cut by a chunk boundary, whole but Missed by the retriever,
// or Retrieved to no avail.
const (
	Cut       Stage = "cut"
	Missed    Stage = "missed"
	Retrieved Stage = "retrieved"
)

// Diagnosis says how far a question's evidence got.
type Diagnosis struct {
	Stage    Stage  `json:"stage"`
	InPieces bool   `json:"in_pieces,omitempty"` // it was Retrieved, but no one passage holds some quote whole
	Rank     int    `json:"rank,omitempty"`      // of missed evidence, from 1
	Detail   string `json:"detail"`
}

// Sources is what the page needs, beyond a [Report], to show text in place.
type Sources struct {
	Docs   map[string]string  // text by ID
	Chunks map[string][]Place // every chunk, by system name
}

// Version is that of the result files this package writes.
const Version = 1

// JSON returns the result file.
func (r *Report) JSON() ([]byte, error) {
	stamped := *r
	stamped.Version = Version
	var b bytes.Buffer
	enc := json.NewEncoder(&b)
	enc.SetEscapeHTML(false)
	enc.SetIndent("", "\t")
	err := enc.Encode(stamped)
	return b.Bytes(), err
}

// Parse reads a result file.
func Parse(data []byte) (*Report, error) {
	// The version comes first: a newer file may not fit our types at all.
	var head struct{ Version int }
	if err := json.Unmarshal(data, &head); err != nil {
		return nil, fmt.Errorf("not a result file: %w", err)
	}
	switch {
	case head.Version < 1:
		return nil, errors.New("not a result file: it has no version")
	case head.Version > Version:
		return nil, fmt.Errorf("the result file has version %d, and this ragtest reads up to %d: upgrade ragtest", head.Version, Version)
	}
	r := new(Report)
	if err := json.Unmarshal(data, r); err != nil {
		return nil, fmt.Errorf("damaged result file: %w", err)
	}
	if err := r.checkReferences(); err != nil {
		return nil, fmt.Errorf("damaged result file: %w", err)
	}
	return r, nil
}

func (r *Report) checkReferences() error {
	questions := r.questionIndex()
	for _, s := range r.Systems {
		if err := s.checkComparisons(); err != nil {
			return err
		}
		for _, a := range s.Answers {
			if _, ok := questions[a.ID]; !ok {
				return fmt.Errorf("system %q answers %q, which is not among the questions", s.Name, a.ID)
			}
			for _, i := range a.Contexts {
				if i < 0 || i >= len(r.Passages) {
					return fmt.Errorf("system %q, question %q: there is no passage %d", s.Name, a.ID, i)
				}
			}
		}
	}
	return nil
}

func (r *Report) questionIndex() map[string]int {
	index := make(map[string]int, len(r.Questions))
	for i, q := range r.Questions {
		index[q.ID] = i
	}
	return index
}
