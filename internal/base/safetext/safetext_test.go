package safetext

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestLine(t *testing.T) {
	assert.Equal(t, `a b \x1b[2J \x16 ##\[error] \u202ec`, Line(" a\r\n\tb \x1b[2J \x16 ##[error] \u202ec\n"))
	assert.Equal(t, "\ufffd 港口", Line("\xff 港口"))
}

func TestLineChangesAnASCIILineWithOneFault(t *testing.T) {
	for in, want := range map[string]string{
		"a b": "a b", "": "", " a": "a", "a ": "a", "a  b": "a b", "a\tb": "a b", "a\nb": "a b",
		"a\x7f": `a\x7f`, "a\x1b": `a\x1b`, "a ##[error]": `a ##\[error]`, "##vso[x]": `##vso\[x]`,
	} {
		assert.Equal(t, want, Line(in))
	}
}

func TestClip(t *testing.T) {
	assert.Equal(t, "港口的渡轮", Clip("港口的渡轮", 5))
	assert.Equal(t, "港口的…", Clip("港口的渡轮", 4))
}

func TestBlock(t *testing.T) {
	got := Block("ok\r\n  ::error::x\n\t--- FAIL: TestX\n=== RUN\na\rb std::string")
	assert.Equal(t, "ok\n  \\::error::x\n\t\\--- FAIL: TestX\n\\=== RUN\na\\x0db std::string", got)
	assert.Equal(t, got, Block(got))
}
