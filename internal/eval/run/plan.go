// Package run puts a suite's questions to systems, has a judge score the
// answers, and returns a [Result] that nothing changes afterwards.
package run

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/evaltest/rag"
	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/base/gotest"
	"github.com/ragtest/ragtest/internal/base/metric"
	"github.com/ragtest/ragtest/internal/base/pool"
	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/base/settings"
	"github.com/ragtest/ragtest/internal/load/dataset"
	"github.com/ragtest/ragtest/internal/score/citation"
	"github.com/ragtest/ragtest/internal/score/evidence"
	"github.com/ragtest/ragtest/internal/score/sample"
	"github.com/ragtest/ragtest/strategies"
)

// Suite has the fields of evaltest.Suite, which documents them.
type Suite struct {
	Pairs []golden.Pair
	Docs  []strategies.Document
	Judge judge.Judge

	Samples, Concurrency, AllowFailed int

	Scorers map[string]func(golden.Pair, rag.Answer) float64
}

// ByName returns scorers as [Suite.Scorers] holds them.
func ByName[Metric ~string](scorers map[Metric]func(golden.Pair, rag.Answer) float64) map[string]func(golden.Pair, rag.Answer) float64 {
	named := make(map[string]func(golden.Pair, rag.Answer) float64, len(scorers))
	for m, score := range scorers {
		named[string(m)] = score
	}
	return named
}

// Plan is a valid suite, with its defaults filled in and its evidence found.
type Plan struct {
	Suite
	Shard   settings.Shard
	Update  settings.UpdateMode // as it was when the run began
	Corpus  *evidence.Corpus
	Targets []evidence.Target // by pair

	stale        []error // in the suite's order
	staleByPair  map[int]error
	warnings     []string
	judgeID      string
	sourcesErr   error // why the pairs' sources are no more than a note; see checkSources
	refusalTexts map[string]bool
	citations    *citation.Checker
}

// Plan checks the suite and the settings, before any model call.
func (s Suite) Plan() (*Plan, error) {
	gotest.Uncache()
	shard, shardErr := settings.CurrentShard()
	update, updateErr := settings.Update()
	_, strictErr := settings.Strict()
	problems := append(s.settingProblems(), shardErr, updateErr, strictErr)

	s.Pairs = slices.Clone(s.Pairs)
	p, err := s.prepare(append(problems, identify(s.Pairs)...))
	if err == nil {
		p.Shard, p.Update = shard, update
	}
	return p, err
}

