// Package origin remembers where each golden pair was last read, so that a
// report can point at it. The place is kept here and not in the pair, so that
// equal pairs from different files stay equal.
package origin

import (
	"hash/maphash"
	"path/filepath"
	"sync"
)

type place struct {
	path string
	line int
}

// Keys are hashes, so that the table keeps no question's text alive.
var (
	mu     sync.RWMutex
	places = map[uint64]place{}
	seed   = maphash.MakeSeed()
)

func key(id, question string) uint64 { return maphash.Comparable(seed, [2]string{id, question}) }

// File records the places of the pairs in one file.
type File struct{ path string }

// In returns the File at path, which it resolves now: tests change directory.
func In(path string) File {
	if abs, err := filepath.Abs(path); err == nil {
		path = abs
	}
	return File{path}
}

// Record notes the line on which a pair starts.
func (f File) Record(id, question string, line int) {
	mu.Lock()
	defer mu.Unlock()
	places[key(id, question)] = place{f.path, line}
}

// Lookup returns where a pair was last read. In a workbook, line is the row.
func Lookup(id, question string) (absPath string, line int, ok bool) {
	mu.RLock()
	defer mu.RUnlock()
	p, ok := places[key(id, question)]
	return p.path, p.line, ok
}
