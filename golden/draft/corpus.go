package draft

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/load/textfile"
	"github.com/ragtest/ragtest/internal/score/evidence"
	"github.com/ragtest/ragtest/internal/search/bm25"
	"github.com/ragtest/ragtest/internal/text/span"
	"github.com/ragtest/ragtest/strategies"
)

// A corpus is the documents, ready to be searched. It is safe for concurrent use.
type corpus struct {
	sources  []*source // by ID, so that the order in which they came does not matter
	byID     map[string]*source
	passages []strategies.Chunk // of all the text, code included
	index    *bm25.Index
	quoted   *evidence.Corpus
}

const (
	passageChars = 600
	// searchDepth is how many passages are read for an answer to a question that should have none.
	searchDepth = 6
	// minApart is how many bytes lie between two passages of one document, so that no usual chunk holds both.
	minApart = 1000
)

func newCorpus(ctx context.Context, docs []strategies.Document) (*corpus, error) {
	if len(docs) == 0 {
		return nil, errors.New("there are no documents to draft questions from")
	}
	docs = slices.SortedStableFunc(slices.Values(docs), func(a, b strategies.Document) int { return strings.Compare(a.ID, b.ID) })
	c := &corpus{byID: map[string]*source{}, quoted: evidence.NewCorpus(docs)}
	for _, doc := range docs {
		if strings.TrimSpace(doc.ID) == "" {
			return nil, errors.New("a document has no ID, which its quotes need")
		}
		if c.byID[doc.ID] != nil {
			return nil, fmt.Errorf("two documents have the ID %q", safetext.Clip(doc.ID, 100))
		}
		passages, err := strategies.Markdown{Size: passageChars}.Chunk(ctx, doc)
		if err != nil {
			return nil, err
		}
		src := newSource(doc)
		c.sources, c.byID[doc.ID], c.passages = append(c.sources, src), src, append(c.passages, passages...)
	}
	if len(c.withoutFacts()) == len(docs) {
		return nil, errors.New("the documents have no sentence to ask about; code, headings, links and sentences of a few words do not count")
	}
	var err error
	c.index, err = bm25.New(ctx, c.passages)
	return c, err
}

// withoutFacts returns the IDs of the documents that can get no question.
func (c *corpus) withoutFacts() (ids []string) {
	for _, s := range c.sources {
		if len(s.facts) == 0 {
			ids = append(ids, s.ID)
		}
	}
	return ids
}

func (c *corpus) search(query string, k int) (found []strategies.Chunk) {
	for _, i := range c.index.Search(query, k, bm25.Default()) {
		found = append(found, c.passages[i])
	}
	return found
}

// Two facts make a pair if they share a subject, and one does not merely repeat the other.
const (
	minSharedTerms    = 2
	maxPartnerOverlap = 0.6
)

// partner returns a fact elsewhere on the same subject as f, if there is one.
func (c *corpus) partner(f fact) (fact, bool) {
	own := termsOf(f.text())
	near := span.Span{Start: f.shown()[0].Start - minApart, End: f.at().End + minApart}
	for _, passage := range c.search(f.text(), 4*searchDepth) {
		best, most := fact{}, minSharedTerms-1
		for _, other := range c.byID[passage.Doc].factsIn(span.Span{Start: passage.Start, End: passage.End}) {
			theirs := termsOf(other.text())
			isNear := other.source == f.source && near.Overlaps(other.at())
			if shared := own.countIn(theirs); shared > most && !isNear && own.overlap(theirs) <= maxPartnerOverlap {
				best, most = other, shared
			}
		}
		if best.source != nil {
			return best, true
		}
	}
	return fact{}, false
}

// factsIn returns the facts that overlap a part of the document.
func (s *source) factsIn(part span.Span) []fact {
	from, _ := slices.BinarySearchFunc(s.facts, part.Start+1, func(f fact, offset int) int { return cmp.Compare(f.at().End, offset) })
	to, _ := slices.BinarySearchFunc(s.facts, part.End, func(f fact, offset int) int { return cmp.Compare(f.at().Start, offset) })
	return s.facts[from:max(from, to)]
}

// maxUnansweredShare is the most of a question that one passage of the corpus may hold.
const maxUnansweredShare = 0.8

// mayAnswer returns the texts in which to look for an answer to a question that
// was written about f, and whether one of them has nearly all its words.
func (c *corpus) mayAnswer(question string, f fact) (texts []string, likely bool) {
	texts = []string{f.withContext()}
	for _, passage := range c.search(question, searchDepth) {
		texts = append(texts, strings.Join(append(slices.Clip(passage.Headings), passage.Text), "\n"))
	}
	asked := termsOf(question)
	return texts, slices.ContainsFunc(texts, func(text string) bool { return asked.shareIn(termsOf(text)) > maxUnansweredShare })
}

// evidence returns quotes as a suite will look for them, once it has found them so.
// A quote that a copy of its page holds too names no document, since either answers the question.
func (c *corpus) evidence(quotes []quote) ([]golden.Evidence, error) {
	var all []golden.Evidence
	for _, q := range quotes {
		e := golden.Evidence{Doc: q.ID, Text: textfile.Newlines(q.text())}
		if slices.ContainsFunc(c.quoted.DocsOf(strategies.Chunk{Text: e.Text}), func(id string) bool { return q.isCopiedIn(c.byID[id]) }) {
			e.Doc = ""
		}
		all = append(all, e)
	}
	if _, err := c.quoted.Resolve(all); err != nil {
		return nil, notBorneOut
	}
	return all, nil
}

// quotedBy returns the facts that a pair's evidence touches. A stale quote touches none.
func (c *corpus) quotedBy(p golden.Pair) (facts []fact) {
	quotes, _ := c.quoted.QuotesOf(p)
	if target, err := c.quoted.Resolve(quotes); err == nil {
		for _, place := range c.quoted.Measure(target, nil).Evidence {
			facts = append(facts, c.byID[place.Doc].factsIn(place.Span)...)
		}
	}
	return facts
}
