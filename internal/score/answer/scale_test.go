package answer

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
)

// pieces are what bots put around a fact.
var pieces = []string{
	"Sure! ", "Sorry, ", "I don't know, but ", "I don't know. ", "According to passage 2, ", "Here's what I found:\n", "## Summary\n", "\n- ", "\n1. ", "\n\n", " [1]", "[^2]",
	" (Source: a.pdf)", "\nSources:\n[1] Manual\n", "Let me know if you need more. ", "**", "<think>x</think>\n", "<b>", "😊 ", "Thanks, and ", "Please contact support. ", "\n| a | b |\n",
}

func TestNoWrappingHidesAFact(t *testing.T) {
	facts := []string{"shipping is free", "it costs $4", "dogs travel free on Sundays", "we can't refund sale items", "der Versand ist kostenlos"}
	r := rand.New(rand.NewPCG(1, 2))
	wrap := func() (text string) {
		for range r.IntN(4) {
			text += pieces[r.IntN(len(pieces))]
		}
		return text
	}
	for range 3000 {
		fact := facts[r.IntN(len(facts))]
		text := wrap() + " " + fact + ". " + wrap()
		got := Read(text)
		require.Contains(t, got.Text, fact[1:], "%q", text)
		require.Contains(t, strings.Join(got.Claims, "\n"), fact[1:], "%q", text)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(strings.Join(pieces, ""))
	f.Add("| Plan | 2023 |\n|-|-|\n| ✓ | 10<sup>3</sup> (kg) |\n```\n（1）不，[[1]](a) \\* &amp; “x” 1. a 2. b")
	f.Fuzz(func(t *testing.T, text string) {
		got, context := Read(text), Context(text)
		require.Equal(t, got.Text == "", len(got.Claims) == 0)
		if utf8.ValidString(text) {
			require.True(t, utf8.ValidString(got.Text+strings.Join(got.Claims, "")+context))
		}
	})
}

// BenchmarkScale reads long texts at two sizes. The second should take ten times as long.
func BenchmarkScale(b *testing.B) {
	for _, unit := range []string{
		"The ferry has 308 seats [1]. ", "sorry it is ", "I don't know, ", "[", "(a ", "<think>", "a <sup>", "*a ", "1. ", "a 2. ", "- Plans:\n", "| a | 1 |\n", "|a", "| a |\n|-|\n\n", "of\n", "❌", "我不知道，",
	} {
		for _, size := range []int{20_000, 200_000} {
			text := strings.Repeat(unit, size/len(unit))
			b.Run(fmt.Sprintf("%q/%d", unit, size), func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					Read(text)
					Context(text)
				}
			})
		}
	}
}
