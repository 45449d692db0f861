package record

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/base/settings"
	"github.com/ragtest/ragtest/internal/provider/api"
)

// deployments is those that a folder's recordings were made through.
type deployments struct {
	list  sync.Once
	mu    sync.Mutex
	names []string // sorted; never changed in place
}

func (d *deployments) add(name string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if name != "" && !slices.Contains(d.names, name) {
		d.names = slices.Sorted(slices.Values(slices.Concat(d.names, []string{strings.Clone(name)})))
	}
}

// deploymentNames reads the folder at its first call, with what pruning may yet put back.
func (f *Folder) deploymentNames() []string {
	d := &f.deployments
	d.list.Do(func() {
		add := func(data []byte) { d.add(gjson.GetBytes(data, "deployment").Str) }
		f.Uses.mu.Lock()
		defer f.Uses.mu.Unlock()
		for _, data := range f.Uses.pruned {
			add(data)
		}
		for _, name := range f.names("") {
			data, _ := os.ReadFile(filepath.Join(f.dir, name)) // an unreadable file names none
			add(data)
		}
	})
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.names
}

// anyDeployment reports whether a deployment's recording may answer the request.
// Only the endpoint's URL names the deployment, so a run without it cannot.
func (x *exchange) anyDeployment() bool {
	return x.asked.Deployment == "" && !x.mayAsk && x.asked.FromEnvironment()
}

// holds reports whether the folder has a file for id, and keeps it from being pruned.
func (f *Folder) holds(id identity) bool {
	return f.use(id.fileName()) == nil && exists(filepath.Join(f.dir, id.fileName()))
}

// locate returns the identity under which the folder has the reply to id, or
// would have it, and keeps that file from being pruned.
func (x *exchange) locate(id identity) (identity, error) {
	f := x.Folder
	if id.earlier != nil && x.mode != settings.Refresh && !f.holds(id) && f.holds(*id.earlier) {
		return *id.earlier, nil
	}
	name := id.fileName()
	if err := f.use(name); err != nil {
		return id, api.Errorf(modelcall.ErrFatal, "%w", err)
	}
	if !x.anyDeployment() || exists(filepath.Join(f.dir, name)) {
		return id, nil
	}
	located, asked := id, x.asked
	for _, asked.Deployment = range f.deploymentNames() {
		other := identify(asked, id.Attempt, id.Request)
		if !f.holds(other) {
			continue
		}
		if located.Deployment != "" {
			return id, api.Errorf(modelcall.ErrMiss, "this %s request names no deployment, and %s has it from both %q (%s) and %q (%s).\n"+
				"Set OPENAI_BASE_URL to the URL of the one to replay, which needs no key, or delete the other's recordings.", id.Operation, f.shown,
				safetext.Clip(located.Deployment, 200), located.fileName(), safetext.Clip(other.Deployment, 200), other.fileName())
		}
		located = other
	}
	return located, nil
}
