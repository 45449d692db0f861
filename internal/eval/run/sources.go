package run

import (
	"fmt"
	"maps"
	"path"
	"slices"

	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/load/dataset"
	"github.com/ragtest/ragtest/internal/score/ranking"
)

// A file's "sources" column may be a note to people, from before ragtest read
// it, and its suite must go on running. So where such a column is of no use at
// all, only the gates on the ranking metrics fail.

// HasSources reports whether the pair names a relevant document.
func HasSources(p golden.Pair) bool {
	for _, grade := range p.Sources {
		if grade > 0 {
			return true
		}
	}
	return false
}

func relevantSources(p golden.Pair) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(p.Sources)), func(id string) bool { return p.Sources[id] <= 0 })
}

// checkSources reports those that are not among the documents.
func (p *Plan) checkSources() (problems []error) {
	for _, pair := range p.Pairs {
		if err := p.Corpus.CheckSources(pair.Sources); err != nil {
			problems = append(problems, pairError{pair.ID, err})
		}
	}
	if len(problems) > 0 && p.sourcesAreNotes() {
		p.sourcesErr = problems[0]
		return nil
	}
	return problems
}

// sourcesAreNotes reports whether all sources come from a file, and none is a
// document's ID or even has the extension of one.
func (p *Plan) sourcesAreNotes() bool {
	ids, extensions := map[string]bool{}, map[string]bool{}
	for _, d := range p.Docs {
		ids[d.ID], extensions[path.Ext(d.ID)] = true, true
	}
	delete(extensions, "")
	for _, pair := range p.Pairs {
		for id := range pair.Sources {
			if ids[id] || extensions[path.Ext(id)] || !dataset.HasSourcesColumn(pair.Meta) {
				return false
			}
		}
	}
	return true
}

func (p *Plan) rankSources(a *answered) error {
	if p.sourcesErr != nil {
		return nil
	}
	docs, err := p.Corpus.Documents(a.Answer.Contexts, a.Pair.Sources)
	switch {
	case err == nil:
		scores := ranking.OfDocuments(docs, a.Pair.Sources)
		if a.setRanking(scores); scores.Hit == 0 {
			a.fault("no source was retrieved", relevantSources(a.Pair))
		}
	case len(p.Docs) == 0 && dataset.HasSourcesColumn(a.Pair.Meta):
		a.sourcesErr = pairError{a.Pair.ID, err}
	default:
		return fmt.Errorf("sources: %w", err)
	}
	return nil
}
