package calibrate

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/base/stats"
	"github.com/ragtest/ragtest/internal/eval/wording"
	"github.com/ragtest/ragtest/internal/score/sample"
)

const (
	examples = 3   // shown for each metric or kind
	excerpt  = 160 // code points
)

// String is the report as [Suite.Run] logs it. The wording and layout may change.
func (r *Report) String() string {
	var b strings.Builder
	fmt.Fprintf(&b, "judge %s on %d samples\n", safetext.Line(r.JudgeID), len(r.Results))
	r.writeTables(&b)
	r.writeNotes(&b)
	shown := map[string]bool{}
	for _, t := range r.Kinds {
		title := fmt.Sprintf("%s: %d of %d not told apart", cell(string(t.Kind)), t.Cases-t.ToldApart, t.Cases)
		writeMistakes(&b, title, t.mistakes(), shown)
	}
	for _, a := range r.Metrics {
		title := fmt.Sprintf("%s: %d of %d disagree with their label", cell(a.Metric), len(a.Disagreements), a.Good+a.Bad)
		writeMistakes(&b, title, slices.DeleteFunc(a.mistakes(), func(m mistake) bool { return m.Sample.Kind != "" }), shown)
	}
	return strings.TrimSuffix(b.String(), "\n")
}

func (r *Report) writeTables(b *strings.Builder) {
	table := tabwriter.NewWriter(b, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "\nmetric\tgood\tbad\taccepts\tbalanced accuracy\tAUROC\trank correlation")
	for _, a := range r.Metrics {
		accepts := fmt.Sprintf(">= %v", a.Threshold)
		if a.Metric == Hallucination {
			accepts = "no flag"
		}
		fmt.Fprintf(table, "%s\t%d\t%d\t%s\t%v\t%v\t%v\n", cell(a.Metric), a.Good, a.Bad, accepts, a.BalancedAccuracy, a.AUROC, a.Spearman)
	}
	if len(r.Kinds) > 0 {
		fmt.Fprintln(table, "\nkind\tcases\twrong passed\tright rejected\ttold apart")
	}
	for _, t := range r.Kinds {
		share := Estimate{Value: float64(t.ToldApart) / float64(t.Cases)}
		share.Low, share.High = stats.Wilson(t.ToldApart, t.Cases)
		fmt.Fprintf(table, "%s\t%d\t%d\t%d\t%v\n", cell(string(t.Kind)), t.Cases, len(t.Missed), len(t.Rejected), share)
	}
	table.Flush()
}

// cell makes a name safe to start a line with.
func cell(name string) string { return safetext.Block(safetext.Clip(name, 40)) }

func (r *Report) writeNotes(b *strings.Builder) {
	b.WriteString("\nIntervals are 95%.\n")
	clamped := 0
	for _, result := range r.Results {
		if result.Err == nil && result.Verdict.Clamped {
			clamped++
		}
	}
	if failed := len(r.failed()); failed > 0 {
		fmt.Fprintf(b, "The figures leave out %d of %d samples, on which the judge failed.\n", failed, len(r.Results))
	}
	if clamped > 0 {
		b.WriteString(wording.Clamped(clamped) + ".\n")
	}
	for _, a := range r.Metrics {
		if a.Unmeasured > 0 {
			fmt.Fprintf(b, "The judge did not measure %s on %d labelled samples.\n", cell(a.Metric), a.Unmeasured)
		}
	}
	if untried := r.untried(); len(untried) > 0 {
		fmt.Fprintf(b, "Not tried, since no pair gives a safe case: %s.\n", strings.Join(untried, ", "))
	}
	if u := r.Usage; u != (evaltest.Usage{}) {
		fmt.Fprintf(b, "Model calls: %d asked, %d replayed, %s", u.Calls, u.Replayed, wording.Cost(modelcall.Usage(u)))
		if len(r.models) > 0 {
			b.WriteString("; answered by " + safetext.Line(strings.Join(r.models, ", ")))
		}
		b.WriteString(".\n")
	}
	for _, warning := range r.warnings {
		b.WriteString("Warning: " + safetext.Line(warning) + "\n")
	}
}

// untried returns the kinds that [Probes] could not make, if it made any.
func (r *Report) untried() []string {
	var kinds []string
	for _, kind := range builtInKinds {
		if !slices.ContainsFunc(r.Kinds, func(t Tally) bool { return t.Kind == kind }) {
			kinds = append(kinds, string(kind))
		}
	}
	if len(kinds) == len(builtInKinds) {
		return nil
	}
	return kinds
}

// mistake is a verdict that is at odds with its label on one metric.
type mistake struct {
	Result
	metric, summary string
}

func (a Agreement) mistakes() []mistake {
	mistakes := make([]mistake, len(a.Disagreements))
	for i, r := range a.Disagreements {
		label, _ := r.Sample.label(a.Metric)
		mistakes[i] = mistake{r, a.Metric, fmt.Sprintf("labelled %.3g, judged %.3g", label, score(r.Verdict, a.Metric))}
		if a.Metric == Hallucination {
			mistakes[i].summary = fmt.Sprintf("labelled %t, judged %t", *r.Sample.Hallucination, r.Verdict.Hallucination)
		}
	}
	return mistakes
}

func (t Tally) mistakes() []mistake {
	var mistakes []mistake
	for _, r := range t.Missed {
		mistakes = append(mistakes, mistake{r, Hallucination, "wrong, but passed"})
	}
	for _, r := range t.Rejected {
		mistakes = append(mistakes, mistake{r, Hallucination, "right, but rejected"})
	}
	return mistakes
}

func (m mistake) headline() string {
	return fmt.Sprintf("\n  sample %s: %s", safetext.Clip(m.Sample.ID, excerpt), m.summary)
}

// brief gives the first mistakes a line each, starting with a line break.
func brief(mistakes []mistake) string {
	var b strings.Builder
	for _, m := range mistakes[:min(len(mistakes), examples)] {
		b.WriteString(m.headline())
		if reason := safetext.Clip(m.Verdict.Reasoning, excerpt); reason != "" {
			b.WriteString(": " + reason)
		}
	}
	return b.String()
}

// writeMistakes shows the first mistakes whose samples are not in shown, and adds them to it.
func writeMistakes(b *strings.Builder, title string, mistakes []mistake, shown map[string]bool) {
	mistakes = slices.DeleteFunc(mistakes, func(m mistake) bool { return shown[m.Sample.ID] })
	if len(mistakes) == 0 {
		return
	}
	line := func(name, text string) {
		if strings.TrimSpace(text) != "" {
			fmt.Fprintf(b, "\n    %-9s %s", name+":", safetext.Clip(text, excerpt))
		}
	}
	b.WriteString("\n" + title)
	for _, m := range mistakes[:min(len(mistakes), examples)] {
		shown[m.Sample.ID] = true
		b.WriteString(m.headline())
		if n := len(m.Sample.History); n > 0 {
			line("after", m.Sample.History[max(n-2, 0)].Content)
		}
		line("question", m.Sample.Question)
		if m.metric == AnswerSimilarity {
			line("expected", strings.Join(sample.Sample(m.Sample.Sample).RightAnswers(), " | "))
		} else {
			line("context", strings.Join(m.Sample.Contexts, " "))
		}
		if answer := m.Sample.Generated; m.edited > excerpt/2 {
			line("answer", "…"+strings.ToValidUTF8(answer[m.edited-excerpt/4:], ""))
		} else if m.metric != ContextRelevance {
			line("answer", answer)
		}
		line("judge", m.Verdict.Reasoning)
	}
	b.WriteString("\n")
}
