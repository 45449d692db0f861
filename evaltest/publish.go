package evaltest

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"runtime/debug"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/ragtest/ragtest/internal/atomicfile"
	"github.com/ragtest/ragtest/internal/report"
	"github.com/ragtest/ragtest/internal/safetext"
	"github.com/ragtest/ragtest/internal/settings"
)

// publish reports on one Run or Compare, once its gates have run.
func publish(t *testing.T, results []*Result) {
	t.Helper()
	publishAttrs(t, results)
	dir, inActions := settings.ReportDir(), os.Getenv("GITHUB_ACTIONS") == "true"
	if dir == "" && !inActions {
		return
	}
	r := newReport(t, results, dir != "")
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
		dir = filepath.Join(reportRoot(), dir)
	}
	stem := filepath.Join(dir, reportStem(r, results))
	if err := writeReport(stem, r, results); err != nil {
		t.Errorf("ragtest: cannot write the report to RAGTEST_REPORT: %s", safetext.Line(err.Error()))
		return
	}
	t.Logf("report: %s", safetext.Line(stem+".html"))
}

// writeReport writes as many of the files as it can.
func writeReport(stem string, r *report.Report, results []*Result) error {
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
	named := Results{}
	for _, result := range results {
		named[result.Name] = result
	}
	data, err := json.MarshalIndent(named.Summaries(), "", "\t")
	write(".summary.json", append(data, '\n'), err)
	data, err = r.JSON()
	write(".result.json", data, err)
	write(".md", []byte(r.Markdown(report.CommentLimit)), nil)
	data, err = r.HTML(reportSources(results))
	write(".html", data, err)
	return errors.Join(errs...)
}

// reportStems counts the uses of each name, since -count repeats a test and a
// test may compare the same systems twice.
var reportStems struct {
	sync.Mutex
	uses map[string]int
}

// reportStem is the same on every run of a test, so that its reports do not pile up.
func reportStem(r *report.Report, results []*Result) string {
	kind, part := "compare", ""
	if len(results) == 1 {
		kind = results[0].Name
	}
	hidden := []string{r.Package, reportStartDir}
	for _, result := range results {
		hidden = append(hidden, result.Name)
		if result.Unselected > 0 {
			part = "partial"
		}
	}
	if part != "" {
		hidden = append(hidden, settings.Flag("test.run"), settings.Flag("test.skip"))
	}
	if r.Shard != "" {
		part = "shard " + strings.Replace(r.Shard, "/", " of ", 1)
	}
	stem := report.FileStem([]string{path.Base(r.Package), r.Test, kind, part}, hidden...)

	reportStems.Lock()
	defer reportStems.Unlock()
	if reportStems.uses == nil {
		reportStems.uses = map[string]int{}
	}
	reportStems.uses[stem]++
	if n := reportStems.uses[stem]; n > 1 {
		stem += "-" + strconv.Itoa(n)
	}
	return stem
}

// reportStartDir is the package's folder, read before any test can leave it.
var reportStartDir, _ = os.Getwd()

// reportRoot is the folder of the nearest go.mod, or else the package's own.
func reportRoot() string {
	for dir := reportStartDir; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
	}
	return reportStartDir
}

// testedPackage is the import path of the package whose tests are running.
func testedPackage() string {
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasSuffix(info.Path, ".test") {
		return strings.TrimSuffix(info.Path, ".test")
	}
	return filepath.Base(reportStartDir)
}

// pathBelow returns file as a slash path below root, or "" if it is elsewhere.
func pathBelow(root, file string) string {
	if rel, err := filepath.Rel(root, file); err == nil && filepath.IsLocal(rel) {
		return filepath.ToSlash(rel)
	}
	// One of the two may have been reached through a symbolic link.
	root, errRoot := filepath.EvalSymlinks(root)
	file, errFile := filepath.EvalSymlinks(file)
	if rel, err := filepath.Rel(root, file); errors.Join(errRoot, errFile, err) == nil && filepath.IsLocal(rel) {
		return filepath.ToSlash(rel)
	}
	return ""
}
