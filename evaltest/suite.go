package evaltest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/evaltest/rag"
	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/base/gotest"
	"github.com/ragtest/ragtest/internal/base/pool"
	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/base/settings"
	"github.com/ragtest/ragtest/internal/load/dataset"
	"github.com/ragtest/ragtest/internal/score/evidence"
	"github.com/ragtest/ragtest/strategies"
)

// Suite is a golden set and how to score a system on it.
type Suite struct {
	// Pairs are the questions. One without an ID gets one from its question.
	Pairs []golden.Pair
	// Docs is the corpus. If it is set, all evidence must be found in it.
	Docs []strategies.Document
	// Judge scores each answer. Nil means evidence metrics only.
	Judge judge.Judge

	// Samples is how many verdicts to average for each answer. Zero means 1.
	Samples int
	// Concurrency is how many questions are under way at once, over all the
	// systems of a Compare. Zero means 64.
	Concurrency int
	// AllowFailed is how many of a system's questions may error. It never
	// covers a missing recording, a spent budget or a run that was stopped.
	AllowFailed int
}

// Pipeline returns the reference pipeline over the suite's documents.
func (s Suite) Pipeline(c strategies.Chunker) *rag.Pipeline {
	return &rag.Pipeline{Docs: s.Docs, Chunker: c}
}

// Evaluate scores a system without a test. A question's own error is in the
// Result. The error is for a bad set-up, or for a run that was stopped by ctx,
// a bad key or a spent budget; a stopped run also returns what it has.
func (s Suite) Evaluate(ctx context.Context, system System) (*Result, error) {
	p, err := s.plan()
	if err != nil {
		return nil, err
	}
	if isNil(system) {
		return nil, errors.New("the system is nil")
	}
	b := p.newBatch(ctx)
	defer b.close()
	e := b.newEvaluation("", system)
	pool.Each(len(p.Pairs), p.Concurrency, func(i int) {
		if p.shard.Holds(p.Pairs[i].ID) {
			e.ask(i)
		}
	})
	r := e.result()
	if e.setUpErr != nil {
		return nil, e.setUpErr
	}
	return r, r.run.stopped
}

// plan is a valid suite, with its defaults filled in and its evidence found.
type plan struct {
	Suite
	judgeID string
	shard   settings.Shard
	corpus  *evidence.Corpus
	targets []evidence.Target // by pair

	baselines sync.Map // an updated baseline's path to the name of the system that wrote it
}

func (s Suite) plan() (*plan, error) {
	gotest.Uncache()
	shard, shardErr := settings.CurrentShard()
	_, updateErr := settings.Update()
	problems := append(s.settingProblems(), shardErr, updateErr)

	p := &plan{Suite: s, shard: shard}
	p.Samples, p.Concurrency = cmp.Or(s.Samples, 1), cmp.Or(s.Concurrency, pool.DefaultWorkers)
	p.Pairs = slices.Clone(s.Pairs)
	problems = append(problems, identify(p.Pairs)...)
	problems = append(problems, p.findEvidence()...)
	if err := listProblems(problems); err != nil {
		return nil, err
	}
	if s.Judge != nil {
		p.judgeID = cmp.Or(s.Judge.ID(), fmt.Sprintf("%T", s.Judge))
	}
	return p, nil
}

func (s Suite) settingProblems() []error {
	var problems []error
	if len(s.Pairs) == 0 {
		problems = append(problems, errors.New("Suite.Pairs is empty: there are no questions to evaluate"))
	}
	if s.Judge != nil && isNil(s.Judge) {
		problems = append(problems, fmt.Errorf("Suite.Judge is a nil %T", s.Judge))
	}
	notNegative := func(field string, n int) {
		if n < 0 {
			problems = append(problems, fmt.Errorf("%s is %d: it cannot be negative", field, n))
		}
	}
	notNegative("Suite.Samples", s.Samples)
	notNegative("Suite.Concurrency", s.Concurrency)
	notNegative("Suite.AllowFailed", s.AllowFailed)
	return problems
}

// identify fills in missing IDs, and reports pairs that cannot be told apart.
func identify(pairs []golden.Pair) []error {
	var problems []error
	first := make(map[string]int, len(pairs))
	for i := range pairs {
		p := &pairs[i]
		if strings.TrimSpace(p.Question) == "" {
			problems = append(problems, fmt.Errorf("Suite.Pairs[%d] has an empty question", i))
			continue
		}
		if p.ID == "" {
			p.ID = dataset.DeriveID(p.Question)
		}
		if j, seen := first[p.ID]; seen {
			problems = append(problems, fmt.Errorf("Suite.Pairs[%d] and [%d] have the duplicate ID %q", j, i, p.ID))
		} else {
			first[p.ID] = i
		}
	}
	return problems
}

func (p *plan) findEvidence() []error {
	var problems []error
	seen := make(map[string]bool, len(p.Docs))
	for _, d := range p.Docs {
		if d.ID != "" && seen[d.ID] {
			problems = append(problems, fmt.Errorf("Suite.Docs has the duplicate ID %q", d.ID))
		}
		seen[d.ID] = true
	}
	p.corpus = evidence.NewCorpus(slices.Clone(p.Docs))
	p.targets = make([]evidence.Target, len(p.Pairs))
	for i, pair := range p.Pairs {
		if len(pair.Evidence) == 0 {
			continue
		}
		var err error
		if p.targets[i], err = p.corpus.Resolve(pair.Evidence); err != nil {
			problems = append(problems, fmt.Errorf("question %s: %w", safetext.Clip(pair.ID, 60), err))
		}
	}
	return problems
}

// listProblems joins as many problems as fit a screen, and counts the rest.
func listProblems(problems []error) error {
	const most = 10
	problems = slices.DeleteFunc(problems, func(err error) bool { return err == nil })
	if extra := len(problems) - most; extra > 0 {
		problems = append(problems[:most], fmt.Errorf("and %d more", extra))
	}
	return errors.Join(problems...)
}

// isNil also sees a nil pointer or function inside an interface.
func isNil[T any](v T) bool {
	rv := reflect.ValueOf(v)
	return !rv.IsValid() || (rv.Kind() == reflect.Pointer || rv.Kind() == reflect.Func) && rv.IsNil()
}
