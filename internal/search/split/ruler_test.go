package split_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/ragtest/ragtest/internal/search/split"
)

func TestRunesCountsAsDecodingDoes(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		var runes []rune
		for range r.IntN(8) {
			runes = append(runes, []rune(strings.Repeat([]string{"a", "é", "渡", "🦭"}[r.IntN(4)], r.IntN(40)))...)
		}
		text, n := string(runes), r.IntN(len(runes)+2)
		kept := min(n, len(runes))
		head, tail := len(string(runes[:kept])), len(string(runes[len(runes)-kept:]))
		for _, ruler := range []split.Runes{{Valid: true}, {Valid: false}} {
			if h, tl := ruler.Head(text, n), ruler.Tail(text, n); h != head || tl != tail {
				t.Fatalf("%+v, %d of %q: head %d and tail %d, want %d and %d", ruler, n, text, h, tl, head, tail)
			}
		}
	}
}
