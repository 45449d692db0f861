package metric

import (
	"slices"
	"strings"
)

// A mark in front of a user's name selects its row, where the name alone would not.
const (
	scorerMark    = "\x00s"
	criterionMark = "\x00c"
)

// Scorer names one of Suite.Scorers.
func Scorer(key string) Name { return Name(scorerMark + key) }

// Criterion names a judge's criterion. One called "mrr" is not the built-in
// metric, since programs could use that name before the table had it.
func Criterion(key string) Name {
	if Name(key).BuiltIn() && !Name(key).IsReserved() {
		return Name(criterionMark + key)
	}
	return Name(key)
}

// Reserved returns the names that no criterion may take: those of the first release.
func Reserved() []Name { return slices.DeleteFunc(All(), func(n Name) bool { return !n.IsReserved() }) }

// IsReserved reports whether the name is among [Reserved].
func (n Name) IsReserved() bool { return n.position() <= EvidenceIoU.position() }

// String is the name as users and files have it.
func (n Name) String() string {
	return strings.TrimPrefix(strings.TrimPrefix(string(n), scorerMark), criterionMark)
}

// Own holds a result's scorers, and its criteria that have a built-in metric's
// name, by [Name.String].
type Own map[string]Name

// Name returns the metric that a user means by key.
func (o Own) Name(key string) Name {
	if n, ok := o[key]; ok {
		return n
	}
	return Name(key)
}
