package gotest

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/ragtest/ragtest/internal/base/lazyregexp"
)

var (
	snapshotImport = lazyregexp.New(`(\w*|\.)[ \t]*"[^"\n]*/ragtest/golden/snapshot"`)
	declaration    = lazyregexp.New(`(?m)^(?:func(?:\s*\([^)]*\))?|var)\s+([\pL\pN_]+)`)
	identifier     = lazyregexp.New(`[\pL\pN_]+`)
)

// snapshotTests returns the package's top-level tests that take a snapshot, themselves or
// through its other test code. It reads the source, since some have not run yet.
var snapshotTests = sync.OnceValue(func() []string {
	var takers []string
	usedBy := map[string][]string{}
	for _, source := range testSources(StartDir) {
		call := snapshotCall(source)
		starts := declaration().FindAllStringSubmatchIndex(source, -1)
		for i, at := range starts {
			name, body := source[at[2]:at[3]], source[at[1]:]
			if i+1 < len(starts) {
				body = source[at[1]:starts[i+1][0]]
			}
			body, _, _ = strings.Cut(body, "\n}\n") // what follows is the next one's comment
			if call != nil && call.MatchString(body) {
				takers = append(takers, name)
			}
			for _, used := range identifier().FindAllString(body, -1) {
				usedBy[used] = append(usedBy[used], name)
			}
		}
	}
	found := map[string]bool{}
	for ; len(takers) > 0; takers = takers[1:] {
		if name := takers[0]; !found[name] {
			found[name], takers = true, append(takers, usedBy[name]...)
		}
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(found)), func(name string) bool { return testsIn(StartDir)[name] == nil })
})

// snapshotCall matches a call of snapshot.Chunks as a file would write it. It is nil if the file has none.
func snapshotCall(source string) *regexp.Regexp {
	switch match := snapshotImport().FindStringSubmatch(source); {
	case match == nil:
		return nil
	case match[1] == ".":
		return regexp.MustCompile(`(?:^|[^.\w])Chunks\(`)
	case match[1] == "" || match[1] == "import":
		return regexp.MustCompile(`\bsnapshot\.Chunks\b`)
	default:
		return regexp.MustCompile(`\b` + match[1] + `\.Chunks\b`)
	}
}
