// Package settings reads ragtest's environment variables. Nothing is cached,
// so that Go's test cache and t.Setenv both see every use.
package settings

import (
	"flag"
	"fmt"
	"os"
	"strconv"
	"strings"
)

// Model returns RAGTEST_MODEL, or "" if it is unset.
func Model() string { return get("RAGTEST_MODEL") }

// ReportDir returns RAGTEST_REPORT, or "" if it is unset.
func ReportDir() string { return get("RAGTEST_REPORT") }

// Update reports whether baselines and snapshots are to be rewritten.
func Update() (bool, error) {
	// Looked up late and never registered: the flag belongs to gotest.tools or the user.
	if on, _ := strconv.ParseBool(Flag("update")); on {
		return true, nil
	}
	value := get("RAGTEST_UPDATE")
	if value == "" {
		return false, nil
	}
	on, err := strconv.ParseBool(value)
	if err != nil {
		return false, fmt.Errorf("RAGTEST_UPDATE is %q: want 1 or 0", value)
	}
	return on, nil
}

// Flag returns the value of a command-line flag, or "" if there is no such flag.
func Flag(name string) string {
	if f := flag.Lookup(name); f != nil {
		return f.Value.String()
	}
	return ""
}

func get(name string) string { return strings.TrimSpace(os.Getenv(name)) }
