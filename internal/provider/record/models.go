package record

import (
	"cmp"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/provider/api"
)

// sampleSize is how many recordings are read to learn which models made them.
const sampleSize = 32

// models tracks which models have answered to each name that was asked for.
type models struct {
	mu       sync.Mutex
	reported map[modelName][]string // sorted
	sampled  sync.Map               // api.Operation to *sync.Once
}

type modelName struct {
	operation api.Operation
	asked     string
}

// note returns every model that has answered requests like this one.
func (m *models) note(asked api.Request, reported string) []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	name := modelName{asked.Operation, asked.Model}
	if known := m.reported[name]; reported != "" && !slices.Contains(known, reported) {
		// A new slice, since callers keep the old one.
		m.reported[name] = slices.Sorted(slices.Values(slices.Concat(known, []string{reported})))
	}
	return m.reported[name]
}

func (f *Folder) noteModel(meter *modelcall.Meter, asked api.Request, reported string) {
	meter.Model(safetext.Clip(reported, 200))
	if all := f.models.note(asked, reported); len(all) > 1 {
		meter.Warn(fmt.Sprintf("the model behind %q has changed: replies in %s have come from both %q and %q, and may not be comparable; "+
			"a run with RAGTEST_MODE=refresh and then one with prune leave only the new model's", asked.Model, f.shown, safetext.Clip(all[0], 200), safetext.Clip(all[1], 200)))
	}
}

// ChatModels yields the model that each chat recording asked for. It does not
// decode them: that is slower, and a damaged file may still show its model.
func (f *Folder) ChatModels() iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, name := range f.names(filePrefix(api.Chat)) {
			data, err := os.ReadFile(filepath.Join(f.dir, name))
			if err == nil && !yield(gjson.GetBytes(data, "request.model").Str) {
				return
			}
		}
	}
}

// sampleModels notes who made the recordings that are already there, so that
// a change shows even in a run that replays none of them.
func (f *Folder) sampleModels(op api.Operation) {
	once, _ := f.models.sampled.LoadOrStore(op, new(sync.Once))
	once.(*sync.Once).Do(func() {
		names := f.names(filePrefix(op))
		for _, name := range names[:min(len(names), sampleSize)] {
			if r, err := f.read(name); err == nil {
				f.models.note(api.Request{Operation: op, Model: cmp.Or(r.askedModel(), r.Deployment)}, r.Model)
			}
		}
	})
}
