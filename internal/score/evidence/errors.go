package evidence

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/text/locate"
)

// ErrStale marks a quote that the documents may have held before they were edited.
var ErrStale = errors.New("its evidence is not in Docs")

// quoteError is about one of a question's quotes. Its cause continues a sentence that starts with "evidence".
type quoteError struct {
	number, of int
	cause      error
}

func (e quoteError) Unwrap() error { return e.cause }

func (e quoteError) Error() string {
	if e.of > 1 {
		return fmt.Sprintf("evidence %d of %d %v", e.number, e.of, e.cause)
	}
	return "evidence " + e.cause.Error()
}

type staleError struct{ error }

func (staleError) Is(target error) bool { return target == ErrStale }

func stale(word func() error) error { return staleError{lazily(word)} }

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

func (c *Corpus) unknownDoc(q quote) error {
	problem := fmt.Sprintf("%s names the document %s, which is not in Docs; closest IDs: %s", show(q.given), show(q.doc), c.closestIDs(q.doc))
	if p, ok := c.elsewhere(q); ok {
		return fmt.Errorf("%s. It may have been renamed, since the quote is in %s:%s", problem, c.where(p), c.toPaste(p, q.hasStart))
	}
	if p, ok := c.replacement(q, locate.Anywhere); ok {
		return fmt.Errorf("%s. It may have been renamed and edited; %s", problem, c.offer(q, p))
	}
	return fmt.Errorf("%s. It may have been removed, since no other has a passage that resembles the quote", problem)
}

// elsewhere returns an occurrence of q in any document, by preference in one of a like name.
func (c *Corpus) elsewhere(q quote) (locate.Place, bool) {
	r, err := c.resolve(golden.Evidence{Text: q.given})
	if err != nil {
		return locate.Place{}, false
	}
	likeness := func(p locate.Place) float64 { return locate.Similarity([]byte(q.doc), []byte(c.docs[p.Doc].ID)) }
	return slices.MaxFunc(r.at, func(a, b locate.Place) int { return cmp.Compare(likeness(a), likeness(b)) }), true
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
	p, near := c.replacement(q, q.scope)
	if q.doc != "" {
		problem = show(q.given) + " is not in " + show(q.doc)
		moved, ok := c.elsewhere(q)
		switch {
		case ok && near: // the other document may only have an old copy
			return fmt.Errorf("%s, but it is in %s; if it did not move there, %s", problem, c.where(moved), c.offer(q, p))
		case ok:
			return fmt.Errorf("%s, but it is in %s:%s", problem, c.where(moved), c.toPaste(moved, q.hasStart))
		case !near:
			p, near = c.replacement(q, locate.Anywhere)
		}
	}
	if !near {
		return fmt.Errorf("%s, and no passage there resembles it", problem)
	}
	return fmt.Errorf("%s; %s", problem, c.offer(q, p))
}

func (c *Corpus) offer(q quote, p locate.Place) string {
	return fmt.Sprintf("the nearest passage is in %s%s:%s", c.where(p), lateDifference(q.given, p.Of(c.docs[p.Doc].Text)), c.toPaste(p, q.hasStart))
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
