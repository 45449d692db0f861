package gate

import (
	"fmt"
	"slices"

	"github.com/ragtest/ragtest/internal/base/metric"
	"github.com/ragtest/ragtest/internal/eval/baseline"
	"github.com/ragtest/ragtest/internal/eval/wording"
)

// fellFar returns the questions with a failing fall, and how many of them fail the gate.
func (c rule) fellFar(m metric.Name) (fell []baseline.Change, needed int) {
	def := m.Def()
	if def.FailingFall > 0 {
		fell = c.Fell(m, def.FailingFall)
	}
	if def.Fallible && len(fell) > 0 {
		return fell, several(len(c.Gains(m)))
	}
	return fell, 1
}

// failingFalls needs no statistics: these metrics have no judge's noise.
func (c rule) failingFalls() []finding {
	var findings []finding
	for _, m := range c.Metrics {
		def := m.Def()
		fell, needed := c.fellFar(m)
		if len(fell) < needed {
			continue
		}
		how := m.Label() + " got worse"
		if def.FailingFall > metric.AnyFall && !def.YesOrNo {
			how = fmt.Sprintf("%s fell by %v or more", m.Label(), def.FailingFall)
		}
		if def.Needs == metric.Evidence {
			how = "evidence: " + how
		}
		findings = append(findings, finding{fmt.Sprintf("%s on %s (the mean went %s)", how, wording.Count(len(fell), "question"), c.FromTo(m)), questionsOf(fell)})
	}
	return findings
}

// tooFewFalls names the questions that fell, and are too few to fail.
func (c rule) tooFewFalls() (notes []string) {
	for _, m := range c.Metrics {
		if !m.Def().Fallible {
			continue
		}
		if fell, needed := c.fellFar(m); len(fell) > 0 && len(fell) < needed {
			notes = append(notes, fmt.Sprintf("warning: %s got worse on %s; it takes %d questions to fail", m.Label(), idsOf(questionsOf(fell)), needed))
		}
	}
	return notes
}

// lostCitations finds a system that no longer cites, and so has no accuracy that could fall.
func (c rule) lostCitations() []finding {
	if lost := len(c.Uncited); 2*lost > c.Cited && lost >= min(flagFloor, len(c.Changes)) {
		return []finding{{fmt.Sprintf("%d of %s that had citations now have none that can be checked", lost, wording.Count(c.Cited, "answer")), c.Uncited}}
	}
	return nil
}

// mostlyRefusing stands in for the refusal rate that an older baseline lacks.
func (c rule) mostlyRefusing() []finding {
	const m = metric.WrongRefusalRate
	refusing := slices.DeleteFunc(slices.Clone(c.Changes), func(ch baseline.Change) bool {
		_, known := ch.Before[m]
		return known || ch.SameSample || ch.Now.Scores.Of(m) == 0 || ch.Now.Answer.Text == ""
	})
	if 2*len(refusing) <= len(c.Changes) || len(refusing) < flagFloor {
		return nil
	}
	return []finding{{fmt.Sprintf("%d of %d answers changed, and now decline or say nothing", len(refusing), len(c.Changes)), questionsOf(refusing)}}
}
