package report

import (
	"math"
	"slices"
	"strings"

	"github.com/ragtest/ragtest/internal/eval/run"
	"github.com/ragtest/ragtest/internal/score/phrase"
)

const (
	// sourceBudget is about the most bytes of retrieved and source text in a page.
	sourceBudget = 8 << 20
	// historyBudget is the same for the earlier turns of conversations.
	historyBudget = 2 << 20
	// evidenceMargin is the bytes of source kept on each side of the evidence.
	evidenceMargin = 400
)

// pageData is what the page's script reads; assets/data.js has the same types.
// Answers repeat across systems, so their texts are indexes into Texts.
type pageData struct {
	Metrics   []Metric       `json:"metrics"`
	Questions []pageQuestion `json:"questions"`
	Systems   []pageSystem   `json:"systems"`
	Passages  []pagePassage  `json:"passages"`
	Excerpts  []excerpt      `json:"excerpts"`
	Texts     []string       `json:"texts"`
}

type pageQuestion struct {
	Question              // without History, and without Meta, which may repeat it
	Turns        [][2]int `json:"turns,omitempty"` // each one's role and content, newest first
	TurnsLeftOut int      `json:"turns_left_out,omitempty"`
}

type pageSystem struct {
	Name       string        `json:"name"`
	Measured   []bool        `json:"measured"`   // by metric; an answer then lacks only a score that does not apply
	Answers    []*pageAnswer `json:"answers"`    // by question; null where not asked
	Boundaries map[int][]int `json:"boundaries"` // by excerpt
}

type pageAnswer struct {
	Text      int        `json:"text"`
	Error     int        `json:"error,omitempty"`
	Diagnosis int        `json:"diagnosis,omitempty"`
	Reasons   []int      `json:"reasons,omitempty"`
	Faults    []int      `json:"faults,omitempty"`
	Latency   float64    `json:"latency,omitempty"` // seconds
	Scores    []*float64 `json:"scores,omitempty"`  // by metric
	Baseline  []*float64 `json:"baseline,omitempty"`
	Compared  int        `json:"compared,omitempty"` // names the source of Baseline
	Failing   bool       `json:"failing,omitempty"`
	Blamed    int        `json:"blamed,omitempty"` // its place among those behind a failed gate
	Contexts  []int      `json:"contexts,omitempty"`
	Sources   []int      `json:"sources,omitempty"` // by context
	Evidence  []extent   `json:"evidence,omitempty"`
	Omitted   bool       `json:"omitted,omitempty"` // its source text did not fit
	Docs      []int      `json:"docs,omitempty"`    // if Omitted, those retrieved, for the search

	Declined  bool       `json:"declined,omitempty"`
	Citations []Citation `json:"citations,omitempty"` // with offsets as JavaScript counts
	Missing   []string   `json:"missing,omitempty"`   // of the question's MustContain
	Forbidden []string   `json:"forbidden,omitempty"` // of its MustNotContain
}

type pagePassage struct {
	Doc  string  `json:"doc,omitempty"`
	At   *extent `json:"at,omitempty"`
	Text int     `json:"text,omitempty"` // set unless it is exactly the source at At
}

// pageBuilder gathers the texts and passages that the answers refer to.
type pageBuilder struct {
	*Report
	data     pageData
	source   *excerpts
	timed    bool // latency is shown
	texts    map[string]int
	passages map[int]int // from the report's indexes to the page's
}

func (r *Report) pageData(src Sources, budget int) pageData {
	b := pageBuilder{
		Report: r,
		data: pageData{
			Metrics: append([]Metric{}, r.Metrics...), Systems: []pageSystem{}, Passages: []pagePassage{}, Texts: []string{""},
		},
		source: newExcerpts(src.Docs), timed: r.timed(), texts: map[string]int{"": 0}, passages: map[int]int{},
	}
	answers := r.byUrgency()
	shown := b.takeSources(answers, budget)
	b.takeQuestions(answers, historyBudget)
	b.source.cut()
	b.data.Excerpts = append([]excerpt{}, b.source.all...)
	questions := r.questionIndex()
	for _, s := range r.Systems {
		ps := pageSystem{s.Name, []bool{}, make([]*pageAnswer, len(r.Questions)), b.source.boundaries(src.Chunks[s.Name])}
		for _, m := range r.Metrics {
			_, measured := s.Scores[m.Key]
			ps.Measured = append(ps.Measured, measured)
		}
		blamed := s.blamed()
		for i := range s.Answers {
			a := &s.Answers[i]
			ps.Answers[questions[a.ID]] = b.answer(r.Questions[questions[a.ID]], a, blamed, shown[a])
			ps.Answers[questions[a.ID]].Compared = b.text(s.comparedWith(a))
		}
		b.data.Systems = append(b.data.Systems, ps)
	}
	return b.data
}

