package evidence_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/score/evidence"
	"github.com/ragtest/ragtest/strategies"
)

// prose returns about size bytes of words in several scripts.
func prose(random *rand.Rand, size int) string {
	syllables := strings.Fields("ka lo mi ren tus ä öl 水 山 да ñe 7 42 Sto Bri é ph ng wy qu")
	gaps := []string{" ", " ", " ", " ", " ", ", ", ". ", "\n", ".\n\n", "  ", "\u00a0", " – ", "’s "}
	var b strings.Builder
	for b.Len() < size {
		for range 2 + random.IntN(3) {
			b.WriteString(syllables[random.IntN(len(syllables))])
		}
		b.WriteString(gaps[random.IntN(len(gaps))])
	}
	return b.String()
}

// stretch returns a passage of doc that starts near an offset. With words set, it holds whole words.
func stretch(doc strategies.Document, near, size int, words bool) strategies.Chunk {
	snap := func(i int) int {
		i = min(max(i, 0), len(doc.Text))
		for i > 0 && i < len(doc.Text) && (!utf8.RuneStart(doc.Text[i]) || words && doc.Text[i-1] != ' ') {
			i++
		}
		return i
	}
	start := snap(min(near, len(doc.Text)-size-100))
	return chunk(doc, start, snap(start+size))
}

// naive marks each character of the documents, and counts the marks.
func naive(docs []strategies.Document, quotes, retrieved []strategies.Chunk) (e, h int) {
	within := func(passages []strategies.Chunk, doc string, i int) bool {
		for _, p := range passages {
			if p.Doc == doc && p.Start <= i && i < p.End {
				return true
			}
		}
		return false
	}
	for _, doc := range docs {
		var gap []rune // evidence since the last retrieved character
		touched := false
		endGap := func() {
			if touched && strings.TrimFunc(string(gap), unicode.IsSpace) == "" {
				h += len(gap)
			}
			gap = nil
		}
		for i, r := range doc.Text + "." {
			switch {
			case !within(quotes, doc.ID, i):
				endGap()
				touched = false
			case within(retrieved, doc.ID, i):
				touched = true
				endGap()
				e, h = e+1, h+1
			default:
				e, gap = e+1, append(gap, r)
			}
		}
	}
	return e, h
}

