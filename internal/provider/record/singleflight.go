package record

import (
	"context"
	"net/http"
	"path/filepath"
	"sync"

	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/provider/api"
)

// inflight is one key being looked up or asked for, as in singleflight: the
// first caller leads, and the others wait for its reply. They never wait for a
// judge to settle it, so a judge can repeat its own request. Unlike in package
// singleflight, one call may lead many keys, and a fresh reply stays shared
// until it is on disk or every judge that had it has failed.
//
// A test's callers meet in its folder's flights. A leader that finds no file
// goes on to meet the leaders of other tests, in the flights of the package.
type inflight struct {
	identity
	among *flights
	slot  string
	done  chan struct{}

	// Written by the leader before done is closed. With neither a recording nor
	// a failure the leader gave up for a reason of its own, and another takes over.
	recording *recording
	fresh     bool // recording is new to the folder, or in the package's flights to the package
	refresh   bool // it counts as this run's refresh
	secrets   api.Redactor
	failure   *failure
	shared    *inflight // in the package's flights; left when this entry's last user leaves

	users int // guarded by among.mu
	save  sync.Once
	err   error // from saving
}

// failure is the outcome of a call that gave nothing to record.
type failure struct {
	fingerprint string // of the request
	reply       api.Reply
	header      http.Header
	err         error
}

// flights is the keys that are under way. The zero value is ready.
type flights struct {
	mu      sync.Mutex
	entries map[string]*inflight
}

// join returns the entry for id within a scope, and whether the caller leads it
// and must finish it. Every join is matched by one leave or saveWhenSettled.
func (f *flights) join(id identity, scope string) (entry *inflight, leads bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.entries == nil {
		f.entries = map[string]*inflight{}
	}
	slot := id.Key + scope
	entry = f.entries[slot]
	if leads = entry == nil; leads {
		entry = &inflight{identity: id, among: f, slot: slot, done: make(chan struct{})}
		f.entries[slot] = entry
	}
	entry.users++
	return entry, leads
}

// finish lets the followers of entries go on.
func finish(entries []*inflight) {
	for _, entry := range entries {
		if !entry.fresh {
			entry.forget()
		}
		close(entry.done)
	}
}

func (e *inflight) forget() {
	e.among.mu.Lock()
	defer e.among.mu.Unlock()
	if e.among.entries[e.slot] == e {
		delete(e.among.entries, e.slot)
	}
}

func (e *inflight) leave() {
	e.among.mu.Lock()
	defer e.among.mu.Unlock()
	if e.users--; e.users > 0 {
		return
	}
	if e.among.entries[e.slot] == e {
		delete(e.among.entries, e.slot)
	}
	if e.shared != nil {
		e.shared.leave()
	}
}

// saveWhenSettled saves a fresh reply once the judge under ctx, if any, has
// succeeded, and then leaves the entry.
func (f *Folder) saveWhenSettled(ctx context.Context, entry *inflight) error {
	return modelcall.WhenSettled(ctx, func(keep bool) error {
		defer entry.leave()
		if !keep {
			return nil
		}
		entry.save.Do(func() {
			if entry.err = f.save(entry); entry.err == nil && entry.refresh {
				f.refreshed.Store(entry.Key, true)
			}
			entry.shared.forget()
			entry.forget()
		})
		if entry.err != nil {
			modelcall.MeterOf(ctx).Block(entry.err)
		}
		return entry.err
	})
}

// warnIfJudgeFails names a replayed file if the judge under ctx fails on it.
// Only a judge can tell that the text of a well-formed reply has been damaged.
func (f *Folder) warnIfJudgeFails(ctx context.Context, id identity) {
	const maxWarnings = 3
	_ = modelcall.WhenSettled(ctx, func(keep bool) error {
		if !keep && ctx.Err() == nil && modelcall.MeterOf(ctx).Read().Blocked == nil && f.judgeFailures.Add(1) <= maxWarnings {
			modelcall.MeterOf(ctx).Warn(f.adviceToDelete(id.fileName()))
		}
		return nil
	})
}

// adviceToDelete covers the copies of a file, any of which would take its place.
func (f *Folder) adviceToDelete(name string) string {
	if other := f.elsewhere(name); other != "" {
		return "a judge failed after reading " + safetext.Line(other) + " or a copy of it; delete " + filepath.Join(filepath.Dir(f.shown), "*", name) + " to ask again"
	}
	return "a judge failed after reading " + filepath.Join(f.shown, name) + "; delete the file to ask again"
}
