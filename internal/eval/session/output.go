package session

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/ragtest/ragtest/internal/base/atomicfile"
	"github.com/ragtest/ragtest/internal/base/gotest"
	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/base/settings"
	"github.com/ragtest/ragtest/internal/eval/report"
	"github.com/ragtest/ragtest/internal/eval/run"
)

// publish builds the report only if the settings ask for one.
func publish(t *testing.T, stem string, results []*run.Result, build func() *report.Report) {
	t.Helper()
	dir, inActions := settings.ReportDir(), os.Getenv("GITHUB_ACTIONS") == "true"
	if dir == "" && !inActions {
		return
	}
	r := safetext.MaskFields(build()) // before any format cuts or escapes its text
	if inActions {
		// Log would put a file name first, and the runner would not obey the
		// line. On stdout, go test -json could credit it to another test.
		out := t.Output()
		if !r.TestFailed && !testing.Verbose() {
			out = os.Stdout // the test's own output would be dropped
		}
		for _, line := range r.Annotations() {
			_, _ = fmt.Fprintln(out, line)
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
		summaries[safetext.Mask(result.Name)] = result.Summary()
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
