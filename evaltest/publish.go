package evaltest

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/ragtest/ragtest/internal/base/atomicfile"
	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/base/settings"
	"github.com/ragtest/ragtest/internal/eval/report"
)

// publishAtEnd reports on one Run or Compare when its test ends, by which time
// its gates have run.
func publishAtEnd(t *testing.T, results []*Result) {
	t.Helper()
	keys, stem := systemKeys(t, results), reportStem(t, results)
	t.Cleanup(func() {
		t.Helper()
		publishAttrs(t, keys, results)
		publish(t, stem, results, func() *report.Report { return newReport(t, results) })
	})
}

// publishRefusal reports on a Run or Compare that could not start, in place of
// the files of an earlier run that may have passed.
func publishRefusal(t *testing.T, names []string, cause error) {
	t.Helper()
	results := make([]*Result, len(names))
	for i, name := range names {
		results[i] = &Result{Name: name}
	}
	publish(t, reportStem(t, results), results, func() *report.Report { return refusalReport(t, cause) })
}

// publish builds the report only if the settings ask for one.
func publish(t *testing.T, stem string, results []*Result, build func() *report.Report) {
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
		dir = filepath.Join(reportRoot(), dir)
	}
	stem = filepath.Join(dir, stem)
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

// uses counts names, so that one that comes again can be numbered.
type uses[K comparable] struct {
	mu sync.Mutex
	of map[K]int
}

// suffix is "" for the first use of a key, then "-2", "-3" and so on.
func (u *uses[K]) suffix(key K) string {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.of == nil {
		u.of = map[K]int{}
	}
	if u.of[key]++; u.of[key] > 1 {
		return "-" + strconv.Itoa(u.of[key])
	}
	return ""
}

// Stems come again under -count, and when a test compares the same systems twice.
var stemUses uses[string]

// reportStem is the same on every run of a test, so that its reports do not pile up.
func reportStem(t *testing.T, results []*Result) string {
	kind, part := "compare", ""
	if len(results) == 1 {
		kind = results[0].Name
	}
	pkg := testedPackage()
	hidden := []string{pkg, reportStartDir}
	for _, result := range results {
		hidden = append(hidden, result.Name)
	}
	if shard, err := settings.CurrentShard(); err == nil && shard.Partial() {
		part = "shard " + strings.Replace(shard.String(), "/", " of ", 1)
	} else if slices.ContainsFunc(results, func(r *Result) bool { return r.Unselected > 0 }) {
		part, hidden = "partial", append(hidden, settings.Flag("test.run"), settings.Flag("test.skip"))
	}
	stem := report.FileStem([]string{path.Base(pkg), t.Name(), kind, part}, hidden...)
	return stem + stemUses.suffix(stem)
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
