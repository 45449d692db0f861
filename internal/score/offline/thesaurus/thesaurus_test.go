package thesaurus

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestLookup(t *testing.T) {
	assert.Contains(t, Lookup("donat").Related, "gift")
	assert.Equal(t, Verb, Lookup("donat").Class)
	assert.Equal(t, []string{"thin"}, Lookup("thick").Opposite)
	assert.Greater(t, Lookup("dog").Frequency, Lookup("otter").Frequency)
	for _, absent := range []string{"", "#", "!", "aaaa", "zzzz", "dog cat", "狗"} {
		assert.Zero(t, Lookup(absent), absent)
	}
}

func TestEveryLineCanBeFound(t *testing.T) {
	for line := range strings.Lines(extract) {
		if stem, _, _ := strings.Cut(line, " "); line[0] != '#' && Lookup(stem).Class == Unlisted {
			t.Fatalf("%q was not found", stem)
		}
	}
}
