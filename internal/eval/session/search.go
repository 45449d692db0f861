package session

import (
	"strings"
	"testing"

	"github.com/ragtest/ragtest/internal/base/gotest"
	"github.com/ragtest/ragtest/internal/base/progress"
	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/eval/report"
	"github.com/ragtest/ragtest/internal/eval/run"
	"github.com/ragtest/ragtest/internal/eval/tuning"
)

// Search runs a search for settings, logs what it found, and has its report
// written when t ends. It ends t if the search cannot choose.
func (s *Session) Search(t testing.TB, search tuning.Search) *tuning.Outcome {
	t.Helper()
	ctx, cancel := gotest.Context(t)
	defer cancel()
	stem := reportStem(t, []*run.Result{{Name: "search"}})
	o, err := search.Evaluate(ctx, t.Name(), testLog{t, t})
	var results []*run.Result
	if err == nil && reporting() {
		results, err = o.Results(ctx, t.Name())
	}
	s.NoteRun(t, err == nil && o.Whole())
	if err != nil {
		publish(t, stem, nil, func() *report.Report { return report.Refusal(t.Name(), err) })
		t.Fatal(safetext.Block("cannot search:\n" + strings.TrimSpace(err.Error())))
		return nil
	}
	t.Log("\n" + o.String())
	if results == nil { // no report was asked for
		return o
	}
	section := o.Section()
	t.Cleanup(func() {
		t.Helper()
		publish(t, stem, results, func() *report.Report {
			r := report.New(results, nil, t.Failed() || gotest.Panicking(), s.notices())
			r.SetSearch(section)
			return r
		})
	})
	return o
}

// testLog embeds Helper, so that it marks the function that calls it and no wrapper.
type testLog struct {
	helper
	t testing.TB
}

type helper interface{ Helper() }

func (l testLog) Log(line string) {
	l.t.Helper()
	l.t.Log(safetext.Line(line))
}

// Announce also writes to standard error without -v, when go test holds the log back.
func (l testLog) Announce(line string) {
	l.t.Helper()
	l.Log(line)
	if !testing.Verbose() {
		progress.Say("%s", line)
	}
}
