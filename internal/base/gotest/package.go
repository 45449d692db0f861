package gotest

import (
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
)

// StartDir is the package's folder, read before any test can leave it.
var StartDir, _ = os.Getwd()

// ModuleRoot is the folder of the nearest go.mod, or else the package's own.
func ModuleRoot() string {
	for dir := StartDir; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
	}
	return StartDir
}

// Package is the import path of the package whose tests are running.
func Package() string {
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasSuffix(info.Path, ".test") {
		return strings.TrimSuffix(info.Path, ".test")
	}
	return filepath.Base(StartDir)
}