func TestAgainstANaiveCount(t *testing.T) {
	type list = []strategies.Chunk
	each := func(change func(p strategies.Chunk) strategies.Chunk) func(list) list {
		return func(passages list) (changed list) {
			for _, p := range passages {
				changed = append(changed, change(p))
			}
			return changed
		}
	}
	forms := []struct {
		name  string
		exact bool // otherwise the whitespace at a passage's ends is lost
		of    func(list) list
	}{
		{"offsets", true, each(func(p strategies.Chunk) strategies.Chunk { return p })},
		{"strings", true, each(func(p strategies.Chunk) strategies.Chunk { return strategies.Chunk{Text: p.Text} })},
		{"wrong offsets", true, each(func(p strategies.Chunk) strategies.Chunk { p.Start /= 2; return p })},
		{"reformatted", false, reformatted},
		{"joined", false, func(passages list) list {
			var joined []string
			for _, p := range passages {
				joined = append(joined, strings.TrimSpace(p.Text))
			}
			return texts(strings.Join(joined, "\n\n"))
		}},
	}

	for seed := range uint64(4) {
		random := rand.New(rand.NewPCG(seed, 1))
		var docs []strategies.Document
		for i := range 3 {
			docs = append(docs, strategies.Document{ID: fmt.Sprint(i), Text: prose(random, 2000+int(seed%2)*15000)}) // below and above the size that is indexed
		}
		corpus := evidence.NewCorpus(docs)
		for round := range 40 {
			form := forms[round%len(forms)]
			doc := docs[random.IntN(len(docs))]
			centre := random.IntN(len(doc.Text))
			var places, retrieved list
			var quotes []golden.Evidence
			for range 1 + random.IntN(3) {
				p := stretch(doc, centre+random.IntN(300), 24+random.IntN(150), false)
				q := golden.Evidence{Text: p.Text}
				if random.IntN(2) == 0 {
					q.Doc = p.Doc
				}
				if random.IntN(2) == 0 {
					q.Start = &p.Start
				}
				places, quotes = append(places, p), append(quotes, q)
			}
			for range 1 + random.IntN(4) {
				from := []strategies.Document{doc, doc, docs[0]}[random.IntN(3)]
				retrieved = append(retrieved, stretch(from, centre-200+random.IntN(600), 70+random.IntN(200), !form.exact))
			}

			target, err := corpus.Resolve(quotes)
			require.NoError(t, err)
			given := form.of(retrieved)
			m := corpus.Measure(target, given)
			e, h := naive(docs, places, retrieved)
			r := 0
			for _, p := range given {
				r += utf8.RuneCountInString(p.Text)
			}
			where := fmt.Sprintf("seed %d, round %d: %s\n%+v\n%+v\n%+v", seed, round, form.name, places, retrieved, m)
			if form.exact {
				want := []float64{float64(h) / float64(e), float64(h) / float64(r), float64(h) / float64(r+e-h)}
				require.Equal(t, want, []float64{m.Recall, m.Precision, m.IoU}, where)
			} else {
				require.InDelta(t, h, m.Recall*float64(e), 2*float64(len(retrieved))+0.01, where)
			}
			if form.exact {
				for i, place := range places {
					first := slices.IndexFunc(retrieved, func(p strategies.Chunk) bool {
						return p.Doc == place.Doc && p.Start < place.End && place.Start < p.End
					})
					require.Equal(t, first+1, m.Ranks[i], where)
				}
			}
			requireRanksAgree(t, m, len(quotes))
			requireRanksAgree(t, measure(t, nil, quotes, given), len(quotes))
			require.Equal(t, h == e, m.Recall == 1, where)
			require.Equal(t, h == e, corpus.Diagnose(target, given, nil, nil).Stage.Public() == evidence.Retrieved, where)
		}
	}
}

func requireRanksAgree(t *testing.T, m evidence.Measurement, quotes int) {
	t.Helper()
	require.Len(t, m.Ranks, quotes)
	require.Equal(t, m.Recall > 0, slices.Max(m.Ranks) > 0, "%+v", m)
}

// FuzzMeasure holds any text to the bounds of the arithmetic.
func FuzzMeasure(f *testing.F) {
	f.Add(harbour.Text, fact, "Fees\n"+rewrap(fact), 0)
	f.Add("ﬁ\xff한\u0301*", "fi\xff", "\ufffd\u1112 f", 1)
	f.Fuzz(func(t *testing.T, doc, quote, context string, start int) {
		for _, docs := range [][]strategies.Document{nil, {{ID: "a", Text: doc}, {ID: "b", Text: doc + quote + context + doc}}} {
			corpus := evidence.NewCorpus(docs)
			_, _ = corpus.Resolve([]golden.Evidence{{Doc: "a", Text: quote, Start: &start}, {Text: context + quote, Start: &start}})
			target, err := corpus.Resolve([]golden.Evidence{{Text: quote}})
			if err != nil {
				continue
			}
			retrieved := []strategies.Chunk{{Text: context}, {Doc: "a", Start: start, End: start + 5, Text: context + "\n" + doc}}
			m := corpus.Measure(target, retrieved)
			require.True(t, 0 <= m.IoU && m.IoU <= min(m.Recall, m.Precision) && max(m.Recall, m.Precision) <= 1, "%+v", m)
			requireRanksAgree(t, m, 1)
			if ids, err := corpus.Documents(retrieved, map[string]int{"a": 1}); err == nil {
				require.Len(t, ids, len(retrieved))
			}
			d := corpus.Diagnose(target, retrieved, corpus.Layout(retrieved), func() []strategies.Chunk { return retrieved })
			require.Equal(t, m.Recall == 1, d.Stage.Public() == evidence.Retrieved)
		}
	})
}
