// Package settings reads ragtest's environment variables. Nothing is cached,
// so that Go's test cache and t.Setenv both see every use.
package settings

import (
	"crypto/sha256"
	"encoding/binary"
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

// Shard is part Index of Count, counting from 1. The zero Shard is the whole.
type Shard struct{ Index, Count int }

// CurrentShard returns RAGTEST_SHARD.
func CurrentShard() (Shard, error) {
	value := get("RAGTEST_SHARD")
	if value == "" {
		return Shard{}, nil
	}
	before, after, _ := strings.Cut(value, "/")
	i, errIndex := strconv.Atoi(before)
	n, errCount := strconv.Atoi(after)
	if errIndex != nil || errCount != nil || i < 1 || i > n {
		return Shard{}, fmt.Errorf("RAGTEST_SHARD is %q: want i/n with i from 1 to n, such as 2/3", value)
	}
	return Shard{i, n}, nil
}

// Partial reports whether other shards hold some of the questions.
func (s Shard) Partial() bool { return s.Count > 1 }

// Holds reports whether a question belongs to the shard. Only its ID decides,
// so adding a question moves no other.
func (s Shard) Holds(id string) bool {
	if !s.Partial() {
		return true
	}
	sum := sha256.Sum256([]byte(id))
	return binary.BigEndian.Uint64(sum[:])%uint64(s.Count) == uint64(s.Index-1)
}

func (s Shard) String() string { return fmt.Sprintf("%d/%d", s.Index, s.Count) }
