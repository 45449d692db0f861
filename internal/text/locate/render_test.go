package locate_test

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/internal/text/locate"
)

var markup = []string{
	"[", "![a", "[a](", "](a '", "[a][", "_a ", "a_ ", "`", "`a` ``", "<a ", "<!--", "</a", "&a", "&eacute;", "> ", "- ", "1. a\n", "# a #", "|a\n|-|\n", "```\n",
	":ref:`~a.b <c>`", "[a]: b\n", "[^1]", "\\", "See [the fees](a.md), _now_.\n",
}

func FuzzRenderingKeepsOffsets(f *testing.F) {
	for _, text := range markup {
		f.Add(text + "é" + text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, how := range locate.Renderings {
			for _, shown := range []string{how.Document(text), how.Passage(text), how.Quote(text)} {
				require.Len(t, shown, len(text))
				require.True(t, utf8.ValidString(shown) || !utf8.ValidString(text))
			}
		}
	})
}

// BenchmarkRendering repeats markup that is never closed. The second size should take ten times as long.
func BenchmarkRendering(b *testing.B) {
	for _, size := range []int{50_000, 500_000} {
		for _, unit := range markup {
			text := strings.Repeat(unit, size/len(unit))
			b.Run(fmt.Sprintf("%q/%d", unit, size), func(b *testing.B) {
				for b.Loop() {
					locate.Renderings[0].Document(text)
				}
			})
		}
	}
}
