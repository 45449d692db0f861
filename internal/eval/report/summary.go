package report

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/eval/run"
	"github.com/ragtest/ragtest/internal/eval/wording"
)

// verdict is the first line of every report. It says "passed" only when a
// gate did, and is green only when nothing was left unchecked.
func (r *Report) verdict() (Status, string) {
	gates := map[Status]int{}
	for _, s := range r.Systems {
		for _, g := range s.Gates {
			status, _ := g.shown()
			gates[status]++
		}
	}
	passed, failed := gates[Passed], gates[Failed]
	switch {
	case r.Error != "":
		return Failed, "The evaluation could not start"
	case failed > 0 && passed == 0:
		return Failed, wording.Count(failed, "gate") + " failed"
	case failed > 0:
		return Failed, fmt.Sprintf("%d of %d gates failed", failed, passed+failed)
	case r.TestFailed:
		return Failed, "The test failed, though no gate did"
	case r.Search != nil:
		return r.Search.verdict()
	case r.Shard != "":
		return undecided, "Nothing was checked: gates wait for the merged run"
	case passed == 0:
		return undecided, "Nothing was checked"
	case len(r.Unchecked) > 0:
		return undecided, wording.Count(passed, "gate") + " passed, but not everything was checked"
	}
	return Passed, wording.Count(passed, "gate") + " passed"
}

// facts describes the run in a few short phrases.
func (r *Report) facts() []string {
	if r.Error != "" {
		return []string{"no question was asked"}
	}
	facts := []string{wording.Count(len(r.Questions), "question")}
	if r.Search != nil {
		facts = append(facts, "at most "+grouped(r.Search.MaxContextTokens)+" context tokens")
	} else if len(r.Systems) > 1 {
		facts = append(facts, wording.Count(len(r.Systems), "system"))
	}
	judges := r.distinct(func(s System) []string { return []string{s.Judge} })
	if len(judges) == 0 {
		facts = append(facts, "no judge")
	} else {
		facts = append(facts, "judge "+strings.Join(judges, ", "))
	}
	return append(facts, r.usage().describe())
}

// notices lists what a reader must know before trusting the scores.
func (r *Report) notices() []string {
	var notices []string
	failures := r.failures()
	switch {
	case r.Error != "":
		return nil
	case len(failures) > 0 && !r.TestFailed:
		notices = append(notices, "The test itself passed: it did not act on the error that Check returned.")
	case len(failures) == 0 && r.TestFailed:
		notices = append(notices, "The test log has the cause of the failure.")
	}
	notices = append(notices, wording.FirstFew(BriefUnchecked(r.Unchecked, len(r.Systems)), annotationLimit)...)
	var errors []string
	for _, s := range r.Systems {
		if i := slices.IndexFunc(s.Answers, func(a Answer) bool { return a.Error != "" }); i >= 0 {
			errors = append(errors, fmt.Sprintf("In %s, %s ended in an error, which the means leave out. The first, [%s]: %s",
				s.Name, wording.Count(s.errored(), "question"), s.Answers[i].ID, s.Answers[i].Error))
		}
	}
	warnings := r.distinct(func(s System) []string { return s.Warnings })
	if more := len(warnings) - annotationLimit; more > 1 {
		warnings = append(warnings[:annotationLimit], fmt.Sprintf("The result file has %d more warnings.", more))
	}
	return slices.Concat(notices, wording.FirstSystems(errors, worstFew, "errors, which the scores’ tables count."), warnings)
}

func (r *Report) distinct(of func(System) []string) []string {
	var all []string
	for _, s := range r.Systems {
		all = append(all, of(s)...)
	}
	return wording.Distinct(all)
}

func (u Usage) describe() string {
	if u == (Usage{}) {
		return "no model calls"
	}
	return fmt.Sprintf("%s, %d replayed, cost %s", wording.Count(u.Calls, "model call"), u.Replayed, u.cost())
}

// cost follows a label of its own.
func (u Usage) cost() string { return strings.TrimPrefix(wording.Cost(modelcall.Usage(u)), "cost ") }

// commands is what to run next, each under its purpose.
func (f failure) commands() []field {
	var all []field
	if len(f.findings) > 0 && f.findings[0].Rerun != "" {
		all = append(all, field{"Rerun the first", f.findings[0].Rerun})
	}
	for _, advice := range f.gate.Advice {
		if i := strings.LastIndex(advice, ": "); i >= 0 {
			all = append(all, field{advice[:i], advice[i+2:]})
		} else {
			all = append(all, field{"Run", advice})
		}
	}
	return all
}

// duration writes a latency.
func duration(seconds float64) string {
	if seconds < time.Millisecond.Seconds() {
		return "under 1ms"
	}
	return wording.Duration(time.Duration(math.Round(seconds * float64(time.Second))))
}

// slow reports whether latency is worth showing. That of a quick system is only noise.
func (r *Report) slow() bool {
	return slices.ContainsFunc(r.Systems, func(s System) bool { return s.Latency.P95 >= run.NoticeableLatency.Seconds() })
}

// grouped writes a count with thousands separators.
func grouped(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", grouped(n/1000), n%1000)
}

func (d drop) describe() string {
	return fmt.Sprintf("%s %s → %s", d.metric.Label, d.metric.format(d.before), d.metric.format(d.now))
}
