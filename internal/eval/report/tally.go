package report

import (
	"slices"
	"strings"

	"github.com/ragtest/ragtest/internal/eval/wording"
	"github.com/ragtest/ragtest/internal/score/evidence"
)

// A cause is where an answer failed.
type cause struct {
	label string
	fits  func(*Answer) bool
}

// causes follow the steps of a system, and an answer counts under the first that fits.
var causes = []cause{
	{"error", func(a *Answer) bool { return a.Error != "" }},
	stageCause(evidence.Cut),
	stageCause(evidence.Missed),
	faultCause(NoSource, "no source retrieved"),
	faultCause(WrongRefusal, "no answer, though there is one"),
	faultCause(MissedRefusal, "unanswerable, but not declined"),
	faultCause(WrongCitation, "cites what was not retrieved"),
	faultCause(BrokenPhrase, "phrase missing or forbidden"),
	stageCause(evidence.InPieces),
	stageCause(evidence.Retrieved),
	{"source retrieved but answered badly", func(a *Answer) bool {
		return slices.ContainsFunc(a.ContextSources, func(doc string) bool { return doc != "" })
	}},
	{"answer poor, no evidence to trace", func(*Answer) bool { return true }},
}

func stageCause(s evidence.Stage) cause {
	return cause{"evidence " + wording.Stage(s), func(a *Answer) bool { return a.Diagnosis != nil && a.Diagnosis.stage() == s }}
}

func faultCause(kind FaultKind, label string) cause {
	return cause{label, func(a *Answer) bool { return a.FirstFault == kind }}
}

// tally counts a system's answers by how they ended.
type tally struct {
	fine    int
	failing []int // by cause
}

func (s *System) tally() tally {
	t, blamed := tally{failing: make([]int, len(causes))}, s.blamed()
	for i := range s.Answers {
		if a := &s.Answers[i]; a.failing(blamed) {
			t.failing[slices.IndexFunc(causes, func(c cause) bool { return c.fits(a) })]++
		} else {
			t.fine++
		}
	}
	return t
}

// describe sums up the failing answers, or is "" if there are none.
func (t tally) describe() string {
	var parts []string
	for i, n := range t.failing {
		if n > 0 {
			parts = append(parts, grouped(n)+" × "+causes[i].label)
		}
	}
	return strings.Join(parts, "; ")
}
