package benchmarks

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/strategies"
)

// A writer makes up prose with the statistics that matter to an index: function
// words, a long tail of inflected words by Zipf's law, and topics that recur.
type writer struct {
	*rand.Rand
	roots  []string
	zipf   *rand.Zipf
	common []string
	topic  [40]string
}

func newWriter(vocabulary int) *writer {
	w := &writer{
		Rand:   rand.New(rand.NewPCG(1, 2)),
		roots:  make([]string, vocabulary),
		common: strings.Fields("the the the the of of and and to a in is that for was on with as by at from not which have but"),
	}
	w.zipf = rand.NewZipf(w.Rand, 1.1, 10, uint64(len(w.roots)-1))
	onsets := strings.Fields("b c d f g h l m n p r s t v w br ch cl gr pl sh st th tr")
	rimes := strings.Fields("a e i o u an ar el en er ic in is ol on or um ut")
	for i := range w.roots {
		for range 2 + min(i/2000, w.IntN(3)) { // the commonest words are short
			w.roots[i] += w.oneOf(onsets) + w.oneOf(rimes)
		}
	}
	return w
}

func (w *writer) oneOf(words []string) string { return words[w.IntN(len(words))] }

var endings = []string{"", "", "", "", "", "s", "ed", "ing"}

func (w *writer) word() string {
	switch n := w.IntN(100); {
	case n < 42:
		return w.oneOf(w.common)
	case n < 44:
		return fmt.Sprint(w.IntN(3000))
	case n < 56:
		return w.oneOf(w.topic[:]) + w.oneOf(endings)
	}
	return w.roots[w.zipf.Uint64()] + w.oneOf(endings)
}

// document writes about size bytes, in sections of a few paragraphs.
func (w *writer) document(size int) string {
	var b strings.Builder
	b.Grow(size + 256)
	for sentences := 0; b.Len() < size; sentences++ {
		switch {
		case sentences%30 == 0:
			for i := range w.topic {
				w.topic[i] = w.roots[w.zipf.Uint64()]
			}
			fmt.Fprintf(&b, "\n\n## %s %s\n\n", w.topic[0], w.topic[1])
		case w.IntN(5) == 0:
			b.WriteString("\n\n")
		default:
			b.WriteByte(' ')
		}
		first := w.word()
		b.WriteString(strings.ToUpper(first[:1]) + first[1:])
		for range 8 + w.IntN(20) {
			b.WriteByte(' ')
			b.WriteString(w.word())
		}
		b.WriteByte('.')
	}
	return b.String()
}

// pair asks about one sentence of doc, with a third of its words and some others.
func (w *writer) pair(id int, doc strategies.Document) golden.Pair {
	end := w.IntN(len(doc.Text))
	end += strings.IndexByte(doc.Text[end:], '.') + 1
	start := strings.LastIndexAny(doc.Text[:end-1], ".\n") + 1
	quote := strings.TrimSpace(doc.Text[start:end])
	start = end - len(quote)

	question := []string{"What"}
	for word := range strings.FieldsSeq(strings.TrimSuffix(quote, ".")) {
		switch n := w.IntN(6); {
		case n < 2:
			question = append(question, word)
		case n < 3:
			question = append(question, w.word())
		}
	}
	return golden.Pair{
		ID:       fmt.Sprint("q", id),
		Question: strings.Join(question, " ") + "?",
		Evidence: []golden.Evidence{{Doc: doc.ID, Text: quote, Start: &start}},
	}
}

// generated returns the same suite on every run.
func generated(size, docSize, questions int) evaltest.Suite {
	w := newWriter(min(size/10, 300_000))
	var suite evaltest.Suite
	for written := 0; written < size; {
		doc := strategies.Document{ID: fmt.Sprintf("%06d.md", len(suite.Docs)), Text: w.document(docSize)}
		suite.Docs, written = append(suite.Docs, doc), written+len(doc.Text)
	}
	for id := range questions {
		suite.Pairs = append(suite.Pairs, w.pair(id, suite.Docs[w.IntN(len(suite.Docs))]))
	}
	return suite
}

// repeated copies the Chroma corpora and asks their questions of each copy in
// turn. No word is rare there, and most evidence is missed for an earlier copy
// of it, which makes a suite search again to say why.
func repeated(t testing.TB, size, questions int) evaltest.Suite {
	chroma := publicSet(t, "chroma")
	var suite evaltest.Suite
	for written, n := 0, 0; written < size; n++ {
		for _, doc := range chroma.Docs {
			suite.Docs = append(suite.Docs, strategies.Document{ID: fmt.Sprint(n, "/", doc.ID), Text: strings.Clone(doc.Text)})
			written += len(doc.Text)
		}
	}
	copies := len(suite.Docs) / len(chroma.Docs)
	for id := range questions {
		original := chroma.Pairs[id%len(chroma.Pairs)]
		pair := golden.Pair{ID: fmt.Sprint("q", id), Question: original.Question}
		for _, e := range original.Evidence {
			e.Doc = fmt.Sprint(id/len(chroma.Pairs)%copies, "/", e.Doc)
			pair.Evidence = append(pair.Evidence, e)
		}
		suite.Pairs = append(suite.Pairs, pair)
	}
	return suite
}
