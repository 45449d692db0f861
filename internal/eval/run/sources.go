package run

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"

	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/load/dataset"
	"github.com/ragtest/ragtest/internal/score/ranking"
)

// A file's "sources" column may be a note to people, from before ragtest read
// it, and its suite must go on running. So where such a column cannot be
// used, only the gates on the ranking metrics fail.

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

// checkSources reports those that are not among the documents. A file's is taken
// for a note, unless it has the extension of a document and so is meant for one.
func (p *Plan) checkSources() (problems []error) {
	if !slices.ContainsFunc(p.Pairs, HasSources) {
		return nil
	}
	ids, extensions := make(map[string]bool, len(p.Docs)), map[string]bool{}
	for _, d := range p.Docs {
		ids[d.ID], extensions[path.Ext(d.ID)] = true, true
	}
	delete(extensions, "")
	mistyped := func(id string) bool { return !ids[id] && extensions[path.Ext(id)] }
	for _, pair := range p.Pairs {
		switch err := p.Corpus.CheckSources(pair.Sources); {
		case err == nil:
		case !dataset.HasSourcesColumn(pair.Meta):
			problems = append(problems, pairError{pair.ID, err})
		case slices.ContainsFunc(relevantSources(pair), mistyped):
			problems = append(problems, pairError{pair.ID, columnError{err}})
		default:
			p.sourcesErr = cmp.Or[error](p.sourcesErr, pairError{pair.ID, columnError{err}})
		}
	}
	return problems
}

// columnError adds the way out for a column that holds something else.
type columnError struct{ cause error }

func (e columnError) Error() string {
	return e.cause.Error() + `; to leave the column unread, load with golden.Columns{Sources: "-"}`
}

func (p *Plan) rankSources(a *answered) error {
	docs, err := p.Corpus.Documents(a.Answer.Contexts, a.Pair.Sources)
	switch {
	case err == nil:
		scores := ranking.OfDocuments(docs, a.Pair.Sources)
		if a.setRanking(scores); scores.Hit == 0 {
			a.fault("no source was retrieved", relevantSources(a.Pair))
		}
	case dataset.HasSourcesColumn(a.Pair.Meta):
		a.sourcesErr = pairError{a.Pair.ID, err}
	default:
		return fmt.Errorf("sources: %w", err)
	}
	return nil
}
