package evidence

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/ragtest/ragtest/internal/text/locate"
	"github.com/ragtest/ragtest/strategies"
)

// maxAdvised is the most sources of one pair for which the closest IDs are looked for.
const maxAdvised = 3

// CheckSources names each relevant source that is not in the documents, and the
// closest IDs, which are looked for only if the error is printed. It returns
// nil without documents.
func (c *Corpus) CheckSources(sources map[string]int) error {
	var unknown []string
	for id, grade := range sources {
		if _, known := c.numbers[id]; !known && grade > 0 && len(c.docs) > 0 {
			unknown = append(unknown, id)
		}
	}
	slices.Sort(unknown)
	errs := make([]error, len(unknown))
	for i, id := range unknown {
		errs[i] = lazily(func() error {
			if i >= maxAdvised {
				return fmt.Errorf("source %s is not in Docs", show(id))
			}
			return fmt.Errorf("source %s is not in Docs; closest IDs: %s", show(id), c.closestIDs(id))
		})
	}
	return errors.Join(errs...)
}

// ErrNoDocument is the error for a context that cannot be tied to a document.
var ErrNoDocument = errors.New("cannot be tied to a document")

// Documents returns for each context the ID of its document, spelled as in the
// documents or, without them, as in sources. It is empty for a blank context
// that names none.
//
// A context is tied by its Doc, or else by its text. Text that several
// documents hold goes to the most relevant, and a second copy of it to the
// next. Boilerplate goes to one that is not relevant, if any holds it.
func (c *Corpus) Documents(contexts []strategies.Chunk, sources map[string]int) ([]string, error) {
	if len(c.docs) == 0 {
		return asInSources(contexts, sources)
	}
	ids := make([]string, len(contexts))
	copies := map[string]int{} // of each shared text so far
	for i, p := range contexts {
		switch o := c.originOf(p); {
		case len(o.ids) == 1:
			ids[i] = o.ids[0]
		case o.weight > 0:
			candidates := c.byRelevance(o, sources)
			ids[i] = candidates[min(copies[p.Text], len(candidates)-1)]
			copies[p.Text]++
		case len(o.ids) > 1:
			return nil, untied(i, p, "its Doc %s could be any of %s, and its text is in none of them; set Doc to the whole ID", show(p.Doc), showIDs(o.ids))
		case p.Doc != "":
			return nil, untied(i, p, "neither its Doc %s nor its text is in Docs; add the document, or set Doc to an ID like %s", show(p.Doc), show(c.docs[0].ID))
		case locate.Weight(p.Text) > 0:
			return nil, untied(i, p, "it has no Doc, and its text is not in Docs; set the context's Doc, or add its document to Docs")
		}
	}
	return ids, nil
}

func untied(i int, p strategies.Chunk, format string, args ...any) error {
	return fmt.Errorf("context %d, %s, %w: %s", i+1, show(p.Text), ErrNoDocument, fmt.Sprintf(format, args...))
}

// isBoilerplate reports whether too many documents hold a text for them to be
// versions of one page. A sentence is copied more readily than a passage.
func (c *Corpus) isBoilerplate(o origin) bool {
	const maxWithSentence, maxWithPassage = 2, 8
	if o.weight < passageWeight {
		return len(o.ids) > maxWithSentence || len(o.ids) == len(c.numbers)
	}
	return len(o.ids) > maxWithPassage
}

// byRelevance returns the documents that a shared text may go to, the most relevant first.
// Nothing tells which was retrieved, and the reader got the same words either way.
// But boilerplate stands for a document only if it is most of it.
func (c *Corpus) byRelevance(o origin, sources map[string]int) []string {
	ids := o.ids
	if c.isBoilerplate(o) && slices.ContainsFunc(ids, func(id string) bool { return sources[id] <= 0 }) {
		ids = slices.DeleteFunc(ids, func(id string) bool {
			return sources[id] > 0 && locate.Weight(c.docs[c.numbers[id]].Text) > 2*o.weight
		})
	}
	slices.SortStableFunc(ids, func(a, b string) int { return cmp.Compare(sources[b], sources[a]) })
	return ids
}

// asInSources returns each context's Doc, or the source that it is another spelling of.
func asInSources(contexts []strategies.Chunk, sources map[string]int) ([]string, error) {
	ids := make([]string, len(contexts))
	spelling := map[string]string{} // by source: the Doc that stands for it
	for i, p := range contexts {
		if p.Doc == "" && locate.Weight(p.Text) > 0 {
			return nil, untied(i, p, "it has no Doc, and there are no Docs to find its text in; set the context's Doc, or Suite.Docs")
		}
		if _, ok := sources[p.Doc]; ok {
			spelling[p.Doc] = p.Doc
		}
		ids[i] = p.Doc
	}
	names := newNameIndex(slices.Collect(maps.Keys(sources)))
	for i, p := range contexts {
		if spelling[p.Doc] == p.Doc {
			continue
		}
		// A system that spells a source exactly means another document by another spelling.
		found := slices.DeleteFunc(slices.Clone(names.find(p.Doc)), func(id string) bool { return spelling[id] == id })
		if len(found) == 0 {
			continue
		}
		if len(found) > 1 {
			return nil, untied(i, p, "its Doc %s could be any of the sources %s; set Doc to the whole ID", show(p.Doc), showIDs(found))
		}
		if other, ok := spelling[found[0]]; ok && other != p.Doc {
			return nil, untied(i, p, "both its Doc %s and %s could be the source %s; give the source's whole ID", show(p.Doc), show(other), show(found[0]))
		}
		ids[i], spelling[found[0]] = found[0], p.Doc
	}
	return ids, nil
}
