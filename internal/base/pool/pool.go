// Package pool runs users' code on our own goroutines, whatever GOMAXPROCS is.
package pool

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// DefaultWorkers is high because the work mostly waits on a network, and the
// transport backs off when a provider cannot keep up.
const DefaultWorkers = 64

// Each calls do for 0 to n-1, starting them in order, at most workers at once.
func Each(n, workers int, do func(i int)) {
	var next atomic.Int64
	var wg sync.WaitGroup
	for range min(n, workers) {
		wg.Go(func() {
			for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
				do(i)
			}
		})
	}
	wg.Wait()
}

// grace is how long work may take to notice that its context has ended.
const grace = 100 * time.Millisecond

// Guard calls work and turns a panic or runtime.Goexit into an error. Work
// that outlives ctx is abandoned, so that a hung system still gets a report.
func Guard[T any](ctx context.Context, work func(context.Context) (T, error)) (T, error) {
	type outcome struct {
		value T
		err   error
	}
	done := make(chan outcome, 1)
	go func() {
		out := outcome{err: errors.New("stopped its goroutine, as t.Fatal and t.Skip do; return an error instead")}
		defer func() {
			if p := recover(); p != nil {
				out.err = fmt.Errorf("panic%s: %v", panicSite(), p)
			}
			done <- out
		}()
		out.value, out.err = work(ctx)
		// Its methods would panic later, where nothing recovers.
		if v := reflect.ValueOf(out.err); v.Kind() == reflect.Pointer && v.IsNil() {
			out.err = fmt.Errorf("returned a nil %T as its error; return a plain nil on success", out.err)
		}
	}()

	select {
	case out := <-done:
		return out.value, out.err
	case <-ctx.Done():
	}
	select {
	case out := <-done:
		return out.value, out.err
	case <-time.After(grace):
		var zero T
		return zero, context.Cause(ctx)
	}
}

// Call is [Guard] for work that must not be abandoned: it waits for the end.
func Call[T any](work func() (T, error)) (T, error) {
	return Guard(context.Background(), func(context.Context) (T, error) { return work() })
}

// panicSite names the innermost frame below the runtime's own.
func panicSite() string {
	var pcs [32]uintptr
	frames := runtime.CallersFrames(pcs[:runtime.Callers(3, pcs[:])])
	for more := true; more; {
		var f runtime.Frame
		f, more = frames.Next()
		if f.Function != "" && !strings.HasPrefix(f.Function, "runtime.") && !strings.HasPrefix(f.Function, "internal/runtime/") {
			return fmt.Sprintf(" at %s:%d", filepath.Base(f.File), f.Line)
		}
	}
	return ""
}
