package report

import "math"

const (
	// sourceBudget is about the most bytes of retrieved and source text in a page.
	sourceBudget = 8 << 20
	// evidenceMargin is the bytes of source kept on each side of the evidence.
	evidenceMargin = 400
)

// pageData is what the page's script reads; assets/data.js has the same types.
// Answers repeat across systems, so their texts are indexes into Texts.
type pageData struct {
	Metrics   []Metric      `json:"metrics"`
	Questions []Question    `json:"questions"`
	Systems   []pageSystem  `json:"systems"`
	Passages  []pagePassage `json:"passages"`
	Excerpts  []excerpt     `json:"excerpts"`
	Texts     []string      `json:"texts"`
}

type pageSystem struct {
	Name       string        `json:"name"`
	Answers    []*pageAnswer `json:"answers"`    // by question; null where not asked
	Boundaries map[int][]int `json:"boundaries"` // by excerpt
}

type pageAnswer struct {
	Text      int        `json:"text"`
	Error     int        `json:"error,omitempty"`
	Diagnosis int        `json:"diagnosis,omitempty"`
	Reasons   []int      `json:"reasons,omitempty"`
	Scores    []*float64 `json:"scores,omitempty"` // by metric
	Baseline  []*float64 `json:"baseline,omitempty"`
	Failing   bool       `json:"failing,omitempty"`
	Blamed    int        `json:"blamed,omitempty"` // its place among those behind a failed gate
	Contexts  []int      `json:"contexts,omitempty"`
	Evidence  []extent   `json:"evidence,omitempty"`
	Omitted   bool       `json:"omitted,omitempty"` // its source text did not fit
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
	texts    map[string]int
	passages map[int]int // from the report's indexes to the page's
}

func (r *Report) pageData(src Sources, budget int) pageData {
	b := pageBuilder{
		Report: r,
		data: pageData{
			Metrics: append([]Metric{}, r.Metrics...), Questions: append([]Question{}, r.Questions...),
			Systems: []pageSystem{}, Passages: []pagePassage{}, Texts: []string{""},
		},
		source: newExcerpts(src.Docs), texts: map[string]int{"": 0}, passages: map[int]int{},
	}
	shown := b.takeSources(budget)
	b.source.cut()
	b.data.Excerpts = append([]excerpt{}, b.source.all...)
	questions := r.questionIndex()
	for _, s := range r.Systems {
		ps := pageSystem{s.Name, make([]*pageAnswer, len(r.Questions)), b.source.boundaries(src.Chunks[s.Name])}
		blamed := s.blamed()
		for i := range s.Answers {
			a := &s.Answers[i]
			ps.Answers[questions[a.ID]] = b.answer(a, blamed, shown[a])
		}
		b.data.Systems = append(b.data.Systems, ps)
	}
	return b.data
}

// takeSources spends the budget on the answers that a reviewer opens first:
// those behind a failed gate, then other failing ones, then the rest.
func (b *pageBuilder) takeSources(budget int) map[*Answer]bool {
	shown, paid := map[*Answer]bool{}, map[int]bool{}
	take := func(a *Answer) {
		if shown[a] || budget <= 0 {
			return
		}
		shown[a] = true
		for _, p := range a.Evidence {
			budget -= b.source.take(p, evidenceMargin)
		}
		for _, i := range a.Contexts {
			if p := b.Passages[i]; b.verbatim(p) {
				budget -= b.source.take(p.Place, 0)
			} else if !paid[i] {
				paid[i] = true
				budget -= len(p.Text) + b.source.take(p.Place, 0)
			}
		}
	}
	failures := b.failures()
	for turn := range b.Questions {
		for _, f := range failures {
			if turn < len(f.findings) {
				take(f.findings[turn].Answer)
			}
		}
	}
	for _, failing := range []bool{true, false} {
		for turn := range b.Questions {
			for _, s := range b.Systems {
				if turn < len(s.Answers) && s.Answers[turn].failing(nil) == failing {
					take(&s.Answers[turn])
				}
			}
		}
	}
	return shown
}

func (b *pageBuilder) verbatim(p Passage) bool {
	return b.source.holds(p.Place) && b.source.docs[p.Doc][p.Start:p.End] == p.Text
}

func (b *pageBuilder) answer(a *Answer, blamed map[string]int, shown bool) *pageAnswer {
	pa := &pageAnswer{
		Text: b.text(a.Text), Error: b.text(a.Error), Diagnosis: b.text(a.diagnosis()),
		Scores: b.byMetric(a.Scores), Baseline: b.byMetric(a.Baseline),
		Failing: a.failing(blamed), Blamed: blamed[a.ID], Omitted: !shown,
	}
	for _, v := range a.Verdicts {
		pa.Reasons = append(pa.Reasons, b.text(v.Reasoning))
	}
	if !shown {
		return pa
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
