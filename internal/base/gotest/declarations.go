package gotest

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/ragtest/ragtest/internal/base/lazyregexp"
)

// Declarations returns the files that declare a top-level test of this name
// and may run it in dir. Package p and package p_test can each have one, as can
// files under different build tags. Call it on the test's goroutine.
func Declarations(test, dir string) []string {
	dirs := append(callerDirs(), StartDir)
	if below, err := filepath.Rel(ModuleRoot(), dir); dir != StartDir && err == nil && filepath.IsLocal(below) {
		dirs = append(dirs, moduleDirs()...) // a test of any other package may move there too
	}
	files := map[string]bool{}
	for _, dir := range dirs {
		for _, file := range testsIn(dir)[test] {
			files[file] = true
		}
	}
	return slices.Sorted(maps.Keys(files))
}

// callerDirs finds the source of a binary that is run somewhere else.
func callerDirs() (dirs []string) {
	for _, frame := range stack() {
		if strings.HasSuffix(frame.File, "_test.go") {
			dirs = append(dirs, filepath.Dir(frame.File))
		}
	}
	return dirs
}

var moduleDirs = sync.OnceValue(func() (dirs []string) {
	root := ModuleRoot()
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, _ error) error {
		switch {
		case entry == nil:
		case entry.IsDir() && path != root && (ignored(entry.Name()) || entry.Name() == "testdata" || entry.Name() == "vendor"):
			return filepath.SkipDir
		case strings.HasSuffix(path, "_test.go"):
			dirs = append(dirs, filepath.Dir(path))
		}
		return nil
	})
	return slices.Compact(dirs)
})

// ignored reports whether the go command passes over a file or folder.
func ignored(name string) bool { return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_") }

var (
	// A match in a comment or a string errs toward keeping recordings.
	testFunc = lazyregexp.New(`(?m)^func\s+((?:Test|Fuzz)[\pL\pN_]*)\s*\(`)
	scanned  sync.Map // a folder to the result of testsIn
)

// testsIn returns the files of a folder that declare each test.
func testsIn(dir string) map[string][]string {
	if tests, ok := scanned.Load(dir); ok {
		return tests.(map[string][]string)
	}
	tests := map[string][]string{}
	for file, source := range testSources(dir) {
		for _, match := range testFunc().FindAllStringSubmatch(source, -1) {
			name := strings.Clone(match[1]) // or it would keep the source alive
			tests[name] = append(tests[name], file)
		}
	}
	scanned.Store(dir, tests)
	return tests
}

// testSources returns the text of a folder's test files, by path.
func testSources(dir string) map[string]string {
	sources := map[string]string{}
	resolved, _ := filepath.EvalSymlinks(dir) // or one file could count twice
	entries, _ := os.ReadDir(resolved)
	for _, entry := range entries {
		if name := entry.Name(); strings.HasSuffix(name, "_test.go") && !ignored(name) {
			file := filepath.Join(resolved, name)
			source, _ := os.ReadFile(file)
			sources[file] = string(source)
		}
	}
	return sources
}
