package entail

import (
	"context"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/ragtest/ragtest/internal/text/sentence"
	"github.com/ragtest/ragtest/internal/text/terms"
)

// premiseSentences is how many sentences a claim is checked against. More of them cost
// time, and their other subjects make the model see contradictions.
const premiseSentences = 4

// A source is texts as sentences, from which premises are chosen.
type source struct {
	sentences []sourceSentence
	places    map[string][]int // by term: the sentences that have it
	whole     map[string]int   // by text: a sentence that has it
	vectors   [][]float32      // by sentence; made when first needed
}

type sourceSentence struct {
	text    string
	passage int
	heading int // the sentence that it stands under, or -1
}

func newSource(passages []string) *source {
	s := &source{places: map[string][]int{}, whole: map[string]int{}}
	for p, passage := range passages {
		heading := -1
		for _, span := range sentence.Split(passage) {
			raw := span.Of(passage)
			text := plain(strings.ReplaceAll(withoutMarker(raw), "**", ""))
			if !strings.ContainsFunc(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }) {
				continue
			}
			heads := isHeading(raw, text)
			if heads {
				heading = -1
			}
			for _, piece := range pieces(text) {
				s.add(sourceSentence{ended(piece), p, heading})
			}
			if heads {
				heading = len(s.sentences) - 1
			}
		}
	}
	return s
}

func (s *source) add(next sourceSentence) {
	at := len(s.sentences)
	s.sentences, s.whole[next.text] = append(s.sentences, next), at
	for _, term := range distinctTerms(next.text) {
		s.places[term] = append(s.places[term], at)
	}
}

// withoutMarker drops the mark of a Markdown heading or list item.
func withoutMarker(line string) string {
	if marker, rest, ok := strings.Cut(line, " "); ok && (strings.Trim(marker, "#") == "" || marker == "-" || marker == "*" || marker == "•") {
		return rest
	}
	return line
}

// isHeading recognises a title, and a line that introduces a list.
func isHeading(raw, text string) bool {
	const longest = 80
	isItem := withoutMarker(raw) != raw || unicode.IsDigit(rune(raw[0]))
	return strings.HasPrefix(raw, "#") || strings.HasSuffix(text, ":") && size(text) < 2*longest || !isItem && !isEnded(text) && size(text) < longest
}

// distinctTerms returns the starts of a text's words, which match across inflections in most languages.
func distinctTerms(text string) []string {
	const letters = 5
	found := map[string]bool{}
	for word := range terms.Words(text) {
		folded := []rune(terms.Fold(word))
		found[string(folded[:min(len(folded), letters)])] = true
	}
	return slices.Sorted(maps.Keys(found))
}

// A match is the sentences most likely to back a text.
type match struct {
	sentences []int   // best first
	cosine    float64 // of the sentence that is closest in meaning
}

// closest returns each text's match.
func (s *source) closest(ctx context.Context, models Models, texts []string) ([]match, error) {
	if len(texts) == 0 {
		return nil, nil // so that the sentences are not embedded for nothing
	}
	all := slices.Clone(texts)
	for _, sentence := range s.sentences[len(s.vectors):] {
		all = append(all, sentence.text)
	}
	vectors, err := models.Embed(ctx, all)
	if err != nil {
		return nil, err
	}
	s.vectors = append(s.vectors, vectors[len(texts):]...)
	matches, known := make([]match, len(texts)), map[string]match{}
	for i, text := range texts {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if _, ok := known[text]; !ok {
			known[text] = s.choose(text, vectors[i])
		}
		matches[i] = known[text]
	}
	return matches, nil
}

// choose goes by meaning and by rare words alike. A word that a chosen sentence
// has counts for less after that, so that the next one covers the rest of the text.
func (s *source) choose(text string, vector []float32) match {
	const covered = 0.4
	var places [][]int
	var weights []float64
	total := 0.0
	for _, term := range distinctTerms(text) {
		if p := s.places[term]; len(p) > 0 {
			weight := 1 / math.Sqrt(float64(len(p)))
			places, weights, total = append(places, p), append(weights, weight), total+weight
		}
	}
	cosines := make([]float64, len(s.sentences))
	for i, v := range s.vectors {
		cosines[i] = dot(vector, v)
	}
	var chosen []int
	for range min(premiseSentences, len(s.sentences)) {
		scores := slices.Clone(cosines)
		for t, p := range places {
			for _, at := range p {
				scores[at] += weights[t] / total
			}
		}
		for _, at := range chosen {
			scores[at] = math.Inf(-1)
		}
		best := slices.Index(scores, slices.Max(scores))
		chosen = append(chosen, best)
		for t, p := range places {
			if _, has := slices.BinarySearch(p, best); has {
				weights[t] *= covered
			}
		}
	}
	return match{chosen, slices.Max(cosines)}
}

// dot is exact in each product, so it does not matter whether a processor fuses them.
func dot(a, b []float32) float64 {
	sum := 0.0
	for i, x := range a {
		sum += float64(x) * float64(b[i])
	}
	return sum
}

// premise joins as many of the chosen sentences as fit, in the source's order, each
// with its heading and with the sentence that it refers back to.
func (s *source) premise(chosen []int) string {
	var kept []int
	room := maxPremise
	keep := func(at int) {
		if at >= 0 && !slices.Contains(kept, at) && size(s.sentences[at].text) <= room {
			kept, room = append(kept, at), room-size(s.sentences[at].text)
		}
	}
	for _, at := range chosen {
		if keep(at); !slices.Contains(kept, at) {
			continue
		}
		keep(s.sentences[at].heading)
		if at > 0 && s.sentences[at-1].passage == s.sentences[at].passage && refersBack(s.sentences[at].text) {
			keep(at - 1)
		}
	}
	slices.Sort(kept)
	return s.join(kept)
}

func (s *source) join(sentences []int) string {
	texts := make([]string, len(sentences))
	for i, at := range sentences {
		texts[i] = s.sentences[at].text
	}
	return strings.Join(texts, " ")
}

// refersBack reports whether a sentence opens with a pronoun or the like.
func refersBack(text string) bool {
	first, _, _ := strings.Cut(strings.ToLower(text), " ")
	switch strings.TrimSuffix(first, ",") {
	case "it", "its", "they", "their", "this", "that", "these", "those", "he", "his", "she", "her", "such", "both", "neither", "otherwise",
		"er", "sie", "es", "dies", "diese", "dieser", "dieses", "él", "ella", "este", "esta", "esto", "estos", "estas", "su", "sus", "il", "elle", "ils", "elles":
		return true
	}
	return false
}

// windows returns runs of up to three sentences of a passage, which overlap by one.
func (s *source) windows() []string {
	const length = 3
	var windows []string
	for from := 0; from < len(s.sentences); {
		run, room := []int{from}, maxPremise-size(s.sentences[from].text)
		next := from + 1
		inPassage := func() bool { return next < len(s.sentences) && s.sentences[next].passage == s.sentences[from].passage }
		for ; len(run) < length && inPassage() && size(s.sentences[next].text) <= room; next++ {
			run, room = append(run, next), room-size(s.sentences[next].text)
		}
		windows = append(windows, s.join(run))
		if inPassage() && len(run) > 1 {
			next--
		}
		from = next
	}
	return windows
}
