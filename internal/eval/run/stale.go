package run

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/base/gotest"
	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/load/dataset"
	"github.com/ragtest/ragtest/internal/load/origin"
	"github.com/ragtest/ragtest/internal/score/evidence"
)

// A question whose evidence the documents no longer hold is stale. It is not
// asked, and the others are. The plan keeps it, so that no filter, shard or edit
// of a result lets a gate pass.

const (
	// maxAdvised is for how many stale questions a replacement is sought. Each search may read all documents.
	maxAdvised = 100
	// staleShownOfMost is how many are shown when most are stale, which has one cause.
	staleShownOfMost = 3
	// fewStale are no sign of the wrong documents, while most questions can still run.
	fewStale = 4
)

var errUnadvised = fmt.Errorf("%w; a replacement is sought only for the first %d such questions", evidence.ErrStale, maxAdvised)

// staleError names a stale question, and where to mend it. Like [pairError], it is worded late.
type staleError struct {
	pair  *golden.Pair
	cause error
}

func (e staleError) Unwrap() error { return e.cause }

func (e staleError) Error() string {
	where := ""
	if path, line, ok := origin.Lookup(e.pair.ID, e.pair.Question); ok {
		if below, err := filepath.Rel(gotest.StartDir, path); err == nil {
			path = below
		}
		where = fmt.Sprintf(" (%s:%d)", safetext.Line(filepath.ToSlash(path)), line)
	}
	return fmt.Sprintf("question %s%s: %v", safetext.Clip(e.pair.ID, 60), where, e.cause)
}

// noteStale keeps why pair i cannot be asked.
func (p *Plan) noteStale(i int, cause error) {
	if len(p.stale) >= maxAdvised {
		cause = errUnadvised
	}
	p.staleByPair[i], p.stale = cause, append(p.stale, staleError{&p.Pairs[i], cause})
}

// HasStale reports whether any question of the suite is stale, whether it was selected or not.
func (p *Plan) HasStale() bool { return len(p.stale) > 0 }

// WithoutStale returns the facts as they will be once the quotes are mended.
func (f Facts) WithoutStale() *Facts {
	f.stale = nil
	return &f
}

// Stale reports whether the question was not asked because of its evidence.
func (q *Question) Stale() bool { return errors.Is(q.Err, evidence.ErrStale) }

// mostlyStale reports whether the documents are more likely the wrong ones than edited.
func (p *Plan) mostlyStale() bool {
	stale := len(p.stale)
	return 2*stale > len(p.Pairs) || stale > fewStale && 2*stale > p.quoting()
}

// quoting counts the pairs that have evidence.
func (p *Plan) quoting() (n int) {
	for _, pair := range p.Pairs {
		if len(pair.Evidence) > 0 {
			n++
		}
	}
	return n
}

// StaleErrors returns a heading, the first stale questions and any advice, or nil.
func (p *Plan) StaleErrors() []error {
	if !p.HasStale() {
		return nil
	}
	consequence, shown := "so no gate can pass until it is mended in the golden set", ProblemsShown
	if p.mostlyStale() {
		consequence, shown = fmt.Sprintf("so none was asked: check that Docs has the right documents (it has %d)", len(p.Docs)), staleShownOfMost
	}
	errs := append([]error{fmt.Errorf("the evidence of %d of %d questions is not in Suite.Docs, %s", len(p.stale), len(p.Pairs), consequence)},
		firstProblems(slices.Clone(p.stale), shown)...)
	for i := range p.staleByPair {
		if len(dataset.References(p.Pairs[i].Meta)) > 0 {
			return append(errs, errors.New(`to leave the "references" column unread, as the first release did, load with golden.Columns{Evidence: "-"}`))
		}
	}
	return errs
}
