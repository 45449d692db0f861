package pdf

import (
	"io"
	"os"
	"path/filepath"
	"sync"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"github.com/ragtest/ragtest/internal/base/settings"
)

const (
	maxMemory    = 1 << 30
	wasmPageSize = 64 << 10
)

// engine is PDFium, compiled on first use. Each file gets an instance with its own memory.
var engine = sync.OnceValues(func() (pdfium.Pool, error) { return start(cacheDir()) })

// cacheDir is never a folder that RAGTEST_CACHE names: that may be shared or
// committed, and this one holds machine code. "" means no cache.
func cacheDir() string {
	dir, err := os.UserCacheDir()
	if _, on := settings.Cache(); !on || err != nil {
		return ""
	}
	return filepath.Join(dir, "ragtest", "pdfium")
}

func start(cacheDir string) (pdfium.Pool, error) {
	config := wazero.NewRuntimeConfig().
		WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
		WithMemoryLimitPages(maxMemory / wasmPageSize).
		WithCloseOnContextDone(true) // or a file past its time could not be stopped
	if cacheDir == "" {
		return newPool(config)
	}
	if cache, err := wazero.NewCompilationCacheWithDir(cacheDir); err == nil {
		if pool, err := newPool(config.WithCompilationCache(cache)); err == nil {
			return pool, nil
		}
		_ = os.RemoveAll(cacheDir) // if it is damaged, the next run fills it again
	}
	return newPool(config)
}

func newPool(config wazero.RuntimeConfig) (pdfium.Pool, error) {
	return webassembly.Init(webassembly.Config{
		RuntimeConfig: config,
		FSConfig:      wazero.NewFSConfig(), // the default mounts the whole disk
		MaxTotal:      -1,                   // so that no load waits for a slow one
		Stdout:        io.Discard,
		Stderr:        io.Discard,
	})
}
