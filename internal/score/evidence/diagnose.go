package evidence

import (
	"slices"
	"strings"
	"unicode"

	"github.com/ragtest/ragtest/internal/load/docfile"
	"github.com/ragtest/ragtest/internal/text/locate"
	"github.com/ragtest/ragtest/internal/text/span"
	"github.com/ragtest/ragtest/strategies"
)

// Stage is how far a question's evidence got.
type Stage string

// The stages. [Stage.Public] gives the values of evaltest.Stage and of the result file.
const (
	Unknown   Stage = ""          // the question has no evidence
	Cut       Stage = "cut"       // by a chunk boundary
	Missed    Stage = "missed"    // whole, but not retrieved
	InPieces  Stage = "pieces"    // all of it was retrieved, but some quote is whole in no one passage
	Retrieved Stage = "retrieved" // all of it, each quote in one passage
)

// Public counts evidence in pieces as retrieved, which programs and result files rely on.
func (s Stage) Public() Stage {
	if s == InPieces {
		return Retrieved
	}
	return s
}

// Diagnosis says where a question's evidence was lost. Its texts are the
// documents' own, and are not yet safe to print.
type Diagnosis struct {
	Stage Stage
	// Quote is the evidence concerned. For a cut or pieces, Before and After are
	// its text on each side of a boundary, shortened with an ellipsis.
	Quote, Before, After string
	// Rank is where missed evidence stands in the deeper ranking, from 1. 0 means unknown.
	Rank int
	// Dropped marks missed evidence that no chunk of the layout holds any of.
	Dropped bool
	// Doc and Page say where Quote starts, if it is in a document with pages. Otherwise Page is 0.
	Doc  string
	Page int
}

// Diagnose names the stage at which evidence was lost. Without a layout, a cut
// shows only where a retrieved passage starts or ends inside the evidence.
// deeper may be nil; it returns a longer ranking, and is called only for missed evidence.
func (c *Corpus) Diagnose(t Target, retrieved []strategies.Chunk, layout *Layout, deeper func() []strategies.Chunk) Diagnosis {
	if len(t.quotes) == 0 {
		return Diagnosis{}
	}
	v := c.newCoverage(t.quotes, retrieved)
	missed := -1
	best := v.bestOccurrences()
	for i, o := range best {
		if len(v.missing(o)) == 0 {
			continue
		}
		text := v.source(o.Doc)
		o.Span = locate.Trim(text, o.Span)
		if at, ok := v.findCut(t.quotes[i], o, layout); ok {
			return c.withPage(o, Diagnosis{Stage: Cut, Quote: t.quotes[i].given, Before: clipStart(text[o.Start:at]), After: clipEnd(text[at:o.End])})
		}
		if missed < 0 {
			missed = i
		}
	}
	if missed < 0 {
		return v.diagnoseRetrieved(t, best, retrieved)
	}
	d := c.withPage(best[missed], Diagnosis{Stage: Missed, Quote: t.quotes[missed].given})
	if deeper != nil {
		d.Rank = c.rank(t, missed, deeper())
	}
	if q := t.quotes[missed]; d.Rank == 0 && layout != nil && len(c.docs) > 0 && !q.more {
		d.Dropped = !slices.ContainsFunc(q.at, func(o locate.Place) bool { return len(layout.overlapping(o)) > 0 })
	}
	return d
}

// withPage adds the page on which o starts, if its document has pages.
func (c *Corpus) withPage(o locate.Place, d Diagnosis) Diagnosis {
	if len(c.docs) == 0 {
		return d
	}
	doc := c.docs[o.Doc]
	if d.Page = docfile.PageAt(doc.Text, doc.Meta, locate.Trim(doc.Text, o.Span).Start); d.Page > 0 {
		d.Doc = doc.ID
	}
	return d
}

// findCut returns the offset of a chunk boundary that divides o, the chosen occurrence of q.
func (v *coverage) findCut(q quote, o locate.Place, layout *Layout) (int, bool) {
	missing := v.missing(o)
	// Had a chunk with any whole occurrence been retrieved, nothing would be missing.
	for _, other := range append([]locate.Place{o}, q.at...) {
		other.Span = locate.Trim(v.source(other.Doc), other.Span)
		if slices.ContainsFunc(layout.overlapping(other), func(chunk locate.Place) bool { return chunk.Contains(other.Span) }) {
			return 0, false
		}
	}
	// The boundary to show is the one at which retrieval stopped, if there is one.
	var boundaries []int
	for _, gap := range missing {
		boundaries = append(boundaries, gap.Start, gap.End)
	}
	boundaries = slices.DeleteFunc(boundaries, func(at int) bool { return slices.Contains(v.rewordedEnds, point(o.Doc, at)) })
	for _, chunk := range layout.overlapping(o) {
		boundaries = append(boundaries, chunk.End, chunk.Start)
	}
	for _, at := range boundaries {
		if o.Start < at && at < o.End {
			return at, true
		}
	}
	return 0, false
}

// rank returns the position of the first passage that holds all of a quote, or 0.
func (c *Corpus) rank(t Target, quote int, ranking []strategies.Chunk) int {
	q := t.quotes[quote]
	for i, p := range ranking {
		if claimed, ok := c.atOffsets(p); ok && !q.more && !slices.ContainsFunc(q.at, claimed.Overlaps) {
			continue
		}
		v := c.newCoverage(t.quotes, ranking[i:i+1])
		if len(v.missing(v.bestOccurrences()[quote])) == 0 {
			return i + 1
		}
	}
	return 0
}

// excerptLen is the most code points shown on each side of a cut.
const excerptLen = 40

func clipEnd(s string) string {
	s = locate.Trim(s, span.Span{End: len(s)}).Of(s)
	runes := []rune(s)
	if len(runes) <= excerptLen {
		return s
	}
	s = string(runes[:excerptLen])
	if i := strings.LastIndexFunc(s, unicode.IsSpace); i > len(s)/2 {
		s = s[:i]
	}
	return s + "…"
}

func clipStart(s string) string {
	s = locate.Trim(s, span.Span{End: len(s)}).Of(s)
	runes := []rune(s)
	if len(runes) <= excerptLen {
		return s
	}
	s = string(runes[len(runes)-excerptLen:])
	if i := strings.IndexFunc(s, unicode.IsSpace); 0 <= i && i < len(s)/2 {
		s = strings.TrimLeftFunc(s[i:], unicode.IsSpace)
	}
	return "…" + s
}
