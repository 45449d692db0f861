package session

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/ragtest/ragtest/internal/base/actions"
	"github.com/ragtest/ragtest/internal/base/atomicfile"
	"github.com/ragtest/ragtest/internal/base/gotest"
	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/base/settings"
	"github.com/ragtest/ragtest/internal/eval/report"
	"github.com/ragtest/ragtest/internal/eval/run"
)

// reporting reports whether the settings ask for reports.
func reporting() bool { return settings.ReportDir() != "" || actions.Running() }

// publish builds the report only if one is asked for.
func publish(t testing.TB, stem string, results []*run.Result, build func() *report.Report) {
	t.Helper()
	if !reporting() {
		return
	}
	r := safetext.MaskFields(build()) // before any format cuts or escapes its text
	if actions.Running() {
		actions.Publish(t, r.TestFailed, r.Annotations(), r.JobSummary)
	}
	dir := settings.ReportDir()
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
