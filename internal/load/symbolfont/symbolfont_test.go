package symbolfont_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ragtest/ragtest/internal/load/symbolfont"
)

func TestShown(t *testing.T) {
	for _, c := range []struct{ font, stored, want string }{
		{"Symbol", "50 m AZ az~ £³¹ Öå ò\uf06d", "50 μ ΑΖ αζ~ ≤≥≠ √∑ ∫μ"},
		{"ABCDEF+SymbolMT", "W≥\n", "Ω≥\n"},
		{"Wingdings-Regular", "ü\uf0fbm", "✓✗m"},
		{"CAAAAA+OpenSymbol", "m\uf0b3\uf0fc", "μ≥✓"},
		{"Segoe UI Symbol", "mü", "mü"},
		{"Symbola", "mü", "mü"},
		{"Wingdings 2", "mü", "mü"},
	} {
		assert.Equal(t, c.want, strings.Map(func(r rune) rune {
			shown, _ := symbolfont.Named(c.font).Shown(r)
			return shown
		}, c.stored), c.font)
	}
}
