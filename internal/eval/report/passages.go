package report

import (
	"github.com/ragtest/ragtest/internal/base/metric"
	"github.com/ragtest/ragtest/internal/eval/run"
	"github.com/ragtest/ragtest/internal/score/evidence"
	"github.com/ragtest/ragtest/strategies"
)

// contextSources ties the contexts to sources as the ranking metrics did, if they did.
func contextSources(corpus *evidence.Corpus, q *run.Question) []string {
	if q.Err != nil || !run.HasSources(q.Pair) {
		return nil
	}
	if _, ranked := q.Scores.Lookup(metric.NDCG); !ranked {
		return nil
	}
	docs, _ := corpus.Documents(q.Answer.Contexts, q.Pair.Sources) // none if the result was edited since
	for i, doc := range docs {
		if q.Pair.Sources[doc] <= 0 {
			docs[i] = ""
		}
	}
	return docs
}

// passageTable holds each retrieved text once, with its place in the documents.
type passageTable struct {
	corpus  *evidence.Corpus
	docs    map[string]string
	targets map[string]evidence.Target // by question ID
	indexes map[Passage]int
	all     []Passage
}

func newPassageTable(p *run.Plan) *passageTable {
	table := &passageTable{
		corpus: p.Corpus, docs: docTexts(p.Docs), targets: map[string]evidence.Target{},
		indexes: map[Passage]int{}, all: []Passage{},
	}
	for i, target := range p.Targets {
		table.targets[p.Pairs[i].ID] = target
	}
	return table
}

// add returns the indexes of a question's contexts.
func (t *passageTable) add(q *run.Question) []int {
	var indexes []int
	for _, c := range q.Answer.Contexts {
		p := Passage{Place: t.locate(c, t.targets[q.Pair.ID]), Text: c.Text}
		i, ok := t.indexes[p]
		if !ok {
			i = len(t.all)
			t.indexes[p], t.all = i, append(t.all, p)
		}
		indexes = append(indexes, i)
	}
	return indexes
}

// locate finds a context as the evidence metrics did. Of one that was put
// together from distant pieces, it gives the longest.
func (t *passageTable) locate(c strategies.Chunk, target evidence.Target) Place {
	doc := t.docs[c.Doc]
	if len(t.docs) == 0 || 0 <= c.Start && c.Start < c.End && c.End <= len(doc) && doc[c.Start:c.End] == c.Text {
		return Place{Doc: c.Doc, Start: c.Start, End: c.End}
	}
	best := evidence.Place{Doc: c.Doc}
	for _, piece := range t.corpus.Measure(target, []strategies.Chunk{c}).Retrieved {
		if best.Len() > 0 && piece.Doc == best.Doc && best.End <= piece.Start && piece.End-best.Start <= 2*len(c.Text) {
			best.End = piece.End
		} else if piece.Len() > best.Len() {
			best = piece
		}
	}
	return placeOf(best)
}

func placeOf(p evidence.Place) Place { return Place{Doc: p.Doc, Start: p.Start, End: p.End} }

// SourcesOf returns the documents and chunks of one Run or Compare.
func SourcesOf(results []*run.Result) Sources {
	src := Sources{Chunks: map[string][]Place{}}
	for _, r := range results {
		if src.Docs == nil {
			src.Docs = docTexts(r.Facts.Docs)
		}
		places := make([]Place, len(r.Facts.Chunks))
		for i, c := range r.Facts.Chunks {
			places[i] = Place{Doc: c.Doc, Start: c.Start, End: c.End}
		}
		src.Chunks[r.Name] = places
	}
	return src
}

func docTexts(docs []strategies.Document) map[string]string {
	texts := make(map[string]string, len(docs))
	for _, d := range docs {
		texts[d.ID] = d.Text
	}
	return texts
}
