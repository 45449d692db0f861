package gotest

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
	"unicode"

	"github.com/ragtest/ragtest/internal/base/settings"
)

// Names returns a distinct subtest name for each of ids, such that package
// testing uses it unchanged and -run can select it alone. A slash would add a
// level, and testing numbers duplicates in the order they happen to start.
func Names(ids []string) []string {
	names := make([]string, len(ids))
	taken := make(map[string]bool, len(ids))
	for i, id := range ids {
		if id != "" && plain(id) == id && !taken[id] {
			names[i], taken[id] = id, true
		}
	}
	for i, id := range ids {
		if names[i] != "" {
			continue
		}
		name := plain(id)
		for n := 2; name == "" || taken[name]; n++ {
			name = fmt.Sprintf("%s_%d", plain(id), n)
		}
		names[i], taken[name] = name, true
	}
	return names
}

func plain(id string) string {
	// CI runners obey "##[" anywhere in a line, go test's own lines included.
	return strings.Map(func(r rune) rune {
		if r == '/' || unicode.IsSpace(r) || !strconv.IsPrint(r) {
			return '_'
		}
		return r
	}, strings.ReplaceAll(id, "##", "__"))
}

// Narrowed reports whether -run names t's own level with an anchored pattern,
// as a command from [Rerun] does.
func Narrowed(t testing.TB) bool {
	name := t.Name()
	return strings.HasSuffix(settings.Flag("test.run"), "/"+pattern(name[strings.LastIndex(name, "/")+1:]))
}
