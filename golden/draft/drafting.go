package draft

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/base/pool"
	"github.com/ragtest/ragtest/internal/base/progress"
	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/eval/wording"
	"github.com/ragtest/ragtest/internal/provider/client"
	"github.com/ragtest/ragtest/strategies"
)

// The bounds that keep a draft from looping.
const (
	triesPerQuestion = 3
	spareTries       = 10
	maxDroppedInARow = 30
)

// A provider may refuse the odd sentence. More failed calls than this are an outage, which stops a draft.
const (
	minFailedCalls     = 3
	triesPerFailedCall = 10
)

// twoPassagesEvery is how many questions come to one that should need two passages.
const twoPassagesEvery = 5

// A drafting is one run. It asks in rounds, and reads each round's replies in
// the order of asking, so the result does not depend on which came first.
type drafting struct {
	writer writer
	model  string
	corpus *corpus
	say    func(format string, args ...any)
	clock  progress.Clock

	asked   asked
	taken   map[string]int  // questions by document, before this run
	tried   map[string]bool // by [use.key]: the facts that later runs should leave alone too
	started map[string]bool // those that this run has asked about
	pairs   []golden.Pair
	tallies []*tally
}

// newDrafting prepares to add to the pairs that exist, from the facts that were not tried.
func newDrafting(ctx context.Context, s Set, docs []strategies.Document, existing []golden.Pair, tried []string) (*drafting, error) {
	d := &drafting{say: progress.Say, taken: map[string]int{}, tried: map[string]bool{}, started: map[string]bool{}}
	var err error
	if d.corpus, err = newCorpus(ctx, docs); err != nil {
		return nil, err
	}
	if d.writer, err = newWriter(s); err != nil {
		return nil, err
	}
	d.model = client.Request{API: s.API, Model: s.Model}.WithModel().Model
	for _, key := range tried {
		d.tried[key] = true
	}
	for _, p := range existing {
		d.asked = append(d.asked, askedOf(p))
		if facts := d.markQuoted(p); len(facts) > 0 {
			d.taken[facts[0].ID]++
		}
	}
	return d, nil
}

func (d *drafting) isUsed(f fact, u use) bool {
	key := u.key(f)
	return d.started[key] || d.tried[key] || d.tried[u.inVainBy(d.model).key(f)]
}

// markQuoted keeps the sentences that a pair quotes from getting another question.
func (d *drafting) markQuoted(p golden.Pair) []fact {
	facts := d.corpus.quotedBy(p)
	for _, f := range facts {
		d.tried[usedForAnswerable.key(f)] = true
	}
	return facts
}

// run drafts that many of each kind. Its error is for a draft that had to stop; falling short is none.
func (d *drafting) run(ctx context.Context, answerable, unanswerable int) error {
	d.clock = progress.Start()
	d.say("drafting %s from %s with %s", wording.Count(answerable+unanswerable, "question"), wording.Count(len(d.corpus.sources), "document"), safetext.Line(d.model))
	if err := d.draftKind(ctx, answerable, false); err != nil {
		return err
	}
	return d.draftKind(ctx, unanswerable, true)
}

func (d *drafting) draftKind(ctx context.Context, wanted int, unanswerable bool) error {
	if wanted <= 0 {
		return nil
	}
	t := &tally{noun: "question", wanted: wanted, dropped: map[flaw]int{}}
	taken := d.taken
	if unanswerable {
		t.noun, taken = "unanswerable question", nil
	}
	d.tallies = append(d.tallies, t)
	spread := newSpread(d.corpus.sources, len(d.asked)+wanted, taken)

	for t.made < wanted && t.stopped == "" {
		round := d.nextRound(spread, t, unanswerable)
		stop := d.askAll(ctx, round, t)
		for _, done := range round {
			if !d.settle(done, t) {
				spread.dropped(done.facts[0])
			}
		}
		switch {
		case stop != nil:
			return stop
		case t.made == wanted:
		case t.dropped[callFailed] >= minFailedCalls && t.dropped[callFailed]*triesPerFailedCall > t.tries:
			return fmt.Errorf("%d of %d calls failed, first with: %w", t.dropped[callFailed], t.tries, t.firstFailure)
		case t.triesSinceOne >= maxDroppedInARow:
			t.stopped = fmt.Sprintf("the last %d were all dropped", t.triesSinceOne)
		case t.tries == t.maxTries():
			t.stopped = fmt.Sprintf("the limit is %d tries", t.tries)
		case len(round) == 0:
			t.stopped = "the documents have nothing more to ask about"
		}
	}
	return nil
}

