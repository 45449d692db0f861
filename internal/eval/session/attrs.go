package session

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"
	"weak"

	"github.com/ragtest/ragtest/internal/base/gotest"
	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/base/settings"
	"github.com/ragtest/ragtest/internal/eval/run"
)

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
