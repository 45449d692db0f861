package tuning

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/ragtest/ragtest/evaltest/rag"
	"github.com/ragtest/ragtest/internal/base/metric"
	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/eval/choice"
	"github.com/ragtest/ragtest/internal/eval/run"
	"github.com/ragtest/ragtest/internal/eval/terminal"
	"github.com/ragtest/ragtest/internal/eval/wording"
)

// String is the table and the recommendation, safe to print.
func (o *Outcome) String() string {
	lines := slices.Concat([]string{o.heading(), o.table(), ""}, o.recommendation(), o.doubts())
	return safetext.Block(strings.Join(lines, "\n"))
}

func title(m metric.Name) string {
	if m == answerWords {
		return m.String()
	}
	return m.Label()
}

func (c *Candidate) label() string { return run.SystemLabel(c.Name) }

func (o *Outcome) heading() string {
	questions := len(o.Best.values)
	text := fmt.Sprintf("%s within %d context tokens, on %s", wording.Count(o.Tried, "candidate"), o.job.MaxContextTokens,
		wording.Extent(questions, len(o.job.plan.Pairs)-questions))
	if r := o.Best.result; r != nil && r.JudgeID != "" {
		text += ", judge " + safetext.Clip(r.JudgeID, 120)
	}
	if o.Tried > len(o.Candidates) {
		return text + ". The finalists:"
	} else if o.Tried > shortlistLength {
		return text + ". The best of each kind, and some cheaper ones:"
	}
	return text + ":"
}

func (o *Outcome) table() string {
	var others []metric.Name
	if o.job.goal.needsJudge() {
		others = slices.DeleteFunc(slices.Clone(metric.OverallParts), func(m metric.Name) bool { return m == o.Metric })
	}
	if screen := o.job.goal.screen; o.job.goal.needsAnswers() && screen != answerWords {
		others = slices.Insert(others, 0, screen)
	}
	var b strings.Builder
	w := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	fmt.Fprint(w, "#\tcandidate")
	for _, m := range append(others, o.Metric) {
		fmt.Fprint(w, "\t", m.Short())
	}
	fmt.Fprint(w, "\ttokens\tstanding")
	for _, c := range shortlist(o.Candidates) {
		fmt.Fprintf(w, "\n%d\t%s", slices.Index(o.Candidates, c)+1, c.label())
		for _, m := range others {
			text := "-"
			if mean, err := c.result.Mean(m); err == nil {
				text = m.Format(mean)
			}
			fmt.Fprint(w, "\t", text)
		}
		standing := c.gap.Standing.Words()
		if c == o.Best && o.TooFewQuestions {
			standing = "ahead so far"
		}
		fmt.Fprintf(w, "\t%s\t%.0f\t%s", o.Metric.Format(c.Score), c.ContextTokens, standing)
	}
	_ = w.Flush() // a strings.Builder cannot fail
	return b.String()
}

func (o *Outcome) recommendation() []string {
	m, best := o.Metric, o.Best
	figures := func(c *Candidate) string {
		return fmt.Sprintf("%s %s with %.0f tokens", m.Label(), m.Format(c.Score), c.ContextTokens)
	}
	code := func(c *Candidate) string { return "    " + safetext.Line(o.job.source(c)) }

	var lines []string
	lead := "Best"
	if o.TooFewQuestions {
		lead = "Ahead so far"
		lines = append(lines, fmt.Sprintf("Too few questions to choose: on %d, another candidate could yet prove better by %s. Add questions.",
			len(best.values), m.Format(choice.LargestUpset(o.gaps()))))
	}
	lines = append(lines, fmt.Sprintf("%s: %s (%s). Expect %s on new questions.", lead, best.label(), figures(best), m.Format(o.Expected)), code(best))
	switch margin := m.Format(choice.Margin(top(m))); {
	case o.Cheapest != best:
		lines = append(lines, fmt.Sprintf("Cheapest that is about as good, within %s: %s (%s).", margin, o.Cheapest.label(), figures(o.Cheapest)), code(o.Cheapest))
	case slices.ContainsFunc(o.Candidates, func(c *Candidate) bool { return c.ContextTokens < best.ContextTokens }):
		lines = append(lines, fmt.Sprintf("No cheaper candidate is shown to be about as good, within %s.", margin))
	case len(o.Candidates) > 1:
		lines = append(lines, "It is also the cheapest in the table.")
	}
	if i := slices.IndexFunc(o.Candidates, o.job.isDefault); i > 0 {
		lines = append(lines, fmt.Sprintf("The default pipeline has %s.", figures(o.Candidates[i])))
	}
	return append(lines, o.reason()...)
}

func (j *job) isDefault(c *Candidate) bool {
	_, bm25 := c.Retriever.(rag.BM25)
	return bm25 && !j.ownChunkers && c.retrieval.chunker == defaultChunker && c.TopK == defaultTopK
}

// reason says what went wrong for the nearest finalist that is shown to be worse, where the best did well.
// The first such question is the example.
func (o *Outcome) reason() []string {
	i := slices.IndexFunc(o.Candidates, func(c *Candidate) bool { return c.gap.Standing == choice.Worse })
	if i < 0 || o.Best.result == nil {
		return nil
	}
	rival, good := o.Candidates[i], map[string]*run.Question{}
	for _, q := range o.Best.result.Evaluated() {
		if !q.Bad() {
			good[q.Pair.ID] = q
		}
	}
	lost := rival.result.Where(func(q *run.Question) bool { return q.Err == nil && q.Bad() && good[q.Pair.ID] != nil })
	stages := terminal.StageCounts(lost)
	if stages == "" {
		return nil
	}
	lines := []string{"", fmt.Sprintf("Why not %s: it fails %s that the best gets right; %s.", rival.label(), wording.Count(len(lost), "question"), stages)}
	return append(lines, terminal.Contrast(
		terminal.Side{System: o.Best.label(), Question: good[lost[0].Pair.ID]},
		terminal.Side{System: rival.label(), Question: lost[0]})...)
}

// doubts lists what the scores leave out, and what was spent.
func (o *Outcome) doubts() []string {
	var lines []string
	warnings := slices.Clone(o.warnings)
	for _, r := range o.ran {
		if r.ErroredOften(o.Metric) {
			lines = append(lines, "Not ranked: "+errorsOf(r))
		} else if len(r.Errored()) > 0 {
			warnings = append(warnings, "a question that errored counts for no candidate; "+errorsOf(r))
		}
		if clamped, _ := r.Clamped(); clamped > 0 {
			warnings = append(warnings, r.Label()+": "+wording.Clamped(clamped))
		}
	}
	return append(lines, terminal.UsageAndWarnings(o.usage, nil, warnings)...)
}
