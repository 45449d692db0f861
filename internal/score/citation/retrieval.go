package citation

import (
	"slices"
	"strings"
	"sync"

	"github.com/ragtest/ragtest/strategies"
)

// retrieval is what was retrieved for one answer. Most answers need only the number of contexts, so the rest is lazy.
type retrieval struct {
	contexts []strategies.Chunk
	corpus   func() *corpus
	sources  func() []source // one for each context
	text     func() string   // of all contexts, in lower case
}

func newRetrieval(corpus func() *corpus, contexts []strategies.Chunk, docOf func(int) []string) *retrieval {
	r := &retrieval{contexts: contexts, corpus: corpus}
	r.sources = sync.OnceValue(func() []source {
		sources := make([]source, len(contexts))
		for i, c := range contexts {
			var ids []string
			if c.Doc != "" {
				ids = append(ids, c.Doc)
			}
			if docOf != nil && corpus().byID[c.Doc] == nil {
				ids = append(ids, docOf(i)...)
			}
			sources[i] = corpus().sourceOf(c, ids)
		}
		return sources
	})
	r.text = sync.OnceValue(func() string {
		var all strings.Builder
		for _, c := range contexts {
			all.WriteString(strings.ToLower(c.Text))
			all.WriteByte('\n')
		}
		return all.String()
	})
	return r
}

// all reports whether each context's source has a property.
func (r *retrieval) all(has func(source) bool) bool {
	return !slices.ContainsFunc(r.sources(), func(s source) bool { return !has(s) })
}

func (r *retrieval) allTied() bool { return r.all(func(s source) bool { return s.tied }) }

// allNumbered reports whether the system numbered the contexts itself, so that their positions mean nothing.
func (r *retrieval) allNumbered() bool {
	return !slices.ContainsFunc(r.contexts, func(c strategies.Chunk) bool { return c.End > 0 || !startsWithNumber(c.Text) })
}
