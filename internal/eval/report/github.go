package report

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/ragtest/ragtest/internal/base/safetext"
)

const (
	// Actions keeps this many annotations of each level from a step.
	annotationLimit = 10
	// Actions drops a job summary above 1 MiB whole. The margin is for other
	// test binaries that append between our look at the size and our write.
	summaryLimit = 1<<20 - 3*CommentLimit
)

// Annotations returns GitHub Actions workflow commands, one a line: errors for
// what failed, and warnings for what was not checked.
func (r *Report) Annotations() []string {
	lines := r.errorAnnotations()
	for _, sentence := range r.Unchecked[:min(len(r.Unchecked), annotationLimit)] {
		lines = append(lines, command("warning", Question{}, r.Test+" was not fully checked", []field{{r.Test, sentence}}))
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
		return []string{annotation(Question{}, r.Test+" could not start", []field{{"Cause", r.Error}})}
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
				lines = append(lines, annotation(Question{}, title, append([]field{{r.Test, f.gate.Error}}, f.commands()...)))
			}
		}
	}
	return lines[:min(len(lines), annotationLimit)]
}

func (f finding) annotation(title, cause string) string {
	fields := append([]field{{"Question " + f.ID, f.Text}}, f.fields()...)
	fields = append(fields, field{"Gate", cause})
	if f.Rerun != "" {
		fields = append(fields, field{"Rerun", f.Rerun})
	}
	return annotation(f.Question, title, fields)
}

func annotation(at Question, title string, fields []field) string {
	return command("error", at, title, fields)
}

func command(level string, at Question, title string, fields []field) string {
	properties := ""
	// A name that needs defusing would no longer be the file's.
	if at.File != "" && safetext.Line(at.File) == at.File {
		properties = "file=" + escapeProperty(at.File) + ","
		if at.Line > 0 {
			properties += "line=" + strconv.Itoa(at.Line) + ","
		}
	}
	lines := make([]string, len(fields))
	for i, f := range fields {
		lines[i] = safetext.Clip(f.label, nameLimit) + ": " + safetext.Clip(f.text, 2*textLimit)
	}
	return "::" + level + " " + properties + "title=" + escapeProperty(safetext.Clip(title, 2*nameLimit)) +
		"::" + escapeMessage(strings.Join(lines, "\n"))
}

func escapeMessage(s string) string {
	return strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A").Replace(s)
}

func escapeProperty(s string) string {
	return strings.NewReplacer(":", "%3A", ",", "%2C").Replace(escapeMessage(s))
}

// AppendSummary adds as much of the report as still fits to the job summary
// at path.
func (r *Report) AppendSummary(path string) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644)
	if err != nil {
		return err
	}
	info, err := f.Stat()
	if err == nil {
		// One write, so that test binaries running side by side do not interleave.
		_, err = f.WriteString("\n" + r.Markdown(min(CommentLimit, summaryLimit-int(info.Size()))))
	}
	return errors.Join(err, f.Close())
}
