package actions

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestFit(t *testing.T) {
	x := func(n int) string { return strings.Repeat("x", n) }
	assert.Equal(t, x(4092)+"\nrun", fit(x(4092), []string{"run"}))
	assert.Equal(t, x(4091)+"…\nrun", fit(x(4093), []string{"run"}))
	assert.Equal(t, x(2044)+"…\nfine\n"+x(2044)+"…", fit(x(3000)+"\nfine\n"+x(5000), nil))
	assert.Equal(t, strings.Repeat("😀", 2047)+"…", fit(strings.Repeat("😀", 3000), nil))
	assert.Equal(t, x(1023)+"…\n"+x(5000), fit(x(2000), []string{x(5000)}))

	many := fit(strings.Repeat(x(100)+"\n", 500), []string{"run"})
	assert.Equal(t, messageLimit, units(many))
	assert.True(t, strings.HasPrefix(many, x(79)+"…\n") && strings.HasSuffix(many, "…\nrun"))
}
