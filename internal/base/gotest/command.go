package gotest

import (
	"regexp"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/ragtest/ragtest/internal/base/settings"
)

// Rerun returns the command that runs one question's subtest in every system of a test.
func Rerun(test, subtest string) string {
	return goTest("-v -run " + quote(pattern(test)+"/^.*$/"+pattern(subtest)))
}

// Command returns the command that runs one test.
func Command(test string) string { return goTest("-run " + quote(pattern(test))) }

// Update returns the command that rewrites a test's baselines and snapshots.
// With no test named, it covers the package.
func Update(test string) string { return "RAGTEST_UPDATE=1 " + verbose(test) }

// UpdateNew is [Update] for only the added, edited and removed questions.
func UpdateNew(test string) string { return "RAGTEST_UPDATE=new " + verbose(test) }

// Accept returns the command that rewrites every baseline and snapshot that fails
// in this run. Those of later tests are not known yet, so it selects the same tests again.
func Accept(test string) string {
	if settings.Flag("test.failfast") == "true" { // the rest have not been seen
		return AcceptOnly(test)
	}
	flags := "-v"
	for _, name := range []string{"run", "skip"} {
		if value := settings.Flag("test." + name); value != "" {
			flags += " -" + name + " " + quote(quotes.Replace(value))
		}
	}
	if settings.Flag("test.short") == "true" {
		flags += " -short"
	}
	return "RAGTEST_UPDATE=failed " + goTest(flags)
}

// AcceptOnly is [Accept] for one test.
func AcceptOnly(test string) string { return "RAGTEST_UPDATE=failed " + verbose(test) }

func verbose(test string) string {
	if test == "" {
		return goTest("-v")
	}
	return goTest("-v -run " + quote(pattern(test)))
}

func pattern(name string) string {
	levels := strings.Split(name, "/")
	for i, level := range levels {
		levels[i] = "^" + quotes.Replace(regexp.QuoteMeta(level)) + "$"
	}
	return strings.Join(levels, "/")
}

// goTest names the package by import path, which works from any folder of the module.
func goTest(flags string) string {
	pkg := "."
	if info, ok := debug.ReadBuildInfo(); ok {
		if path, isTest := strings.CutSuffix(info.Path, ".test"); isTest && path != "command-line-arguments" {
			pkg = path
		}
		for _, s := range info.Settings {
			if s.Key == "-tags" {
				flags = "-tags " + s.Value + " " + flags
			}
		}
	}
	return "go test " + flags + " " + pkg
}

// As regular expression escapes, quotes need no help from any shell.
var quotes = strings.NewReplacer("'", `\x27`, `"`, `\x22`)

func quote(s string) string {
	if runtime.GOOS == "windows" {
		return `"` + s + `"`
	}
	return "'" + s + "'"
}
