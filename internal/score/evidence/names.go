package evidence

import (
	"iter"
	"path"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// sameDoc reports whether two IDs can name one file, one of them with more of its path or its extension.
func sameDoc(a, b string) bool {
	a, b = rooted(a), rooted(b)
	ends := func(a, b string) bool { return strings.HasSuffix(a, b) || strings.HasSuffix(b, a) }
	return ends(a, b) || ends(strings.TrimSuffix(a, path.Ext(a)), b) || ends(a, strings.TrimSuffix(b, path.Ext(b)))
}

func rooted(id string) string { return "/" + strings.ReplaceAll(id, `\`, "/") }

// nameIndex finds IDs that are spelled with more or less of their path or extension.
type nameIndex struct {
	byEnding map[string][]string
	found    sync.Map // by name, since thousands of IDs may end in "index.md"
}

func newNameIndex(ids []string) *nameIndex {
	x := &nameIndex{byEnding: make(map[string][]string, len(ids))}
	for _, id := range slices.Sorted(slices.Values(ids)) {
		for ending := range endings(id) {
			x.byEnding[ending] = append(x.byEnding[ending], id)
		}
	}
	return x
}

// find returns, in order, the IDs that name can stand for, of those that share
// its longest ending. The caller must not change them.
func (x *nameIndex) find(name string) []string {
	if ids, ok := x.found.Load(name); ok {
		return ids.([]string)
	}
	var ids []string
	for ending := range endings(name) {
		if sharing := x.byEnding[ending]; len(sharing) > 0 {
			for _, id := range sharing {
				if sameDoc(name, id) {
					ids = append(ids, id)
				}
			}
			break
		}
	}
	x.found.Store(name, ids)
	return ids
}

// endings yields "/a/b.md", "/a/b", "/b.md" and "/b" for "a/b.md". Digits alone
// are no extension, since section "3.1" is not section "3".
func endings(id string) iter.Seq[string] {
	return func(yield func(string) bool) {
		id := rooted(id)
		ext := path.Ext(id)
		hasExt := strings.ContainsFunc(ext, unicode.IsLetter)
		for i := range len(id) - 1 {
			if id[i] == '/' && (!yield(id[i:]) || hasExt && !yield(id[i:len(id)-len(ext)])) {
				return
			}
		}
	}
}
