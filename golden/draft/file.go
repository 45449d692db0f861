package draft

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/base/actions"
	"github.com/ragtest/ragtest/internal/base/atomicfile"
	"github.com/ragtest/ragtest/internal/base/gotest"
	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/base/settings"
	"github.com/ragtest/ragtest/internal/eval/wording"
	"github.com/ragtest/ragtest/internal/load/dataset"
	"github.com/ragtest/ragtest/strategies"
)

// Pairs loads the golden set at path, as [golden.Pairs] does, and calls no model.
// A missing file ends the test with the command that writes it.
//
// Under RAGTEST_UPDATE it first drafts a missing file, or adds to one that has
// fewer questions than s asks for. What the file holds stays as it is. Beside it,
// path+".drafted" lists the sentences that were asked about, so that a pair you
// delete does not come back.
//
// A draft that falls short is written, with a warning. One that is stopped, as
// by the budget, ends the test and writes nothing: the next run replays its calls and goes on.
func (s Set) Pairs(t testing.TB, path string, docs []strategies.Document) []golden.Pair {
	t.Helper()
	if err := s.prepare(t, path, docs); err != nil {
		t.Fatal(safetext.Block(err.Error()))
		return nil
	}
	pairs := golden.Pairs(t, path)
	if answerable, unanswerable := s.missingFrom(pairs); answerable+unanswerable > 0 {
		t.Logf("warning: %s has %s fewer than draft.Set asks for", safetext.Line(path), wording.Count(answerable+unanswerable, "question"))
	}
	return pairs
}

// missingFrom counts the questions of each kind that pairs lack.
func (s Set) missingFrom(pairs []golden.Pair) (answerable, unanswerable int) {
	answerable, unanswerable = s.answerable(), s.Unanswerable
	for _, p := range pairs {
		if p.Unanswerable {
			unanswerable--
		} else {
			answerable--
		}
	}
	return max(answerable, 0), max(unanswerable, 0)
}

// updating makes parallel tests take turns, so that the second to name a file finds it written.
var updating sync.Mutex

// prepare sees to it that there is a file to load.
func (s Set) prepare(t testing.TB, path string, docs []strategies.Document) error {
	t.Helper()
	mode, modeErr := settings.Update()
	strict, strictErr := settings.Strict()
	if err := errors.Join(s.check(), modeErr, strictErr); err != nil {
		return err
	}
	switch {
	case mode == settings.UpdateNothing && isMissing(path):
		return fmt.Errorf("the golden set %s does not exist. To draft it, set OPENAI_API_KEY or OPENAI_BASE_URL, and run:\n  %s", path, gotest.Update(t.Name()))
	case mode == settings.UpdateNothing:
		return nil
	case strict:
		return settings.ErrStrictUpdate
	}
	updating.Lock()
	defer updating.Unlock()
	if err := s.update(t, setFile{path, !isMissing(path)}, docs); err != nil {
		return fmt.Errorf("no questions were written to %s: %w", path, err)
	}
	return nil
}

func isMissing(path string) bool {
	_, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist)
}

const askAgain = "Try a better Model; if the server was at fault, RAGTEST_MODE=refresh replaces its recorded replies"

func (s Set) update(t testing.TB, file setFile, docs []strategies.Document) error {
	t.Helper()
	existing, err := file.pairs()
	answerable, unanswerable := s.missingFrom(existing)
	if err != nil {
		return fmt.Errorf("%w\nMend the file, or delete it to draft the set anew", err)
	}
	if answerable+unanswerable == 0 {
		return nil
	}
	tried, err := file.tried()
	if err != nil {
		return err
	}
	// Before anything is paid for, see that the file can take it.
	trial := golden.Pair{ID: dataset.DeriveID(file.path), Question: "?", ExpectedAnswer: "!", Evidence: []golden.Evidence{{Text: "!"}}}
	if _, err := file.textFor([]golden.Pair{trial}); err != nil {
		return err
	}

	ctx, cancel := gotest.Context(t)
	defer cancel()
	ctx, meter := modelcall.WithMeter(ctx)
	d, err := newDrafting(ctx, s, docs, existing, tried)
	if err != nil {
		return err
	}
	d.say = t.Logf
	err = d.run(ctx, answerable, unanswerable)
	t.Logf("%s", safetext.Block(d.summary()))
	calls := meter.Read()
	if calls.Usage != (modelcall.Usage{}) { // a plain client counts none
		t.Logf("model calls: %s", wording.Usage(calls.Usage))
	}
	for _, warning := range calls.Warnings {
		t.Logf("warning: %s", safetext.Line(warning))
	}
	switch {
	case errors.Is(err, modelcall.ErrMiss): // the rest of its text is about requests that have changed
		cause, _, _ := strings.Cut(err.Error(), "\n")
		return fmt.Errorf("%s\nTo draft the %s, set OPENAI_API_KEY or OPENAI_BASE_URL, and run:\n  %s",
			cause, wording.Count(answerable+unanswerable, "missing question"), gotest.Update(t.Name()))
	case err != nil:
		return fmt.Errorf("%w\nRecorded replies replay for free, so this goes on where it stopped:\n  %s", err, gotest.Update(t.Name()))
	case len(d.pairs) == 0 && !file.exists:
		return errors.New("every one was dropped. " + askAgain)
	case d.short():
		t.Logf("warning: the draft is short. %s", askAgain)
		actions.WarnUnchecked(t, "The draft of "+file.path+" is short: "+d.summary())
	}
	if err := file.add(d.pairs, slices.Sorted(maps.Keys(d.tried))); err != nil {
		return err
	}
	t.Logf("wrote %s to %s; they are model-labelled, so read them before you commit", wording.Count(len(d.pairs), "question"), safetext.Line(file.path))
	return nil
}

// A setFile is a golden set on disk, or the place for one.
type setFile struct {
	path   string
	exists bool
}

func (f setFile) pairs() ([]golden.Pair, error) {
	if !f.exists {
		return nil, nil
	}
	return golden.Load(f.path)
}

// tried is empty for a missing set, so that deleting one starts afresh.
func (f setFile) tried() ([]string, error) {
	if !f.exists {
		return nil, nil
	}
	return readTried(f.path + triedSuffix)
}

// textFor returns what to write at the file's end for drafted pairs. It looks at the
// file anew, which the user may have edited or made during a long draft.
func (f setFile) textFor(pairs []golden.Pair) ([]byte, error) {
	rows := make([]dataset.Pair, len(pairs))
	for i, p := range pairs {
		rows[i] = dataset.Pair{ID: p.ID, Question: p.Question, Expected: p.ExpectedAnswer, Unanswerable: p.Unanswerable, Tags: p.Tags, Meta: p.Meta}
		for _, e := range p.Evidence {
			rows[i].Evidence = append(rows[i].Evidence, dataset.QuotedText{Doc: e.Doc, Text: e.Text})
		}
	}
	if isMissing(f.path) {
		return dataset.Encode(f.path, rows)
	}
	return dataset.Addition(f.path, rows)
}

func (f setFile) add(pairs []golden.Pair, tried []string) error {
	data, err := f.textFor(pairs)
	switch {
	case err != nil:
	case isMissing(f.path):
		err = atomicfile.Write(f.path, data)
	default:
		err = appendTo(f.path, data)
	}
	if err != nil {
		return err
	}
	return writeTried(f.path+triedSuffix, tried)
}

// appendTo keeps the file's own bytes, its mode, and any link to it.
func appendTo(path string, data []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Close())
}
