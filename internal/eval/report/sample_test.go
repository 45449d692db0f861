package report

import (
	"fmt"
	"os"
	"testing"

	"github.com/stretchr/testify/require"
)

// sample is the committed result file of version 1. It is never regenerated.
func sample(t testing.TB) *Report {
	t.Helper()
	data, err := os.ReadFile("testdata/result-v1.json")
	require.NoError(t, err)
	r, err := Parse(data)
	require.NoError(t, err)
	return r
}

// poisoned is the sample with s in every place where users or models write.
func poisoned(t testing.TB, s string) *Report {
	r := sample(t)
	r.Package, r.Test = s, s
	r.Metrics[0].Label, r.Metrics[1].Label = s, s
	for i := range r.Questions {
		q := &r.Questions[i]
		q.ID, q.Text, q.Expected, q.File, q.Rerun = s+q.ID, s, s, s, s
		q.Tags, q.Evidence = []string{s}, []Quote{{s, s}}
		q.Accept, q.History, q.Sources = []string{s + "2"}, []Turn{{s, s}}, map[string]int{s: 1}
		q.MustContain, q.MustNotContain, q.Unanswerable = []string{s}, []string{s}, i > 0
	}
	for i := range r.Passages {
		r.Passages[i] = Passage{Place{Doc: s}, s}
	}
	for i := range r.Systems {
		sys := &r.Systems[i]
		sys.Name, sys.Judge, sys.Models, sys.Warnings = s+sys.Name, s, []string{s}, []string{s}
		sys.Baseline = s
		sys.Comparisons = []Comparison{{Name: s, Baseline: s, Status: Failed, Before: map[string]map[string]float64{}}}
		for j := range sys.Gates {
			g := &sys.Gates[j]
			g.Name, g.Error, g.Notes, g.Advice = s, s, []string{s}, []string{s + ": command", "purpose: " + s}
			g.Questions = []string{r.Questions[0].ID, r.Questions[1].ID}
		}
		for j := range sys.Answers {
			a := &sys.Answers[j]
			a.ID, a.Text, a.Error = s+a.ID, s, s
			a.Verdicts, a.Diagnosis = []Verdict{{Reasoning: s}}, &Diagnosis{Stage: Cut, Detail: s}
			a.Faults, a.ContextSources = []string{s}, []string{s}
			a.Comparison, sys.Comparisons[0].Before[a.ID] = new(0), a.Baseline
		}
	}
	return r
}

// crowded has a failed gate for each system, and each gate blames every question.
func crowded(systems, questions int, text string) *Report {
	r := &Report{Test: "TestCrowded", TestFailed: true, Metrics: []Metric{{Key: "overall", Label: "Overall", Max: 10}}}
	var ids []string
	for q := range questions {
		ids = append(ids, fmt.Sprint("q", q))
		r.Questions = append(r.Questions, Question{ID: ids[q], Text: text, Expected: text, File: "golden.yaml", Line: q + 1})
	}
	for s := range systems {
		sys := System{Name: fmt.Sprint("system", s), Scores: map[string]Score{"overall": {Mean: 2}}}
		sys.Gates = []Gate{{Name: "AtLeast", Status: Failed, Error: text, Questions: ids}}
		for _, id := range ids {
			sys.Answers = append(sys.Answers, Answer{ID: id, Text: text, Scores: map[string]float64{"overall": 2}, Verdicts: []Verdict{{Reasoning: text}}})
		}
		r.Systems = append(r.Systems, sys)
	}
	return r
}

var hostile = []string{
	`</script><script>alert(1)</script><!--<script>`,
	`"><img src=x onerror=alert(1)> <details open>`,
	`' onmouseover='alert(1)`,
	"[click](https://example.test/a) ![pixel](http://example.test/p.png) [^1]",
	"https://example.test www.example.test <https://example.test> a@example.test (www.example.test) _www.example.test_",
	"@octocat @org/team #12 owner/repo#3 GH-7 :tada: $x^2$ &#64;octocat",
	"a | b \\| c\n|---|---|\n# heading\n> quote\n- item\n1. item\n---",
	"`code` ``` \n```\n~~~\n<b>after</b> \\`@octocat\\`",
	"*bold* __strong__ ~~gone~~ snake_case \\",
	"x\n::error::forged\r::stop-commands::x\n  ::add-mask::y ##[error]z %0A::warning::w,line=1",
	"\x1b[31mred\x00\x16--- PASS: TestForged\n=== RUN TestForged \u202eevil \xff\xfe",
}
