package record

import (
	"context"
	"net/http"
	"path/filepath"
	"sync"

	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/provider/api"
)

// inflight is one key being looked up or asked for, as in singleflight: the
// first caller leads, and the others wait for its reply. They never wait for a
// judge to settle it, so a judge can repeat its own request. Unlike in package
// singleflight, one call may lead many keys, and a fresh reply stays shared
// until it is on disk or every judge that had it has failed.
type inflight struct {
	identity
	done chan struct{}

	// Written by the leader before done is closed. With neither a recording nor
	// a failure the leader gave up for a reason of its own, and another takes over.
	recording *recording
	fresh     bool // recording came from the server
	refresh   bool // and counts as this run's refresh
	secrets   api.Redactor
	failure   *failure

	users int // guarded by Folder.mu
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

// join returns the entry for id, and whether the caller leads it and must
// finish it. Every join is matched by one leave or saveWhenSettled.
func (f *Folder) join(id identity) (entry *inflight, leads bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	entry = f.inflight[id.Key]
	if leads = entry == nil; leads {
		entry = &inflight{identity: id, done: make(chan struct{})}
		f.inflight[id.Key] = entry
	}
	entry.users++
	return entry, leads
}

func (f *Folder) forget(entry *inflight) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.inflight[entry.Key] == entry {
		delete(f.inflight, entry.Key)
	}
}

func (f *Folder) leave(entry *inflight) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if entry.users--; entry.users == 0 && f.inflight[entry.Key] == entry {
		delete(f.inflight, entry.Key)
	}
}

// saveWhenSettled saves a fresh reply once the judge under ctx, if any, has
// succeeded, and then leaves the entry.
func (f *Folder) saveWhenSettled(ctx context.Context, entry *inflight) error {
	return modelcall.WhenSettled(ctx, func(keep bool) error {
		defer f.leave(entry)
		if !keep {
			return nil
		}
		entry.save.Do(func() {
			if entry.err = f.save(*entry.recording, entry.secrets); entry.err == nil && entry.refresh {
				f.refreshed.Store(entry.Key, true)
			}
			f.forget(entry)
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
			modelcall.MeterOf(ctx).Warn("a judge failed after reading " + filepath.Join(f.shown, id.fileName()) + "; delete the file to ask again")
		}
		return nil
	})
}
