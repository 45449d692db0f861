package settings

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"strconv"
	"strings"
)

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
