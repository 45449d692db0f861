// Package actions writes annotations and the job summary for GitHub Actions.
package actions

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/ragtest/ragtest/internal/base/safetext"
)

// Actions drops a job summary above 1 MiB whole. The margin is for other test
// binaries that append between our look at the size and our write.
const summaryLimit = 1<<20 - 180_000

// Running reports whether this is a step of a workflow.
func Running() bool { return os.Getenv("GITHUB_ACTIONS") == "true" }

// Level is how an annotation is shown.
type Level string

// A warning is for a test that passed without checking.
const (
	Error   Level = "error"
	Warning Level = "warning"
)

// Annotation returns a workflow command. Its file and line are optional. The
// message is shortened so that commands, a line each, fit whole after it.
func Annotation(level Level, file string, line int, title, message string, commands ...string) string {
	properties := ""
	// A name that needs defusing would no longer be the file's.
	if file != "" && safetext.Line(file) == file {
		properties = "file=" + escapeProperty(file) + ","
		if line > 0 {
			properties += "line=" + strconv.Itoa(line) + ","
		}
	}
	return "::" + string(level) + " " + properties + "title=" + escapeProperty(title) + "::" + escapeMessage(fit(message, commands))
}

func escapeMessage(s string) string {
	return strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A").Replace(s)
}

func escapeProperty(s string) string {
	return strings.NewReplacer(":", "%3A", ",", "%2C").Replace(escapeMessage(s))
}

// Publish prints annotations, and adds to the job summary what markdown returns
// for the bytes that are left. t may be nil.
func Publish(t testing.TB, failed bool, annotations []string, markdown func(room int) string) {
	// Log would put a file name first, and the runner would not obey the line. On
	// stdout, go test -json could credit it to another test, but a test's own
	// output is dropped if it passes without -v.
	var out io.Writer = os.Stdout
	if t != nil && (failed || testing.Verbose()) {
		out = t.Output()
	}
	for _, line := range annotations {
		_, _ = fmt.Fprintln(out, line)
	}
	// The user did not ask for the summary, and a container may not have its path.
	if path := os.Getenv("GITHUB_STEP_SUMMARY"); path != "" {
		if err := AppendSummary(path, markdown); err != nil {
			_, _ = fmt.Fprintln(out, "ragtest: cannot add to the job summary:", safetext.Line(err.Error()))
		}
	}
}

// WarnUnchecked is for a pass without a check that has no report to say so. t may be nil.
func WarnUnchecked(t testing.TB, sentence string) {
	const title = "Not everything was checked"
	if sentence = safetext.Line(sentence); Running() {
		Publish(t, false, []string{Annotation(Warning, "", 0, title, "ragtest: "+sentence)},
			func(int) string { return "## ⚠️ " + title + "\n\n    " + sentence + "\n" }) // indented, it is code
	}
}

// AppendSummary adds to the job summary at path, unless the text does not fit.
func AppendSummary(path string, markdown func(room int) string) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644)
	if err != nil {
		return err
	}
	info, err := f.Stat()
	if err == nil {
		room := summaryLimit - int(info.Size())
		if text := markdown(room); len(text) <= room {
			// One write, so that test binaries running side by side do not interleave.
			_, err = f.WriteString("\n" + text)
		}
	}
	return errors.Join(err, f.Close())
}
