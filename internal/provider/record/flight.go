package record

import (
	"context"
	"net/http"
	"path/filepath"
	"sync"

	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/provider/api"
	"github.com/ragtest/ragtest/internal/provider/transport/secret"
)

// flight is one key being looked up or asked for. Whoever wants the same key
// waits for the reply, never for a judge to settle it, so a judge can repeat
// its own request. A fresh reply stays in flight until it is on disk or every
// judge that had it has failed.
type flight struct {
	identity
	done chan struct{}

	// Written by the leader before done is closed. With neither a recording nor
	// a setback the leader gave up for a reason of its own, and another takes over.
	recording *recording
	fresh     bool // recording came from the server
	refresh   bool // and counts as this run's refresh
	secrets   secret.Set
	setback   *setback

	users int // guarded by Folder.mu
	save  sync.Once
	err   error // from saving
}

// setback is the outcome of a call that gave nothing to record.
type setback struct {
	sent   string // see fingerprint
	reply  api.Reply
	header http.Header
	err    error
}

func (s *setback) respond(req *http.Request) (*http.Response, error) {
	if s.err != nil {
		return nil, s.err
	}
	return api.Respond(req, s.reply, s.header), nil
}

// join returns the flight for id, and whether the caller leads it and must
// land it. Every join is matched by one leave or hold.
func (f *Folder) join(id identity) (fl *flight, leads bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.used[id.fileName()] = true
	fl = f.flights[id.Key]
	if leads = fl == nil; leads {
		fl = &flight{identity: id, done: make(chan struct{})}
		f.flights[id.Key] = fl
	}
	fl.users++
	return fl, leads
}

func (f *Folder) land(fl *flight) {
	if !fl.fresh {
		f.forget(fl)
	}
	close(fl.done)
}

func (f *Folder) forget(fl *flight) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.flights[fl.Key] == fl {
		delete(f.flights, fl.Key)
	}
}

func (f *Folder) leave(fl *flight) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if fl.users--; fl.users == 0 && f.flights[fl.Key] == fl {
		delete(f.flights, fl.Key)
	}
}

// hold saves a fresh reply once the judge under ctx, if any, has succeeded,
// and then leaves the flight.
func (f *Folder) hold(ctx context.Context, fl *flight) error {
	return modelcall.WhenSettled(ctx, func(keep bool) error {
		defer f.leave(fl)
		if !keep {
			return nil
		}
		fl.save.Do(func() {
			if fl.err = f.save(*fl.recording, fl.secrets); fl.err == nil && fl.refresh {
				f.mu.Lock()
				f.refreshed[fl.fileName()] = true
				f.mu.Unlock()
			}
			f.forget(fl)
		})
		if fl.err != nil {
			modelcall.MeterOf(ctx).Block(fl.err)
		}
		return fl.err
	})
}

// watch names a replayed file if the judge under ctx fails on it. Only a judge
// can tell that the text of a well-formed reply has been damaged.
func (f *Folder) watch(ctx context.Context, id identity) {
	const maxBlamed = 3
	_ = modelcall.WhenSettled(ctx, func(keep bool) error {
		if !keep && ctx.Err() == nil && modelcall.MeterOf(ctx).Read().Blocked == nil && f.blamed.Add(1) <= maxBlamed {
			modelcall.MeterOf(ctx).Warn("a judge failed after reading " + filepath.Join(f.shown, id.fileName()) + "; delete the file to ask again")
		}
		return nil
	})
}

func (f *Folder) wasRefreshed(id identity) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.refreshed[id.fileName()]
}