// prepare plans for pairs that have their IDs, unless it finds problems or is given some.
func (s Suite) prepare(problems []error) (*Plan, error) {
	p := &Plan{Suite: s, refusalTexts: refusalTexts(s.Pairs), citations: citation.NewChecker(s.Docs)}
	p.Samples, p.Concurrency = cmp.Or(s.Samples, 1), cmp.Or(s.Concurrency, pool.DefaultWorkers)
	p.Scorers = maps.Clone(s.Scorers)
	problems = append(problems, p.findEvidence()...)
	problems = slices.Concat(problems, p.checkSources(), checkExpectations(p.Pairs))
	if err := JoinProblems(problems, ProblemsShown); err != nil || p.mostlyStale() {
		return nil, errors.Join(err, errors.Join(p.StaleErrors()...))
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
	if s.Judge != nil && IsNil(s.Judge) {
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
	for _, key := range slices.Sorted(maps.Keys(s.Scorers)) {
		switch {
		case strings.TrimSpace(key) == "":
			problems = append(problems, errors.New("Suite.Scorers has a scorer with no name"))
		case metric.Name(key).BuiltIn():
			problems = append(problems, fmt.Errorf("Suite.Scorers[%q] has the name of a built-in metric: rename it", key))
		case s.Scorers[key] == nil:
			problems = append(problems, fmt.Errorf("Suite.Scorers[%q] is nil", key))
		}
	}
	return problems
}

// identify fills in missing IDs, and reports pairs that cannot be told apart.
func identify(pairs []golden.Pair) []error {
	var problems []error
	dataset.FillIDs(pairs, func(p *golden.Pair) (*string, string, []golden.Turn) { return &p.ID, p.Question, p.History })
	first := make(map[string]int, len(pairs))
	for i := range pairs {
		p := &pairs[i]
		if strings.TrimSpace(p.Question) == "" {
			problems = append(problems, fmt.Errorf("Suite.Pairs[%d] has an empty question", i))
			continue
		}
		if j, seen := first[p.ID]; seen {
			problems = append(problems, fmt.Errorf("Suite.Pairs[%d] and [%d] have the duplicate ID %q", j, i, p.ID))
		} else {
			first[p.ID] = i
		}
	}
	return problems
}

// checkExpectations reports what could never hold, or never fail.
func checkExpectations(pairs []golden.Pair) (problems []error) {
	for _, p := range pairs {
		if slices.ContainsFunc(p.MustContain, isBlank) || slices.ContainsFunc(p.MustNotContain, isBlank) {
			problems = append(problems, pairError{p.ID, errors.New("MustContain or MustNotContain has a blank phrase")})
		}
		if i := slices.IndexFunc(p.History, func(t golden.Turn) bool { return t.Role != sample.User && t.Role != sample.Assistant }); i >= 0 {
			problems = append(problems, pairError{p.ID, fmt.Errorf(`its History[%d] has the role %q: %w`, i, safetext.Clip(p.History[i].Role, 40), sample.ErrRole)})
		}
	}
	return problems
}

func (p *Plan) findEvidence() []error {
	var problems []error
	seen := make(map[string]bool, len(p.Docs))
	for _, d := range p.Docs {
		if d.ID != "" && seen[d.ID] {
			problems = append(problems, fmt.Errorf("Suite.Docs has the duplicate ID %q", d.ID))
		}
		seen[d.ID] = true
	}
	p.Corpus = evidence.NewCorpus(slices.Clone(p.Docs))
	p.Targets, p.staleByPair = make([]evidence.Target, len(p.Pairs)), map[int]error{}
	var warnings []error
	for i, pair := range p.Pairs {
		if len(pair.Evidence) == 0 {
			continue
		}
		quotes, warning := p.Corpus.QuotesOf(pair)
		if warning != "" {
			warnings = append(warnings, pairError{pair.ID, errors.New(warning)})
		}
		var err error
		if p.Targets[i], err = p.Corpus.Resolve(quotes); errors.Is(err, evidence.ErrStale) {
			p.noteStale(i, err)
		} else if err != nil {
			problems = append(problems, pairError{pair.ID, err})
		}
	}
	if len(warnings) > 0 {
		p.warnings = []string{JoinProblems(warnings, 1).Error()}
	}
	return problems
}

// pairError names the question that was refused. fmt.Errorf would
// word the cause at once, which is slow, even if it is never shown.
type pairError struct {
	id    string
	cause error
}

func (e pairError) Error() string {
	return fmt.Sprintf("question %s: %v", safetext.Clip(e.id, 60), e.cause)
}

// ProblemsShown is how many of a suite's problems fit a screen.
const ProblemsShown = 10

// JoinProblems joins at most most problems, and counts the rest.
func JoinProblems(problems []error, most int) error {
	return errors.Join(firstProblems(problems, most)...)
}

func firstProblems(problems []error, most int) []error {
	problems = slices.DeleteFunc(problems, func(err error) bool { return err == nil })
	if extra := len(problems) - most; extra > 0 {
		problems = append(problems[:most], fmt.Errorf("and %d more", extra))
	}
	return problems
}

// IsNil also sees a nil pointer or function inside an interface.
func IsNil[T any](v T) bool {
	rv := reflect.ValueOf(v)
	return !rv.IsValid() || (rv.Kind() == reflect.Pointer || rv.Kind() == reflect.Func) && rv.IsNil()
}
