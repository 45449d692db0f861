package gotest

import (
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/ragtest/ragtest/internal/base/settings"
)

// Incomplete says why the top-level test t may have left out some of its
// calls, or returns "".
func Incomplete(t testing.TB) string {
	shard, err := settings.CurrentShard()
	switch {
	case t.Failed(), Panicking():
		return "the test failed"
	case t.Skipped():
		return "the test was skipped"
	case err != nil, shard.Partial():
		return "RAGTEST_SHARD is set"
	case strings.Contains(settings.Flag("test.run")+settings.Flag("test.bench"), "/"):
		return "-run selects subtests"
	case settings.Flag("test.skip") != "":
		return "-skip is set"
	case settings.Flag("test.short") == "true":
		return "-short is set"
	case settings.Flag("test.failfast") == "true":
		return "-failfast is set"
	}
	return ""
}

// Panicking reports whether a panic is unwinding this goroutine. The testing
// package runs cleanups before it marks such a test as failed.
func Panicking() bool {
	return slices.ContainsFunc(stack(), func(f runtime.Frame) bool { return f.Function == "runtime.gopanic" })
}

// stack returns the innermost frames of this goroutine.
func stack() (all []runtime.Frame) {
	callers := make([]uintptr, 128)
	frames := runtime.CallersFrames(callers[:runtime.Callers(2, callers)])
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		all = append(all, frame)
	}
	return all
}
