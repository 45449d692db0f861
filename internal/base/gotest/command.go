package gotest

import (
	"regexp"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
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

// Accept is [Update] for a change that a test has caught. It also runs the tests
// that take snapshots, which the same change may have failed.
func Accept(test string) string {
	if test == "" {
		return Update(test)
	}
	var patterns []string
	if top, _, _ := strings.Cut(test, "/"); !slices.Contains(snapshotTests(), top) {
		patterns = append(patterns, pattern(test))
	}
	for _, other := range snapshotTests() {
		patterns = append(patterns, pattern(other))
	}
	return "RAGTEST_UPDATE=1 " + goTest("-v -run "+quote(strings.Join(patterns, "|")))
}

// UpdateNew is [Update] for only the added, edited and removed questions.
func UpdateNew(test string) string { return "RAGTEST_UPDATE=new " + verbose(test) }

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