// nextRound returns no more tries than there are questions missing, so that none is paid for in vain.
func (d *drafting) nextRound(spread *spread, t *tally, unanswerable bool) (round []*try) {
	u := useFor(unanswerable)
	share := t.wanted / twoPassagesEvery
	toPair := min(share-t.twoPassages, 2*share-t.twoPassageTries)
	for len(round) < min(t.wanted-t.made, t.maxTries()-t.tries, pool.DefaultWorkers) {
		f, ok := spread.next(func(f fact) bool { return d.isUsed(f, u) })
		if !ok {
			break
		}
		next := &try{facts: []fact{f}, unanswerable: unanswerable}
		if !unanswerable && toPair > 0 {
			if partner, ok := d.corpus.partner(f); ok {
				next.facts = append(next.facts, partner)
				toPair--
				t.twoPassageTries++
			}
		}
		round, d.started[u.key(f)] = append(round, next), true
	}
	return round
}

// errNotAsked is the outcome of a try that a stop cut short.
var errNotAsked = errors.New("not asked")

// askAll fills in the tries of a round, and returns any error that makes further calls pointless.
// Calls in flight are left to end, since they are paid for.
func (d *drafting) askAll(ctx context.Context, round []*try, t *tally) (stop error) {
	var mu sync.Mutex
	made, tries := t.made, t.tries
	pool.Each(len(round), pool.DefaultWorkers, func(i int) {
		pair, err := d.attempt(ctx, round[i])
		mu.Lock()
		defer mu.Unlock()
		switch tries++; {
		case err == nil:
			made++
		case ctx.Err() != nil:
			stop, err = cmp.Or(stop, context.Cause(ctx)), errNotAsked
		case modelcall.Blocks(err):
			stop, err = cmp.Or(stop, err), errNotAsked
		}
		round[i].pair, round[i].err = pair, err
		if stop == nil && d.clock.Due() {
			d.say("drafting: %d of %s so far, from %d tries", made, wording.Count(t.wanted, t.noun), tries)
		}
	})
	return stop
}

// settle keeps the pair of a try or counts why not, and reports whether it was kept.
func (d *drafting) settle(done *try, t *tally) bool {
	if errors.Is(done.err, errNotAsked) {
		return false
	}
	if done.err == nil && !d.asked.add(done.pair) {
		done.err = repeated
	}
	t.count(done.err)
	u := useFor(done.unanswerable)
	if done.err != nil {
		// A failed call or a garbled reply says nothing about the fact.
		if why, isFlaw := errors.AsType[flaw](done.err); isFlaw && why != unreadable && why != cutOff {
			d.tried[u.inVainBy(d.model).key(done.facts[0])] = true
		}
		return false
	}
	d.tried[u.key(done.facts[0])] = true
	if len(done.pair.Evidence) > 1 {
		t.twoPassages++
	}
	d.markQuoted(done.pair)
	d.pairs = append(d.pairs, done.pair)
	return true
}

// short reports whether there are fewer questions than were asked for.
func (d *drafting) short() bool {
	return slices.ContainsFunc(d.tallies, func(t *tally) bool { return t.made < t.wanted })
}

func (d *drafting) summary() string {
	var parts []string
	for _, t := range d.tallies {
		parts = append(parts, t.String())
	}
	if ids := d.corpus.withoutFacts(); len(ids) > 0 {
		parts = append(parts, "no sentence to ask about in "+safetext.Line(wording.IDs(ids)))
	}
	return strings.Join(parts, "\n")
}
