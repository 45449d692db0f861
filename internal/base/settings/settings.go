// Package settings reads ragtest's environment variables. Nothing is cached,
// so that Go's test cache and t.Setenv both see every use.
package settings

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"errors"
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

// Cache returns what RAGTEST_CACHE says of keeping local models' results: whether
// to, and in which folder. An empty dir means the default one.
func Cache() (dir string, on bool) {
	value := get("RAGTEST_CACHE")
	switch strings.ToLower(value) {
	case "off", "0", "false":
		return "", false
	case "on", "1", "true":
		return "", true
	}
	return value, true
}

// UpdateMode says what a run may write.
type UpdateMode int

// UpdateNew leaves snapshots, and a baseline's unchanged questions, as they are.
const (
	UpdateNothing UpdateMode = iota
	UpdateNew
	UpdateAll
)

// Update returns what RAGTEST_UPDATE or -update asks for.
func Update() (UpdateMode, error) {
	value := get("RAGTEST_UPDATE")
	if strings.EqualFold(value, "new") {
		return UpdateNew, nil
	}
	// Looked up late and never registered: the flag belongs to gotest.tools or the user.
	on, _ := strconv.ParseBool(Flag("update"))
	if !on && value != "" {
		var err error
		if on, err = strconv.ParseBool(value); err != nil {
			return UpdateNothing, fmt.Errorf("RAGTEST_UPDATE is %q: want 1, new or 0", value)
		}
	}
	if on {
		return UpdateAll, nil
	}
	return UpdateNothing, nil
}

// Strict reports whether RAGTEST_STRICT makes it a failure to leave anything unchecked.
func Strict() (bool, error) {
	value := cmp.Or(get("RAGTEST_STRICT"), "0")
	on, err := strconv.ParseBool(value)
	if err != nil {
		return false, fmt.Errorf("RAGTEST_STRICT is %q: want 1 or 0", value)
	}
	return on, nil
}

// ErrStrictUpdate refuses an update under RAGTEST_STRICT.
var ErrStrictUpdate = errors.New("RAGTEST_STRICT is set, and RAGTEST_UPDATE or -update asks to write baselines and snapshots " +
	"in place of checking them. Nothing was checked or written: unset one of the two")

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
