package report

import (
	"fmt"
	"strings"

	"github.com/ragtest/ragtest/internal/base/actions"
	"github.com/ragtest/ragtest/internal/base/safetext"
)

// Actions keeps this many annotations of each level from a step.
const annotationLimit = 10

// Annotations returns GitHub Actions workflow commands, one a line: errors for
// what failed, and warnings for what was not checked.
func (r *Report) Annotations() []string {
	lines := r.errorAnnotations()
	for _, sentence := range r.Unchecked[:min(len(r.Unchecked), annotationLimit)] {
		lines = append(lines, annotation(actions.Warning, Question{}, r.Test+" was not fully checked", []field{{r.Test, sentence}}))
	}
	return lines
}

// errorAnnotations marks the worst questions of each failed gate in the golden
// file. A test that passed gets none.
func (r *Report) errorAnnotations() []string {
	if !r.TestFailed {
		return nil
	}
	if r.Error != "" {
		return []string{annotation(actions.Error, Question{}, r.Test+" could not start", []field{{"Cause", r.Error}})}
	}
	var lines []string
	failures, seen := r.failures(), map[*Answer]bool{}
	// The gates take turns, so that one cannot use up the limit.
	for turn := range annotationLimit {
		for _, f := range failures {
			title := fmt.Sprintf("%s failed on %s", f.gate.Name, f.system.Name)
			switch {
			case turn < len(f.findings) && !seen[f.findings[turn].Answer]:
				seen[f.findings[turn].Answer] = true
				lines = append(lines, f.findings[turn].annotation(title, f.gate.Error))
			case turn == 0:
				lines = append(lines, annotation(actions.Error, Question{}, title, []field{{r.Test, f.gate.Error}}, f.commands()...))
			}
		}
	}
	return lines[:min(len(lines), annotationLimit)]
}

func (f finding) annotation(title, cause string) string {
	fields := append([]field{{"Question " + f.ID, f.Text}}, f.fields()...)
	fields = append(fields, field{"Gate", cause})
	var commands []field
	if f.Rerun != "" {
		commands = []field{{"Rerun", f.Rerun}}
	}
	return annotation(actions.Error, f.Question, title, fields, commands...)
}

// annotation clips the text of fields, but not that of commands, which would no longer run.
func annotation(level actions.Level, at Question, title string, fields []field, commands ...field) string {
	lines := make([]string, len(fields))
	for i, f := range fields {
		lines[i] = safetext.Clip(f.label, nameLimit) + ": " + safetext.Clip(f.text, 2*textLimit)
	}
	whole := make([]string, len(commands))
	for i, c := range commands {
		whole[i] = safetext.Clip(c.label, nameLimit) + ": " + safetext.Line(c.text)
	}
	return actions.Annotation(level, at.File, at.Line, safetext.Clip(title, 2*nameLimit), strings.Join(lines, "\n"), whole...)
}

// JobSummary is as much of the Markdown as fits in room bytes.
func (r *Report) JobSummary(room int) string { return r.Markdown(min(CommentLimit, room)) }
