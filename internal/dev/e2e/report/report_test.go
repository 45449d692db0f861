// Package report reads the reports that the scenarios write.
package report

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ragtest/ragtest/internal/base/metric"
	"github.com/ragtest/ragtest/internal/dev/testkit"
	"github.com/ragtest/ragtest/internal/eval/report"
)

func TestExpectationsReachTheReports(t *testing.T) {
	binary := testkit.Build(t, "./scenario")
	run := func(t *testing.T, test string) (r *report.Report, markdown, log string) {
		t.Helper()
		return runScenario(t, binary, test)
	}

	t.Run("a suite that uses everything", func(t *testing.T) {
		r, markdown, log := run(t, "TestEverything")
		metrics := map[string]report.Metric{}
		for _, m := range r.Metrics {
			metrics[m.Key] = m
		}
		assert.Len(t, metrics, len(metric.All())+2)
		assert.Equal(t, report.Metric{Key: "ends_a_sentence", Label: "ends_a_sentence", Max: 1, Part: "answer"}, metrics["ends_a_sentence"])
		assert.InDelta(t, 40, metrics["context_tokens"].Max, 10)

		assert.Len(t, r.Questions[0].History, 6)
		assert.Equal(t, map[string]int{"ferries.md": 2, "tickets.md": 1, "luggage.md": 0}, r.Questions[0].Sources)
		assert.Equal(t, []string{"ferry book --day", "--force"}, slices.Concat(r.Questions[4].MustContain, r.Questions[4].MustNotContain))

		careful, careless := r.Systems[0], r.Systems[1]
		assert.Equal(t, []string{"", "ferries.md"}, careful.Answers[0].ContextSources, "plain strings, the first of grade 0")
		var faults []report.FaultKind
		for _, a := range careless.Answers {
			faults = append(faults, a.FirstFault)
			assert.GreaterOrEqual(t, a.Latency, 0.1)
		}
		assert.Equal(t, []report.FaultKind{report.NoSource, report.WrongRefusal, report.MissedRefusal, report.WrongCitation, report.BrokenPhrase, ""}, faults)
		assert.GreaterOrEqual(t, careless.Latency.Median, 0.1)

		for _, want := range []string{"user: When does the ferry leave on weekdays?", `"Bombay"`, "a refusal", `must not contain: "--force"`, "Phrase match 0.000 (was 1.000)"} {
			assert.Contains(t, markdown, want)
			assert.True(t, slices.ContainsFunc(strings.Split(log, "\n"), func(line string) bool {
				return strings.Contains(line, "::error ") && strings.Contains(line, want)
			}), "no annotation has %s", want)
		}
		assert.Contains(t, markdown, "| p95 latency |")
	})

	t.Run("a suite that uses nothing new shows little more", func(t *testing.T) {
		r, markdown, _ := run(t, "TestEnding")
		for _, key := range []string{"hit_rate", "mrr", "context_tokens"} {
			assert.Contains(t, r.Systems[0].Scores, key)
		}
		assert.NotRegexp(t, "Hit rate|MRR|Errors", markdown)
	})

	t.Run("markup makes no command", func(t *testing.T) {
		_, _, log := run(t, "TestMarkupInExpectations")
		assert.Contains(t, log, "%0AFault: must contain")
		assert.NotRegexp(t, `(?m)^\s*::error::|##\[|\x1b`, log)
	})
}
