package citation

import (
	"slices"
	"strings"

	"github.com/ragtest/ragtest/internal/score/answer"
	"github.com/ragtest/ragtest/internal/text/span"
	"github.com/ragtest/ragtest/strategies"
)

// Status says whether a citation points at something retrieved.
type Status string

// The statuses, as a result file has them.
const (
	Found     Status = "found"
	NotFound  Status = "not_found"
	Unchecked Status = "unchecked"
)

var statuses = map[verdict]Status{right: Found, wrong: NotFound, unchecked: Unchecked}

// Mark is a citation at its place in the answer. The numbers of a list share one place.
type Mark struct {
	Text      string // as in a [Finding]
	Status    Status
	span.Span // zero if it could not be placed
}

// Marks returns each use of the citations that [Checker.Check] counts or leaves unchecked, up to a thousand.
func (c *Checker) Marks(text string, contexts []strategies.Chunk, docOf func(i int) []string) []Mark {
	uses := c.uses(text, contexts, docOf)
	var marks []Mark
	var last span.Span
	var listed []int // the numbers that stand at last
	for i, u := range uses[:min(len(uses), mostCitations)] {
		sameList := i > 0 && u.InList && u.Text == uses[i-1].Text && u.Before == uses[i-1].Before && !slices.Contains(listed, u.Number)
		if !sameList {
			last, listed = place(text, u.Citation, last.End), nil
		}
		marks, listed = append(marks, Mark{u.String(), statuses[u.verdict], last}), append(listed, u.Number)
	}
	return marks
}

// place finds a citation from an offset on, or else before it. It goes by the text on both
// sides, which tells the mark in "so [1]" from the index in "a[1]".
func place(text string, c answer.Citation, from int) span.Span {
	const reach = 40 // bytes
	before, after := strings.TrimRight(c.Before[max(len(c.Before)-reach, 0):], " \t"), strings.TrimLeft(c.After[:min(len(c.After), reach)], " \t")
	for _, at := range []int{from, 0} {
		for i := strings.Index(text[at:], c.Text); i >= 0 && c.Text != ""; i = strings.Index(text[at:], c.Text) {
			s := span.Span{Start: at + i, End: at + i + len(c.Text)}
			if strings.HasSuffix(strings.TrimRight(text[:s.Start], " \t"), before) && strings.HasPrefix(strings.TrimLeft(text[s.End:], " \t"), after) {
				return s
			}
			at = s.End
		}
	}
	return span.Span{}
}
