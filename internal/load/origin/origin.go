// Package origin remembers where each golden pair was read, so that a report
// can point at it. The place is kept here and not in the pair, so that equal
// pairs from different files stay equal. What tells them apart is the memory
// that holds the question: each file has its own, and copies of a pair share it.
package origin

import (
	"hash/maphash"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
)

// Notes is what a gate may have to say of a pair's file.
type Notes struct {
	Unread         string // a warning that it has an expectation which was left out
	EarlierReading string // how the first release read its expected answers, if that differs
}

type place struct {
	path     string
	line     int
	notes    Notes
	question string // kept alive, so that no other text gets its address
}

var (
	mu     sync.RWMutex
	places = map[uint64][]place{} // one for each file that has the pair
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

// Record notes the line on which a pair starts. It returns this file's copy of
// the question, which the pair must hold.
func (f File) Record(id, question string, line int, notes Notes) string {
	mu.Lock()
	defer mu.Unlock()
	k := key(id, question)
	known := places[k]
	if i := slices.IndexFunc(known, func(p place) bool { return p.path == f.path && p.question == question }); i >= 0 {
		known[i].line, known[i].notes = line, notes
		return known[i].question
	}
	question = strings.Clone(question)
	places[k] = append(known, place{f.path, line, notes, question})
	return question
}

// Lookup returns where a pair was read. In a workbook, line is the row. A pair
// whose question was built anew is found only if a single file has it.
func Lookup(id, question string) (absPath string, line int, ok bool) {
	p, ok := find(id, question)
	return p.path, p.line, ok
}

// NotesOf returns those of the pair's file, if it is known.
func NotesOf(id, question string) Notes {
	p, _ := find(id, question)
	return p.notes
}

func find(id, question string) (place, bool) {
	mu.RLock()
	defer mu.RUnlock()
	known := places[key(id, question)]
	for _, p := range known {
		if len(known) == 1 || address(p.question) == address(question) {
			return p, true
		}
	}
	return place{}, false
}

func address(s string) uintptr { return reflect.ValueOf(s).Pointer() }
