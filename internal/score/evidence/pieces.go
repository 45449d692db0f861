package evidence

import (
	"slices"

	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/text/locate"
	"github.com/ragtest/ragtest/internal/text/span"
	"github.com/ragtest/ragtest/strategies"
)

// diagnoseRetrieved is for evidence of which nothing is missing at best, its chosen occurrences.
func (v *coverage) diagnoseRetrieved(t Target, best []locate.Place, retrieved []strategies.Chunk) Diagnosis {
	places := best
	if t.parts != nil { // quotes that were joined count apart
		places = t.parts
	}
	for i, o := range places {
		text := v.source(o.Doc)
		o.Span = locate.Trim(text, o.Span)
		quote := o.Of(text)
		if t.parts == nil {
			quote = t.quotes[i].given
		}
		if at := v.firstPieceEnd(o); at < o.End && !anyHolds(retrieved, quote) {
			return v.withPage(o, Diagnosis{Stage: InPieces, Quote: quote, Before: clipStart(text[o.Start:at]), After: clipEnd(text[at:o.End])})
		}
	}
	return v.withPage(best[0], Diagnosis{Stage: Retrieved, Quote: t.quotes[0].given})
}

// anyHolds goes by the words alone: a copy from elsewhere serves an answer as well.
func anyHolds(passages []strategies.Chunk, quote string) bool {
	t := withoutDocuments([]golden.Evidence{{Text: quote}})
	return newCorpus(nil).newCoverage(t.quotes, passages).firstPieceEnd(t.parts[0]) == len(quote)
}

// firstPieceEnd returns the furthest that any one passage holds o from its start.
// A passage that lacks only punctuation lacks nothing that an answer needs.
func (v *coverage) firstPieceEnd(o locate.Place) int {
	byRank := map[int][]span.Span{}
	for _, h := range v.held {
		if h.Overlaps(o) {
			byRank[h.rank] = append(byRank[h.rank], h.Span)
		}
	}
	end := o.Start
	for _, spans := range byRank {
		gaps := v.gaps(o, spans)
		i := slices.IndexFunc(gaps, func(gap span.Span) bool { return locate.Weight(gap.Of(v.source(o.Doc))) > 0 })
		if i < 0 {
			return o.End
		}
		end = max(end, gaps[i].Start)
	}
	return end
}
