package session

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"weak"

	"github.com/ragtest/ragtest/internal/base/atomicfile"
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
			gating[results[i]] = h.end()
		}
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

// publish builds the report only if the settings ask for one.
func publish(t *testing.T, stem string, results []*run.Result, build func() *report.Report) {
	t.Helper()
	dir, inActions := settings.ReportDir(), os.Getenv("GITHUB_ACTIONS") == "true"
	if dir == "" && !inActions {
		return
	}
	r := build()
	if inActions {
		for _, line := range r.Annotations() {
			// Log would put a file name first, and the runner would not obey the
			// line. On stdout, go test -json could credit it to another test.
			_, _ = fmt.Fprintln(t.Output(), line)
		}
		// The user did not ask for the summary, and a container may not have its path.
		if summary := os.Getenv("GITHUB_STEP_SUMMARY"); summary != "" {
			if err := r.AppendSummary(summary); err != nil {
				t.Logf("ragtest: cannot add to the job summary: %s", safetext.Line(err.Error()))
			}
		}
	}
	if dir == "" {
		return
	}
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(gotest.ModuleRoot(), dir)
	}
	stem = filepath.Join(dir, stem)
	if err := writeReport(stem, r, results); err != nil {
		t.Errorf("ragtest: cannot write the report to RAGTEST_REPORT: %s", safetext.Line(err.Error()))
		return
	}
	t.Logf("report: %s", safetext.Line(stem+".html"))
}

// writeReport writes as many of the files as it can.
func writeReport(stem string, r *report.Report, results []*run.Result) error {
	if err := os.MkdirAll(filepath.Dir(stem), 0o755); err != nil {
		return err
	}
	var errs []error
	write := func(suffix string, data []byte, err error) {
		if err == nil {
			err = atomicfile.Write(stem+suffix, data)
		}
		errs = append(errs, err)
	}
	summaries := map[string]run.Summary{}
	for _, result := range results {
		summaries[result.Name] = result.Summary()
	}
	data, err := json.MarshalIndent(summaries, "", "\t")
	write(".summary.json", append(data, '\n'), err)
	data, err = r.JSON()
	write(".result.json", data, err)
	write(".md", []byte(r.Markdown(report.CommentLimit)), nil)
	data, err = r.HTML(report.SourcesOf(results))
	write(".html", data, err)
	return errors.Join(errs...)
}

// reportStem is the same on every run of a test, so that its reports do not pile up.
func reportStem(t *testing.T, results []*run.Result) string {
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
			values[string(m)] = strconv.FormatFloat(mean, 'g', 5, 64)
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
