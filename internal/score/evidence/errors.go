package evidence

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/text/locate"
)

// The errors about quotes continue a sentence that starts with "evidence".

// lazyError is worded when it is first printed. Advice can take a search of the
// whole corpus, and of thousands of stale quotes only a few are shown.
type lazyError struct{ worded func() error }

func lazily(word func() error) error { return &lazyError{sync.OnceValue(word)} }

func (e *lazyError) Error() string { return e.worded().Error() }

// maxShown is the most code points of a text that an error prints.
const maxShown = 160

func show(s string) string { return `"` + safetext.Clip(s, maxShown) + `"` }

func (c *Corpus) where(p locate.Place) string {
	doc := c.docs[p.Doc]
	return fmt.Sprintf("%s line %d", show(doc.ID), 1+strings.Count(doc.Text[:p.Start], "\n"))
}

func (c *Corpus) unknownDoc(q golden.Evidence) error {
	return fmt.Errorf("%s names the document %s, which is not in Docs; closest IDs: %s", show(q.Text), show(q.Doc), c.closestIDs(q.Doc))
}

// closestIDs lists the IDs that most resemble id. It reads all of them.
func (c *Corpus) closestIDs(id string) string {
	type candidate struct {
		id    string
		score float64
	}
	want := []byte(strings.ToLower(id))
	var closest []candidate
	for _, doc := range c.docs {
		score := locate.Similarity(want, []byte(strings.ToLower(doc.ID)))
		if sameDoc(id, doc.ID) {
			score++
		}
		closest = append(closest, candidate{doc.ID, score})
		slices.SortStableFunc(closest, func(a, b candidate) int { return cmp.Compare(b.score, a.score) })
		closest = closest[:min(len(closest), maxShownIDs)]
	}
	ids := make([]string, len(closest))
	for i, candidate := range closest {
		ids[i] = candidate.id
	}
	return showIDs(ids)
}

// maxShownIDs is the most IDs that an error lists.
const maxShownIDs = 3

func showIDs(ids []string) string {
	var shown []string
	for _, id := range ids[:min(len(ids), maxShownIDs)] {
		shown = append(shown, show(id))
	}
	if len(ids) > maxShownIDs {
		return fmt.Sprintf("%s and %d more", strings.Join(shown, ", "), len(ids)-maxShownIDs)
	}
	return strings.Join(shown, ", ")
}

func (c *Corpus) notFound(q quote) error {
	problem := show(q.given) + " is not in Docs"
	if q.doc != "" {
		problem = show(q.given) + " is not in " + show(q.doc)
		if at, _, _ := c.occurrences(q, locate.Anywhere); len(at) > 0 {
			return fmt.Errorf("%s, but it is in %s", problem, c.where(at[0]))
		}
	}
	p, ok := c.index().Nearest(q.text, q.scope)
	if !ok {
		return fmt.Errorf("%s, and no passage there resembles it", problem)
	}
	nearest := p.Of(c.docs[p.Doc].Text)
	return fmt.Errorf("%s; the nearest passage is in %s: %s%s", problem, c.where(p), show(nearest), lateDifference(q.given, nearest))
}

// lateDifference shows where two texts part, if they do so beyond what [show] prints.
func lateDifference(quote, passage string) string {
	a, b := strings.Fields(quote), strings.Fields(passage)
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	if same == len(a) || utf8.RuneCountInString(strings.Join(a[:same+1], " ")) < maxShown {
		return ""
	}
	from := max(same-3, 0)
	part := func(words []string) string { return show(strings.Join(words[from:min(same+4, len(words))], " ")) }
	return fmt.Sprintf("; the evidence has %s where the document has %s", part(a), part(b))
}

func (c *Corpus) wrongStart(q quote, start int) error {
	distance := func(p locate.Place) int { return max(p.Start-start, start-p.Start) }
	p := slices.MinFunc(q.at, func(a, b locate.Place) int { return cmp.Compare(distance(a), distance(b)) })
	hint := ""
	if utf8.RuneCountInString(c.docs[p.Doc].Text[:p.Start]) == start {
		hint = " (start counts bytes, not characters)"
	}
	return fmt.Errorf("%s does not start at byte %d%s; it occurs at byte %d, in %s: correct start or leave it out",
		show(q.given), start, hint, p.Start, c.where(p))
}
