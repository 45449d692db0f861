package pdf

import (
	"context"
	"io"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"sync"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"github.com/ragtest/ragtest/internal/base/settings"
)

const (
	maxMemory    = 512 << 20
	wasmPageSize = 64 << 10
)

// engine is PDFium, compiled on first use. Each file gets an instance with its own memory.
var engine = sync.OnceValues(func() (pdfium.Pool, error) { return withCache(cacheDir(), newPool) })

// cacheDir is never a folder that RAGTEST_CACHE names: that may be shared or
// committed, and this one holds machine code. "" means no cache.
func cacheDir() string {
	dir, err := os.UserCacheDir()
	version := wazeroVersion()
	if _, on := settings.Cache(); !on || err != nil || version == "" {
		return ""
	}
	return filepath.Join(dir, "ragtest", "pdfium", version)
}

// wazeroVersion reads the version off the path of wazero's source, if that has
// one. A test binary does not list its modules, so wazero takes itself for "dev"
// there, and would run what any other version compiled.
func wazeroVersion() string {
	f := runtime.FuncForPC(reflect.ValueOf(wazero.NewRuntimeWithConfig).Pointer())
	source, _ := f.FileLine(f.Entry())
	_, version, _ := strings.Cut(path.Base(path.Dir(source)), "@")
	return version
}

// withCache starts a pool with the cache in dir, or without if that fails.
func withCache(dir string, start func(wazero.CompilationCache) (pdfium.Pool, error)) (pdfium.Pool, error) {
	if dir == "" {
		return start(nil)
	}
	if cache, err := wazero.NewCompilationCacheWithDir(dir); err == nil {
		if pool, err := start(cache); err == nil {
			return pool, nil
		}
		_ = os.RemoveAll(dir) // if it is damaged, the next run fills it again
	}
	return start(nil)
}

func newPool(cache wazero.CompilationCache) (pdfium.Pool, error) {
	config := wazero.NewRuntimeConfig().
		WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
		WithMemoryLimitPages(maxMemory / wasmPageSize).
		WithCompilationCache(cache).
		WithCloseOnContextDone(true) // or a file past its time could not be stopped
	return webassembly.Init(webassembly.Config{
		Context:       experimental.WithCompilationWorkers(context.Background(), runtime.GOMAXPROCS(0)),
		RuntimeConfig: config,
		FSConfig:      wazero.NewFSConfig(), // the default mounts the whole disk
		MaxTotal:      -1,                   // so that no load waits for a slow one
		Stdout:        io.Discard,
		Stderr:        io.Discard,
	})
}
