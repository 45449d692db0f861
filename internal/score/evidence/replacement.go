package evidence

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/text/locate"
	"github.com/ragtest/ragtest/internal/text/sentence"
	"github.com/ragtest/ragtest/internal/text/span"
)

const (
	// minResemblance is the share of a quote that a passage must have kept to be offered for it.
	minResemblance = 0.4
	// alreadyQuoted discounts a passage that another quote was found in. Where
	// sentences follow one pattern, that is likelier a sibling than the replacement.
	alreadyQuoted = 0.8
	// reach is how many bytes around a match are read for the ends of its sentences.
	reach = 1000
	// slack is by how many sentences a match may miss each end of the passage.
	slack = 3
)

// replacement returns the sentences in scope that most likely replaced q, if any are close.
func (c *Corpus) replacement(q quote, scope locate.Place) (best locate.Place, ok bool) {
	corpora := []*Corpus{c}
	if rendered := c.renderings[0].corpus(); rendered != nil {
		corpora = append(corpora, rendered)
	}
	bestScore := 0.0
	consider := func(in *Corpus, near locate.Place) {
		isQuoted := c.quoted.holds(near)
		for _, s := range sentencesAround(c.docs[near.Doc].Text, near.Span) {
			p := locate.Place{Doc: near.Doc, Span: s}
			kept, own := locate.Resemblance(q.text, locate.Fold(s.Of(in.docs[p.Doc].Text)))
			// A sentence too many costs precision, but one too few may cost the answer.
			score := kept * own / (kept + 4*own)
			if isQuoted {
				score *= alreadyQuoted
			}
			if kept >= minResemblance && score > bestScore {
				best, bestScore = p, score
			}
		}
	}
	for _, in := range corpora {
		near, found := in.index().Nearest(q.text, scope)
		if found && c.quoted.holds(near) {
			consider(in, near)
			near, found = in.index().NearestExcept(q.text, scope, c.quoted.holds)
		}
		if found {
			consider(in, near)
		}
	}
	return best, bestScore > 0
}

// quotedPlaces is where quotes were found, by document.
type quotedPlaces struct {
	mu    sync.Mutex
	byDoc map[int][]span.Span
}

func (q *quotedPlaces) add(places []locate.Place) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.byDoc == nil {
		q.byDoc = map[int][]span.Span{}
	}
	for _, p := range places {
		q.byDoc[p.Doc] = append(q.byDoc[p.Doc], p.Span)
	}
}

// holds reports whether p and some quote are for the most part the same text.
func (q *quotedPlaces) holds(p locate.Place) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	return slices.ContainsFunc(q.byDoc[p.Doc], func(s span.Span) bool {
		return 2*(min(s.End, p.End)-max(s.Start, p.Start)) > max(s.Len(), p.Len())
	})
}

// sentencesAround returns the runs of whole sentences that start and end about
// where near does. In text without sentences, that is near itself.
func sentencesAround(text string, near span.Span) []span.Span {
	window := span.Span{Start: max(near.Start-reach, 0), End: min(near.End+reach, len(text))}
	var sentences []span.Span
	all := sentence.Split(window.Of(text))
	for i, s := range all {
		if cut := i == 0 && window.Start > 0 || i == len(all)-1 && window.End < len(text); !cut {
			sentences = append(sentences, s.Shift(window.Start))
		}
	}
	first := slices.IndexFunc(sentences, near.Overlaps)
	if first < 0 {
		return []span.Span{near}
	}
	last := first
	for last+1 < len(sentences) && sentences[last+1].Overlaps(near) {
		last++
	}
	var runs []span.Span
	for i := max(first-slack, 0); i <= min(first+slack, len(sentences)-1); i++ {
		for j := max(last-slack, i); j <= min(last+slack, len(sentences)-1); j++ {
			runs = append(runs, span.Span{Start: sentences[i].Start, End: sentences[j].End})
		}
	}
	return runs
}

// toPaste returns a line with the evidence at p. It is one line of JSON, which
// YAML takes at any indentation. It has a start if the old quote had one.
func (c *Corpus) toPaste(p locate.Place, hadStart bool) string {
	doc := c.docs[p.Doc]
	entry := `"text": ` + literal(strings.Join(strings.Fields(p.Of(doc.Text)), " "))
	if doc.ID != "" {
		entry = `"doc": ` + literal(doc.ID) + ", " + entry
	}
	if hadStart {
		entry += `, "start": ` + strconv.Itoa(p.Start)
	}
	return "\n  {" + entry + "}"
}

// literal quotes s for JSON and YAML alike, and so that [safetext.Block] has nothing left to change.
func literal(s string) string {
	var b strings.Builder
	for _, r := range safetext.Mask(s) {
		switch {
		case r == '"' || r == '\\':
			b.WriteString(`\` + string(r))
		case r <= 0xffff && !unicode.IsPrint(r), r == '[' && (strings.HasSuffix(b.String(), "##") || strings.HasSuffix(b.String(), "##vso")):
			fmt.Fprintf(&b, `\u%04x`, r)
		default:
			b.WriteRune(r)
		}
	}
	return `"` + b.String() + `"`
}
