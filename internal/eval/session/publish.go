package session

import (
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"
	"weak"

	"github.com/ragtest/ragtest/internal/base/gotest"
	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/base/settings"
	"github.com/ragtest/ragtest/internal/eval/report"
	"github.com/ragtest/ragtest/internal/eval/run"
)

// publishAtEnd reports on one Run or Compare when its test ends, by which time
// its gates have run.
func (s *Session) publishAtEnd(t *testing.T, histories []*History) {
	t.Helper()
	results := resultsOf(histories)
	keys, stem := s.systemKeys(t, results), reportStem(t, results)
	t.Cleanup(func() {
		t.Helper()
		results, gating := resultsOf(histories), map[*run.Result]report.Gating{}
		for i, h := range histories {
			gating[results[i]] = h.end(results[i])
		}
		tellUnchecked(t, results, gating)
		publishAttrs(t, keys, results)
		publish(t, stem, results, func() *report.Report {
			return report.New(results, gating, t.Failed() || gotest.Panicking(), s.notices())
		})
	})
}

func resultsOf(histories []*History) []*run.Result {
	results := make([]*run.Result, len(histories))
	for i, h := range histories {
		results[i] = h.Result()
	}
	return results
}

// publishRefusal reports on a Run or Compare that could not start, in place of
// the files of an earlier run that may have passed.
func publishRefusal(t *testing.T, names []string, cause error) {
	t.Helper()
	results := make([]*run.Result, len(names))
	for i, name := range names {
		results[i] = &run.Result{Name: name, Facts: &run.Facts{}}
	}
	publish(t, reportStem(t, results), results, func() *report.Report { return report.Refusal(t.Name(), cause) })
}

// reportStem is the same on every run of a test, so that its reports do not pile up.
func reportStem(t testing.TB, results []*run.Result) string {
	kind, part := "compare", ""
	if len(results) == 1 {
		kind = results[0].Name
	}
	pkg := gotest.Package()
	hidden := []string{pkg, gotest.StartDir}
	for _, result := range results {
		hidden = append(hidden, result.Name)
	}
	if shard, err := settings.CurrentShard(); err == nil && shard.Partial() {
		part = "shard " + strings.Replace(shard.String(), "/", " of ", 1)
	} else if slices.ContainsFunc(results, func(r *run.Result) bool { return r.Unselected > 0 }) {
		part, hidden = "partial", append(hidden, settings.Flag("test.run"), settings.Flag("test.skip"))
	}
	stem := report.FileStem([]string{path.Base(pkg), t.Name(), kind, part}, hidden...)
	return stem + reportStems.suffix(stem)
}

// publishAttrs hands the scores to tools that read go test -json.
func publishAttrs(t *testing.T, systems []string, results []*run.Result) {
	if !testing.Verbose() {
		return // testing would drop them
	}
	for i, system := range systems {
		if len(results[i].Questions) == 0 {
			continue
		}
		summary := results[i].Summary()
		values := map[string]string{
			"total_questions":  strconv.Itoa(summary.TotalQuestions),
			"failed_questions": strconv.Itoa(summary.FailedQuestions),
		}
		for m, mean := range results[i].Means() {
			values[m.String()] = strconv.FormatFloat(mean, 'g', 5, 64)
		}
		metrics := slices.Sorted(maps.Keys(values))
		var line []string
		for j, key := range attrKeys(metrics) {
			if settings.Flag("test.v") == "test2json" {
				t.Attr("ragtest."+system+"."+key, values[metrics[j]])
			} else {
				line = append(line, key+"="+values[metrics[j]])
			}
		}
		// A person is reading, and a line for each score would bury the table.
		if len(line) > 0 {
			t.Attr("ragtest."+system, strings.Join(line, " "))
		}
	}
}

// systemKeys numbers a name that the test has used before: tools keep only one
// value for a key.
func (s *Session) systemKeys(t *testing.T, results []*run.Result) []string {
	names := make([]string, len(results))
	for i, r := range results {
		names[i] = r.Name
	}
	keys := attrKeys(names)
	for i, key := range keys {
		keys[i] += s.attrKeys.suffix(nameInTest{weak.Make(t), key})
	}
	return keys
}

// attrKeys makes names distinct, and free of the white space that Attr refuses.
func attrKeys(names []string) []string {
	keys := make([]string, len(names))
	for i, name := range names {
		keys[i] = strings.ReplaceAll(safetext.Line(name), " ", "_")
	}
	return gotest.Names(keys)
}
