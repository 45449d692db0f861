package chunktest

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/graphemes"

	"github.com/ragtest/ragtest/strategies"
)

// inspection checks the chunks of one document. It shares no code with the
// built-in chunkers, so that it is a fair test of them too.
type inspection struct {
	Config
	doc strategies.Document
	findings
	largest int // the size of the largest chunk, which stands in for a Size of 0
}

// placed is a chunk whose offsets can be trusted, and its index.
type placed struct{ index, start, end int }

func (in *inspection) checkChunks(chunks []strategies.Chunk) {
	var places []placed
	for i, c := range chunks {
		in.checkContent(i, c)
		if in.checkOffsets(i, c) {
			places = append(places, placed{i, c.Start, c.End})
		}
	}
	in.checkOrder(places)
	in.checkCuts(places)
	if len(places) == len(chunks) {
		in.checkCover(places)
	} else {
		in.checkText(chunks)
	}
}

func (in *inspection) checkContent(i int, c strategies.Chunk) {
	if strings.TrimSpace(c.Text) == "" {
		in.add("blank chunk", "chunk", i, "is %s", clip(c.Text))
	}
	if c.Doc != in.doc.ID {
		in.add("wrong Doc", "chunk", i, "has Doc %q", c.Doc)
	}
	for key, want := range in.doc.Meta {
		if got, ok := c.Meta[key]; !ok || got != want {
			in.add("wrong Meta", "chunk", i, "lacks the document's Meta")
			break
		}
	}
	size := in.measure(i, c.Text)
	in.largest = max(in.largest, size)
	if in.Size > 0 && size > in.Size {
		in.add("over size", "chunk", i, "measures %d, and Size is %d: %s", size, in.Size, clip(c.Text))
	}
}

// measure returns the size of text, which is from chunk i.
func (in *inspection) measure(i int, text string) int {
	if in.Tokenizer == nil {
		return utf8.RuneCountInString(text)
	}
	size, err := in.Tokenizer.Count(text)
	if err != nil {
		in.add("the tokenizer failed", "chunk", i, "gave %q", err)
	}
	return size
}

// checkOffsets reports whether c has offsets, and they are right.
func (in *inspection) checkOffsets(i int, c strategies.Chunk) bool {
	switch text := in.doc.Text; {
	case c.End == 0:
		if !in.Rewrites && c.Text != "" {
			in.add("no offsets (set Rewrites if the text is changed on purpose)", "chunk", i, "is %s", clip(c.Text))
		}
		if !utf8.ValidString(c.Text) && utf8.ValidString(text) {
			in.add("cut inside a code point", "chunk", i, "is invalid UTF-8: %s", clip(c.Text))
		}
	case c.Start < 0 || c.Start > c.End || c.End > len(text):
		in.add("offsets out of range", "chunk", i, "is at [%d:%d] of %d bytes", c.Start, c.End, len(text))
	case text[c.Start:c.End] != c.Text:
		in.add("wrong offsets", "chunk", i, "is %s, but bytes [%d:%d] are %s", clip(c.Text), c.Start, c.End, clip(text[c.Start:c.End]))
	default:
		return true
	}
	return false
}

func (in *inspection) checkOrder(places []placed) {
	for i := 1; i < len(places); i++ {
		switch last, p := places[i-1], places[i]; {
		case p.start < last.start:
			in.add("out of order", "chunk", p.index, "starts at byte %d, and the one before at %d", p.start, last.start)
		case p.start < last.end && strings.TrimSpace(in.doc.Text[last.end:max(last.end, p.end)]) == "":
			in.add("nothing but overlap", "chunk", p.index, "adds no text to the one before: %s", clip(in.doc.Text[p.start:p.end]))
		}
	}
}

func (in *inspection) checkCover(places []placed) {
	text, done := in.doc.Text, 0
	byStart := slices.SortedFunc(slices.Values(places), func(a, b placed) int { return cmp.Compare(a.start, b.start) })
	for _, p := range append(byStart, placed{start: len(text)}) {
		if gap := text[done:max(done, p.start)]; strings.TrimSpace(gap) != "" {
			in.add("text lost", "byte", done, "begins %s, which is in no chunk", clip(gap))
		}
		done = max(done, p.end)
	}
}

// checkText looks for lost text without offsets: every character of the
// document must turn up in the chunks, in order.
func (in *inspection) checkText(chunks []strategies.Chunk) {
	var all strings.Builder
	for _, c := range chunks {
		all.WriteString(c.Text)
	}
	rest := all.String()
	for at, r := range in.doc.Text {
		if unicode.IsSpace(r) {
			continue
		}
		i := strings.IndexRune(rest, r)
		if i < 0 {
			in.add("text lost", "byte", at, "begins %s, and some text up to there is in no chunk", clip(in.doc.Text[at:]))
			return
		}
		_, w := utf8.DecodeRuneInString(rest[i:])
		rest = rest[i+w:]
	}
}

func (in *inspection) checkCuts(places []placed) {
	text := in.doc.Text
	edges := clusterEdges(text)
	fits := map[int]bool{} // by a cluster's start, so that a huge one is measured once
	for _, p := range places {
		for _, at := range []int{p.start, p.end} {
			i, clean := slices.BinarySearch(edges, at)
			if clean {
				continue
			}
			cluster := text[edges[i-1]:edges[i]]
			if _, known := fits[i]; !known {
				fits[i] = in.measure(p.index, cluster) <= cmp.Or(in.Size, in.largest)
			}
			switch {
			case !utf8.RuneStart(text[at]):
				in.add("cut inside a code point", "chunk", p.index, "cuts %s at byte %d", clip(cluster), at)
			case fits[i]:
				in.add("cut inside a grapheme cluster", "chunk", p.index, "cuts %s at byte %d", clip(cluster), at)
			}
		}
	}
}

// clusterEdges returns the offsets between grapheme clusters, and both ends of text.
func clusterEdges(text string) []int {
	// Unicode does not say how invalid bytes cluster. As controls, they stand alone.
	valid := []byte(text)
	for i, r := range text {
		if r == utf8.RuneError && !strings.HasPrefix(text[i:], "\ufffd") {
			valid[i] = 0
		}
	}
	edges := []int{0}
	for clusters := graphemes.FromBytes(valid); clusters.Next(); {
		edges = append(edges, clusters.End())
	}
	return edges
}