// timed reports whether the latency of single answers is of interest: one is slow, or a gate limits it.
func (r *Report) timed() bool {
	return slices.ContainsFunc(r.Systems, func(s System) bool {
		return slices.ContainsFunc(s.Answers, func(a Answer) bool { return a.Latency >= run.NoticeableLatency.Seconds() }) ||
			slices.ContainsFunc(s.Gates, func(g Gate) bool { return strings.Contains(g.Name, "LatencyAtMost(") })
	})
}

func (b *pageBuilder) verbatim(p Passage) bool {
	return b.source.holds(p.Place) && b.source.docs[p.Doc][p.Start:p.End] == p.Text
}

func (b *pageBuilder) answer(q Question, a *Answer, blamed map[string]int, shown bool) *pageAnswer {
	pa := &pageAnswer{
		Text: b.text(a.Text), Error: b.text(a.Error), Diagnosis: b.text(a.diagnosis(blamed[a.ID] > 0)),
		Scores: b.byMetric(a.Scores), Baseline: b.byMetric(a.Baseline),
		Failing: a.failing(blamed), Blamed: blamed[a.ID], Omitted: !shown,
		Declined: a.Declined, Citations: a.citationsInUnits(),
	}
	if len(q.MustContain)+len(q.MustNotContain) > 0 && a.Error == "" {
		pa.Missing, pa.Forbidden = phrase.Check(a.Text, q.MustContain, q.MustNotContain)
	}
	for _, v := range a.Verdicts {
		pa.Reasons = append(pa.Reasons, b.text(v.Reasoning))
	}
	for _, fault := range a.Faults {
		pa.Faults = append(pa.Faults, b.text(fault))
	}
	if b.timed {
		pa.Latency = math.Ceil(a.Latency*1e4) / 1e4
	}
	if !shown {
		for _, i := range a.Contexts {
			pa.Docs = append(pa.Docs, b.text(b.Passages[i].Doc))
		}
		slices.Sort(pa.Docs)
		pa.Docs = slices.Compact(pa.Docs)
		return pa
	}
	for _, doc := range a.ContextSources {
		pa.Sources = append(pa.Sources, b.text(doc))
	}
	for _, i := range a.Contexts {
		pa.Contexts = append(pa.Contexts, b.passage(i))
	}
	for _, p := range a.Evidence {
		if at, ok := b.source.locate(p); ok {
			pa.Evidence = append(pa.Evidence, at)
		}
	}
	return pa
}

func (b *pageBuilder) passage(i int) int {
	if j, ok := b.passages[i]; ok {
		return j
	}
	p := b.Passages[i]
	pp := pagePassage{Doc: p.Doc}
	if at, ok := b.source.locate(p.Place); ok && b.source.holds(p.Place) {
		pp.At = &at
	}
	if pp.At == nil || !b.verbatim(p) {
		pp.Text = b.text(p.Text)
	}
	b.passages[i] = len(b.data.Passages)
	b.data.Passages = append(b.data.Passages, pp)
	return b.passages[i]
}

func (b *pageBuilder) text(s string) int {
	i, ok := b.texts[s]
	if !ok {
		i = len(b.data.Texts)
		b.texts[s], b.data.Texts = i, append(b.data.Texts, s)
	}
	return i
}

func (b *pageBuilder) byMetric(scores map[string]float64) []*float64 {
	if len(scores) == 0 {
		return nil
	}
	list := make([]*float64, len(b.Metrics))
	for i, m := range b.Metrics {
		if v, ok := scores[m.Key]; ok {
			list[i] = new(math.Round(v*1e4) / 1e4)
		}
	}
	return list
}
