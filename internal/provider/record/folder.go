package record

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"unicode"

	"github.com/tidwall/gjson"

	"github.com/ragtest/ragtest/internal/base/atomicfile"
	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/provider/api"
	"github.com/ragtest/ragtest/internal/provider/defaultmodel"
)

// Folder is the recordings of one top-level test, for one run of that test.
// It has no index, so the folders of several shards merge by copying.
type Folder struct {
	DefaultModel *defaultmodel.Choice
	Uses         *Uses // may be replaced before the first request

	test  string
	dir   string // absolute, so that a later t.Chdir does not move it
	shown string // dir as messages give it

	flights   flights // by key
	siblings  *siblings
	mocked    bool     // no reply comes from the host that was asked
	listeners sync.Map // by port

	refreshed     sync.Map     // the keys that this run has asked for anew
	judgeFailures atomic.Int32 // replayed replies that a judge failed on
	models        models
	nearest       nearest
	deployments   deployments
}

// NewFolder returns the folder of a top-level test in the package at root. It
// touches no file.
func NewFolder(root, test string) *Folder {
	shown := filepath.Join("testdata", "ragtest", folderName(test))
	f := &Folder{
		test: test, dir: filepath.Join(root, shown), shown: shown,
		siblings: siblingsIn(filepath.Join(root, filepath.Dir(shown))), mocked: networkIsMocked(), Uses: new(Uses),
		models: models{reported: map[modelName][]string{}}, nearest: nearest{indexes: map[api.Operation]*index{}},
	}
	f.DefaultModel = defaultmodel.NewChoice(test, f)
	return f
}

// Test returns the name of the folder's top-level test.
func (f *Folder) Test() string { return f.test }

func (f *Folder) name() string { return filepath.Base(f.dir) }

// folderName returns test itself if every file system and Go's module zips
// take it, and otherwise a safe form that no other name shares.
func folderName(test string) string {
	const maxBytes = 100
	safe := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || '0' <= r && r <= '9' || r == '-' {
			return r
		}
		return '_'
	}, test)
	// The names that Windows reserves, such as NUL and COM1, are all shorter than five.
	if safe == test && len(test) <= maxBytes && (len(test) > 4 || test == "Test") {
		return test
	}
	sum := sha256.Sum256([]byte(test))
	return fmt.Sprintf("%s-%x", strings.ToValidUTF8(safe[:min(len(safe), maxBytes)], ""), sum[:4])
}

func (f *Folder) read(name string) (*recording, error) { return read(filepath.Join(f.dir, name)) }

func read(path string) (*recording, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return decode(data)
}

// load returns the recording for id, nil if there is none, or an error that
// names a file which cannot be used.
func (f *Folder) load(id identity, wantVector bool) (*recording, error) {
	r, err := f.read(id.fileName())
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil, nil
	}
	if err == nil {
		err = r.check(id, wantVector)
	}
	if err == nil {
		return r, nil
	}
	path := filepath.Join(f.shown, id.fileName())
	if errors.Is(err, errNewer) {
		return nil, fmt.Errorf("recording %s was %w; upgrade ragtest", path, err)
	}
	return nil, fmt.Errorf("recording %s is damaged (%w)", path, err)
}

// save writes the reply of entry. A failure stops the run, which would
// otherwise pass on replies that the next one cannot replay.
func (f *Folder) save(entry *inflight) error {
	r := *entry.recording
	r.Version, r.Test, r.Request = version, f.test, safetext.MaskJSON(entry.secrets.Bytes(r.Request))
	data, err := r.encode()
	if err == nil {
		err = atomicfile.Write(filepath.Join(f.dir, r.fileName()), data)
	}
	if err != nil {
		return api.Errorf(modelcall.ErrFatal, "cannot save a recording in %s: %w", f.shown, err)
	}
	f.nearest.added(&r)
	f.deployments.add(r.Deployment)
	f.siblings.saved(f.name(), entry)
	return nil
}

// names lists the recordings whose names begin with prefix, in order.
func (f *Folder) names(prefix string) []string { return recordingsIn(f.dir, prefix) }

func recordingsIn(dir, prefix string) []string {
	entries, _ := os.ReadDir(dir) // a folder that cannot be read holds nothing of use
	var names []string
	for _, entry := range entries {
		if name := entry.Name(); strings.HasPrefix(name, prefix) && isRecording(name) {
			names = append(names, name)
		}
	}
	return names
}

// Path returns where a file of the folder is, and how messages name it.
func (f *Folder) Path(name string) (path, shown string) {
	return filepath.Join(f.dir, name), filepath.Join(f.shown, name)
}

// String returns the folder's path below its package.
func (f *Folder) String() string { return f.shown }

// shortValue is the most bytes of an object or list that stay on one line.
const shortValue = 80

// layout appends a compact JSON value, indented for review. Unlike
// json.Indent it keeps a list of numbers on one line.
func layout(out []byte, value gjson.Result, depth int) []byte {
	if len(value.Raw) <= shortValue || value.Type != gjson.JSON || value.IsArray() && value.Get("0").Type == gjson.Number {
		return append(out, value.Raw...)
	}
	newline, separator := "\n"+strings.Repeat("  ", depth), ""
	out = append(out, value.Raw[0])
	for name, inner := range value.ForEach {
		out = append(out, separator+newline+"  "...)
		if value.IsObject() {
			out = append(out, name.Raw+": "...)
		}
		out, separator = layout(out, inner, depth+1), ","
	}
	return append(append(out, newline...), value.Raw[len(value.Raw)-1])
}
