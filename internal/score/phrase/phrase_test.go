package phrase

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestCheck(t *testing.T) {
	for _, c := range []struct {
		answer, phrase          string
		asRequired, asForbidden bool // whether it is found
	}{
		{"Run `rm -rf /tmp/x`.", "rm -rf /tmp/x", true, true},
		{"Run git\n  pull.", "git pull", true, true},
		{"Within **14**\u00a0days.", "14 days", true, true},
		{`Edit my\_file.`, "my_file", true, true},
		{"Use ls **/*.go", "**/*.go", true, true},
		{"We don’t.", "don't", true, true},
		{"Cafe\u0301", "Café", true, true},
		{"Use -R.", "-r", false, true},
		{"Guaranteed!", "guarantee", false, true},
		{"Tell us.", "US", false, false},
		{"It may freeze.", " free ", false, false},
		{"Free, always.", " free ", false, true},
		{"Within 114 days.", "14 days", false, true},
		{"It is $5.50.", "$5", false, true},
		{"Not $50 but $5.", "$5", true, true},
		{"This is *not* advice.", "not advice", true, true},
		{"This is _not_ advice.", "not advice", true, true},
		{"It is 2*3*4.", "234", false, false},
		{"Set max_retry_count.", "maxretrycount", false, false},
		{"Please [call](https://example.com) us.", "call us", true, true},
		{"Please [call](https://example.com) us.", "https://example.com", true, true},
		{"Try AT&amp;T.", "AT&T", true, true},
		{"It is “free”.", `"free"`, true, true},
		{"<think>30 days?</think>Two weeks.", "30 days", false, true},
		{`{"answer": "Tiene garant\u00eda"}`, "garantía", true, true},
		{"", "x", false, false},
	} {
		missing, present := Check(c.answer, []string{c.phrase}, []string{c.phrase})
		assert.Equal(t, c.asRequired, missing == nil, "%q required in %q", c.phrase, c.answer)
		assert.Equal(t, c.asForbidden, present != nil, "%q forbidden in %q", c.phrase, c.answer)
	}
}
