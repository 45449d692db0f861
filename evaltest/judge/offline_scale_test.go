package judge_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/evaltest/judge"
)

// A textShape writes one kind of text, a sentence at a time.
type textShape struct {
	name     string
	sentence func(*rand.Rand) string
}

var textShapes = []textShape{
	{"repeated", func(*rand.Rand) string { return "The ferry to Norrvik has 308 seats on two decks. " }},
	{"few sentences", func(r *rand.Rand) string {
		return oneOf(r, "The ferry is late. ", "The ferry is not full. ", "Bikes cost 4 euros. ", "Signs are in French. ", "France is far. ")
	}},
	{"distinct", func(r *rand.Rand) string {
		return fmt.Sprintf("The %s of the %s is %s, and a %s has %s. ", coin(r), coin(r), coin(r), coin(r), coin(r))
	}},
	{"numbers", func(r *rand.Rand) string {
		return fmt.Sprintf("The depot sent %s%d %s in %d for %d euros. ",
			oneOf(r, "", "about ", "over "), r.IntN(1e6), oneOf(r, "kg", "tonnes", "crates"), 1900+r.IntN(120), r.IntN(1e7))
	}},
	{"one number", func(r *rand.Rand) string {
		return fmt.Sprintf("The %s has 5 %s. ", coin(r), oneOf(r, "kg", "km", "days"))
	}},
	{"names", func(r *rand.Rand) string {
		return fmt.Sprintf("In the spring Ada K%s met B%s Roe at V%s. ", coin(r), coin(r), coin(r))
	}},
	{"one sentence", func(r *rand.Rand) string {
		return fmt.Sprintf("the %s takes %d crates to M%s and ", coin(r), r.IntN(1e6), coin(r))
	}},
	{"German", func(r *rand.Rand) string {
		return fmt.Sprintf("Die F%s ist nicht mit dem W%s im Hafen. ", coin(r), coin(r))
	}},
	{"Chinese", func(r *rand.Rand) string {
		sentence := make([]rune, 12)
		for i := range sentence {
			sentence[i] = 0x6c00 + rune(r.IntN(1+r.IntN(300)))
		}
		return string(sentence) + "。"
	}},
}

func oneOf(r *rand.Rand, choices ...string) string { return choices[r.IntN(len(choices))] }

// coin makes up a word.
func coin(r *rand.Rand) string {
	var word []byte
	for range 4 {
		word = append(word, "aeiou"[r.IntN(5)], "bdfgklmnprtvz"[r.IntN(13)])
	}
	return string(word)
}

func (s textShape) sentences(seed uint64, size int) []string {
	r := rand.New(rand.NewPCG(seed, 0))
	var all []string
	for size > 0 {
		all = append(all, s.sentence(r))
		size -= len(all[len(all)-1])
	}
	return all
}

func (s textShape) text(seed uint64, size int) string {
	return strings.Join(s.sentences(seed, size), "")
}

// edited returns the text with other spacing, and a word added to one sentence in three.
func (s textShape) edited(seed uint64, size int) string {
	all, r := s.sentences(seed, size), rand.New(rand.NewPCG(seed, 1))
	for i, sentence := range all {
		at := strings.IndexAny(sentence, " 。")
		if sentence[at] != ' ' {
			at -= len("字")
		}
		all[i] = sentence[:at] + oneOf(r, " old ", " ", " ") + sentence[at:]
	}
	return strings.Join(all, "")
}

// longSamples says which parts of a sample grow, and to what size.
var longSamples = []struct {
	name string
	size int
	fill func(s *judge.Sample, shape textShape, size int)
}{
	{"answer", 200_000, func(s *judge.Sample, shape textShape, size int) {
		s.Generated = shape.text(2, size)
	}},
	{"answer and context", 250_000, func(s *judge.Sample, shape textShape, size int) {
		s.Contexts, s.Generated = []string{shape.text(1, size)}, shape.text(2, size)
	}},
	{"edited copy", 250_000, func(s *judge.Sample, shape textShape, size int) {
		s.Contexts, s.Generated = []string{shape.text(1, size)}, shape.edited(1, size)
	}},
	{"cut copy", 250_000, func(s *judge.Sample, shape textShape, size int) {
		source := shape.text(1, size)
		s.Contexts, s.Generated = []string{source}, strings.ReplaceAll(source[:len(source)-4], " ", "  ")
	}},
	{"question and context", 250_000, func(s *judge.Sample, shape textShape, size int) {
		s.Contexts, s.Question, s.Generated = []string{shape.text(1, size)}, shape.text(2, size), "Yes."
	}},
	{"many contexts", 250_000, func(s *judge.Sample, shape textShape, size int) {
		s.Contexts, s.Generated = shape.sentences(1, size), shape.edited(1, size)
	}},
	{"answer and expected", 250_000, func(s *judge.Sample, shape textShape, size int) {
		s.Expected, s.Generated = shape.text(1, size), shape.text(2, size)
	}},
	{"contexts and expected", 250_000, func(s *judge.Sample, shape textShape, size int) {
		s.Contexts, s.Expected, s.Generated = shape.sentences(1, size), shape.text(2, size), "Yes."
	}},
}

// BenchmarkOfflineScale judges long samples at two sizes. The second should take ten times as long.
func BenchmarkOfflineScale(b *testing.B) {
	for _, long := range longSamples {
		for _, shape := range textShapes {
			for _, scale := range []int{1, 10} {
				b.Run(fmt.Sprintf("%s/%s/%dx", long.name, shape.name, scale), func(b *testing.B) {
					s := judge.Sample{Question: "Who runs the ferry?", Contexts: []string{shape.text(1, 2000)}, Expected: "Ada Quist of Norrvik"}
					long.fill(&s, shape, long.size*scale/10)
					offline(b, judge.Sample{Generated: "The word."}) // loads the word lists
					for b.Loop() {
						_, err := judge.Offline{}.Judge(b.Context(), s)
						require.NoError(b, err)
					}
				})
			}
		}
	}
}
