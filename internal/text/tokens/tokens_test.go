package tokens

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestCountingByWordAgreesWithTheCodec(t *testing.T) {
	parts := []string{"boat", "Pier", "'s", "’s", " ", " ", "\n", "\r\n", "\t", "\u00a0", ".", "/", "123", "。", "“", "渡", "é", "\u0301", "🦭", "<|endoftext|>"}
	for _, ruler := range []*Ruler{CL100K(), O200K()} {
		r := rand.New(rand.NewPCG(1, 2))
		for range 2000 {
			var text string
			for range r.IntN(20) {
				text += parts[r.IntN(len(parts))]
			}
			want, err := ruler.codec.Count(text)
			require.NoError(t, err)
			require.Equal(t, want, ruler.Count(text), "%s: %q", ruler.codec.GetName(), text)
		}
	}
}

func TestBytesThatTheCodecManglesAreOneTokenEach(t *testing.T) {
	ruler := CL100K()
	assert.Equal(t, 4, ruler.Count("a\x7f\xffb"))
	assert.Equal(t, 3, ruler.Head("a\x7f\xffb", 3))
}

func TestHeadAndTail(t *testing.T) {
	ruler := CL100K()
	text := strings.Repeat(" internationalization", 100) // two long tokens a word
	assert.Equal(t, 40*len(" internationalization"), ruler.Head(text, 80))
	assert.Equal(t, 40*len(" internationalization"), ruler.Tail(text, 80))
	assert.Equal(t, len(text), ruler.Head(text, 200))
	assert.Equal(t, len(text), ruler.Tail(text, 999))
	assert.Equal(t, 1, ruler.Head("a🦭", 2), "the seal takes three tokens")
}
