// Package citation checks that an answer's citations point at something retrieved. Package
// answer finds them. Whether the source supports the claim is for a judge to say.
//
// A citation is wrong only where the contexts say enough to tell. One that names a file is
// unchecked, for instance, if no context can be tied to a document.
package citation

import (
	"strconv"
	"sync"

	"github.com/ragtest/ragtest/internal/score/answer"
	"github.com/ragtest/ragtest/strategies"
)

// Finding is what became of one answer's distinct citations.
type Finding struct {
	Total     int      // how many could be checked; 0: nothing was measured
	Wrong     []string // those of Total that point at nothing retrieved, as written; "7 in [1, 7]" for one of a list
	Unchecked []string // those that the contexts say too little to check; not in Total
}

// Checker checks answers against one corpus. It is safe for concurrent use.
type Checker struct{ corpus func() *corpus }

// NewChecker returns a Checker for a corpus, which may be empty. It is indexed when a citation first needs that.
func NewChecker(docs []strategies.Document) *Checker {
	return &Checker{sync.OnceValue(func() *corpus { return newCorpus(docs) })}
}

// verdict is what becomes of one citation.
type verdict uint8

const (
	ignored verdict = iota // it is content after all, or was copied from a context
	unchecked
	wrong
	right
)

// mostCitations bounds the work for one answer, since each may be searched for in the contexts.
// Any further ones are unchecked.
const mostCitations = 1000

// Check checks the citations of an answer. docOf, which may be nil, returns the IDs of the
// documents that hold contexts[i]. It is called only for a citation that needs it, and once for each.
func (c *Checker) Check(text string, contexts []strategies.Chunk, docOf func(i int) []string) Finding {
	var f Finding
	for _, use := range c.uses(text, contexts, docOf) {
		switch {
		case use.repeated:
		case use.verdict == unchecked:
			f.Unchecked = append(f.Unchecked, use.String())
		case use.verdict == wrong:
			f.Total, f.Wrong = f.Total+1, append(f.Wrong, use.String())
		default:
			f.Total++
		}
	}
	return f
}

// use is one place where an answer cites something.
type use struct {
	answer.Citation
	verdict  verdict
	repeated bool // it has the verdict of an earlier use
}

func (c *Checker) uses(text string, contexts []strategies.Chunk, docOf func(i int) []string) []use {
	citations := answer.Citations(text)
	if len(citations) == 0 {
		return nil
	}
	r := newRetrieval(c.corpus, contexts, docOf)
	numbering := r.numberingOf(citations[:min(len(citations), mostCitations)])
	var all []use
	counted, examined := map[string]verdict{}, 0
	for _, c := range citations {
		key := keyOf(c)
		if v, ok := counted[key]; ok {
			all = append(all, use{c, v, true})
			continue
		}
		v := unchecked
		if examined++; examined <= mostCitations {
			v = r.check(c, numbering)
		}
		if v == ignored || v == unchecked && c.Certainty < answer.Certain || v == wrong && c.Certainty == answer.Possible {
			continue
		}
		counted[key], all = v, append(all, use{c, v, false})
	}
	return all
}

// keyOf is the same for two ways to write one citation, such as "[2]" and "passage 2".
func keyOf(c answer.Citation) string {
	switch {
	case c.Address != "":
		return parseName(c.Address).String()
	case c.Number != answer.NoNumber && (len(c.Names) == 0 || !c.FromZero):
		return "#" + strconv.Itoa(c.Number)
	}
	return parseName(c.Names[len(c.Names)-1]).String()
}

// check goes by the most telling part of a citation that can be checked.
func (r *retrieval) check(c answer.Citation, n numbering) verdict {
	switch {
	case len(r.contexts) == 0 && c.Certainty == answer.Certain:
		return wrong
	case c.Address != "":
		return r.checkLink(c)
	case c.Number == answer.NoNumber:
		return r.checkNames(c)
	case r.copies(c):
		return ignored
	case len(c.Names) == 0:
		return r.checkNumber(c, n)
	}
	// "doc2" may be an ID, and 【4:0†fees.md】 names a file.
	if v := r.lookUp(c.Names); v != ignored {
		return v
	}
	if parseName(c.Names[0]).extension != "" || c.Certainty < answer.Certain {
		if v := r.checkNames(c); v >= wrong || c.Certainty == answer.Certain || !r.allTied() && c.Number > len(r.contexts) {
			return v
		}
	}
	return r.checkNumber(c, n)
}
