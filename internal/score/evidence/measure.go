package evidence

import (
	"cmp"
	"math"
	"slices"
	"unicode/utf8"

	"github.com/ragtest/ragtest/internal/text/locate"
	"github.com/ragtest/ragtest/internal/text/span"
	"github.com/ragtest/ragtest/strategies"
)

// Measurement is how well one question's evidence was retrieved.
type Measurement struct {
	Recall, Precision, IoU float64
	// Evidence has one place for each quote, and Retrieved one for each passage
	// or piece of a passage that was located. Both are empty without documents.
	Evidence, Retrieved []Place
}

// Measure compares what was retrieved with the evidence. Every figure is 0 for
// a target without quotes.
func (c *Corpus) Measure(t Target, retrieved []strategies.Chunk) Measurement {
	v := c.newCoverage(t.quotes, retrieved)
	chosen := v.bestOccurrences()

	var m Measurement
	if len(c.docs) > 0 {
		for _, o := range chosen {
			m.Evidence = append(m.Evidence, c.named(o))
		}
		for _, p := range slices.Concat(v.located, v.matched) {
			m.Retrieved = append(m.Retrieved, c.named(p))
		}
	}

	var evidenceLen, hitLen, retrievedLen int
	byDoc := map[int][]span.Span{}
	for _, o := range chosen {
		byDoc[o.Doc] = append(byDoc[o.Doc], o.Span)
	}
	for doc, spans := range byDoc {
		for _, s := range span.Union(spans) {
			all := v.runeCount(doc, s)
			evidenceLen += all
			hitLen += all - v.runeCount(doc, v.missing(locate.Place{Doc: doc, Span: s})...)
		}
	}
	for _, p := range retrieved {
		retrievedLen += utf8.RuneCountInString(p.Text)
	}
	if hitLen > 0 {
		retrievedLen = max(retrievedLen, hitLen) // a passage may have lost whitespace that hitLen counts
		m.Recall, m.Precision, m.IoU = float64(hitLen)/float64(evidenceLen), float64(hitLen)/float64(retrievedLen), float64(hitLen)/float64(retrievedLen+evidenceLen-hitLen)
	}
	return m
}

// bestOccurrences returns for each quote its best retrieved occurrence. Among equals, it
// takes one that overlaps another quote, so that the same words count once.
func (v *coverage) bestOccurrences() []locate.Place {
	order := make([]int, len(v.quotes))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(len(v.quotes[i].at), len(v.quotes[j].at)) })

	chosen := make([]locate.Place, len(v.quotes))
	for _, i := range order {
		q := v.quotes[i]
		if len(q.at) == 1 {
			chosen[i] = q.at[0]
			continue
		}
		var best locate.Place
		least, joined := math.Inf(1), false
		for _, o := range v.occurrencesAt(q, slices.Concat(v.located, v.matched)) {
			lost := float64(v.runeCount(o.Doc, v.missing(o)...)) / float64(v.runeCount(o.Doc, o.Span))
			joins := slices.ContainsFunc(chosen, o.Overlaps)
			if lost < least || lost == least && joins && !joined {
				best, least, joined = o, lost, joins
			}
		}
		chosen[i] = best
	}
	return chosen
}
