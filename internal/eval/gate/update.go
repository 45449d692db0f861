package gate

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"weak"

	"github.com/ragtest/ragtest/internal/base/atomicfile"
	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/base/settings"
	"github.com/ragtest/ragtest/internal/eval/baseline"
	"github.com/ragtest/ragtest/internal/eval/run"
	"github.com/ragtest/ragtest/internal/eval/terminal"
	"github.com/ragtest/ragtest/internal/eval/wording"
)

func notWritten(err error) error { return fmt.Errorf("the baseline was not updated: %w", err) }

// writeAll replaces the baseline, and checks nothing.
func (f baselineFile) writeAll() Outcome {
	r := f.whole
	old, err := baseline.Read(f.path, f.whole.Own)
	if errors.Is(err, baseline.ErrForeign) {
		return Outcome{Err: notWritten(err)}
	}
	current := baseline.Of(r)
	if err := f.write(current, r.Questions); err != nil {
		return Outcome{Err: err}
	}
	unchecked := "Nothing was checked against " + f.path + ": RAGTEST_UPDATE wrote it."
	if old == nil {
		note := fmt.Sprintf("wrote %s, with %s; nothing was checked", f.path, terminal.Extent(r))
		return Outcome{Notes: []string{note}, Skipped: true, Unchecked: []string{unchecked + WarningSigns(r)}}
	}
	moves, c := old.Reference("the baseline before this update").Moves(r, current)
	note := "updated " + f.path + "; nothing was checked\n  " + strings.Join(moves, "\n  ")
	return Outcome{Notes: []string{note}, Comparison: c, Skipped: true, Unchecked: []string{unchecked + wording.WhatFell(old.Falls(current))}}
}

// writeNew writes the golden set's edits, and returns the gate for the rest.
func (f baselineFile) writeNew() Gate {
	old, err := baseline.Read(f.path, f.whole.Own)
	if errors.Is(err, fs.ErrNotExist) {
		return decided(f.writeAll())
	}
	conflict := errors.Is(err, baseline.ErrConflict)
	if conflict {
		err = nil
	}
	ref, err := f.reference(old, err)
	if err != nil {
		return decided(Outcome{Err: err})
	}
	rest, edits := f.against(ref, ""), ref.Edits(f.whole)
	listed := edits.String()
	if listed == "" && !conflict {
		return rest
	}
	if listed != "" && ref.HasEarlierJudge(f.whole) {
		return f.against(ref, listed) // which says why nothing was written
	}
	edited, written := ref.With(f.whole, edits)
	if err := f.write(edited, written); err != nil {
		return decided(Outcome{Err: err})
	}

	lines := []string{"updated " + f.path + ": " + cmp.Or(listed, "kept both sides of the conflict")}
	for _, q := range written {
		lines = append(lines, ref.Scores(q))
	}
	note, unchecked := strings.Join(wording.FirstFew(lines, 11), "\n  "), ""
	if listed != "" {
		unchecked = fmt.Sprintf("Nothing was checked on the questions that RAGTEST_UPDATE=new changed in %s: %s.", f.path, listed) +
			wording.WhatFell(ref.Falls(edited))
	}
	return func(ctx context.Context, s *Subject) Outcome {
		o := rest(ctx, s)
		o.Notes, o.Unchecked = slices.Insert(o.Notes, 0, note), wording.Distinct(append(o.Unchecked, unchecked))
		return o
	}
}

// write stores b, whose scores for some questions come from this run.
func (f baselineFile) write(b *baseline.Baseline, fromRun []*run.Question) error {
	r := f.whole
	if r.Unselected > 0 {
		return notWritten(fmt.Errorf("only %s ran; update without narrowing the questions", terminal.Extent(r)))
	}
	if part := r.Narrow(fromRun...); len(part.Errored()) > 0 {
		return failForErrors(part, "the baseline was not updated: "+terminal.ErrorCount(part))
	}
	data, err := b.Bytes()
	if err = cmp.Or(baseline.CheckIDs(r), baseline.CheckScores(r), err); err == nil {
		err = writes.write(f.path, data, r)
	}
	if err != nil {
		return notWritten(err)
	}
	return nil
}

// writes lasts for the test binary, since two tests can name one baseline.
var writes = writeLog{byFile: map[string]lastWrite{}}

// writeLog keeps a second run from overwriting the baseline that the first wrote.
type writeLog struct {
	mu     sync.Mutex
	byFile map[string]lastWrite
}

type lastWrite struct {
	run  weak.Pointer[run.Facts]
	name string
	sum  [sha256.Size]byte
}

func (l *writeLog) write(path string, data []byte, r *run.Result) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	this := lastWrite{weak.Make(r.Facts), cmp.Or(strings.Trim(r.Facts.Test.Name+"/"+r.Name, "/"), "another run"), sha256.Sum256(data)}
	if last, ok := l.byFile[realPath(path)]; ok && last.run != this.run && !mayReplace(r, last.name == this.name) {
		if stored, _ := os.ReadFile(path); sha256.Sum256(stored) == last.sum && !bytes.Equal(stored, data) {
			return fmt.Errorf("%s has just written other results to %s; give each run its own baseline", safetext.Line(last.name), path)
		}
	}
	if err := atomicfile.Write(path, data); err != nil {
		return err
	}
	l.byFile[realPath(path)] = this
	return nil
}

// mayReplace reports whether r is meant to follow an earlier run: its test is
// repeated by -count, or the program turned the setting on after evaluating.
func mayReplace(r *run.Result, sameName bool) bool {
	if r.Facts.Test.Name != "" {
		return sameName && settings.Flag("test.count") != "1"
	}
	return !r.BuiltByUser() && r.Facts.Update == settings.UpdateNothing
}

// forget is for a baseline that is gated again, so that its update is over.
func (l *writeLog) forget(path string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.byFile) > 0 {
		delete(l.byFile, realPath(path))
	}
}

// realPath is the same for every way to name an existing file.
func realPath(path string) string {
	path, _ = filepath.Abs(path)
	resolved, _ := filepath.EvalSymlinks(path)
	return cmp.Or(resolved, path)
}
