package corpus

import (
	"fmt"
	"path"
	"slices"
	"strings"
)

// A filter applies Include and Exclude to slash paths.
type filter struct {
	include, exclude []pattern
}

// A pattern matches a file or a folder, and so all that is in it.
type pattern struct {
	text  string
	parts []string // one for each name in a path; anyFolders stands for any number
	used  bool
}

const anyFolders = "**"

func newFilter(o Options) (f *filter, err error) {
	f = &filter{}
	if f.include, err = parsePatterns("Include", o.Include, anyFolders); err != nil {
		return nil, err
	}
	// Exclude alone was released with ** as path.Match reads it, and snapshots hang on what it leaves.
	twoStars := "*"
	if o.Site || len(o.Include) > 0 {
		twoStars = anyFolders
	}
	f.exclude, err = parsePatterns("Exclude", o.Exclude, twoStars)
	return f, err
}

// parsePatterns reads each ** between slashes as twoStars.
func parsePatterns(field string, texts []string, twoStars string) (patterns []pattern, err error) {
	for _, text := range texts {
		if _, err := path.Match(text, ""); err != nil {
			return nil, fmt.Errorf("golden.Corpus.%s has %q: %w", field, text, err)
		}
		trimmed := strings.TrimSuffix(text, "/")
		parts := splitPattern(strings.TrimPrefix(trimmed, "./"))
		for i, part := range parts {
			if part == anyFolders {
				parts[i] = twoStars
			}
		}
		if !strings.Contains(trimmed, "/") {
			parts = []string{anyFolders, trimmed}
		}
		if last := len(parts) - 1; parts[last] == anyFolders {
			parts[last] = "*" // what is in the folder, and no file of its name
		}
		patterns = append(patterns, pattern{text: text, parts: parts})
	}
	return patterns, nil
}

// splitPattern splits at each slash that is not inside brackets, as that of [^/] is.
func splitPattern(text string) (parts []string) {
	open := false
	for part := range strings.SplitSeq(text, "/") {
		if open {
			parts[len(parts)-1] += "/" + part
		} else {
			parts = append(parts, part)
		}
		_, err := path.Match(parts[len(parts)-1], "")
		open = err != nil
	}
	return parts
}

// match reports whether p matches id or a folder above it, and otherwise whether it may match below id.
func (p pattern) match(id string) (matches, mayMatchBelow bool) {
	// reached[i] says that the names so far can use up the first i parts.
	reached := make([]bool, len(p.parts)+1)
	reached[0] = true
	for name := range strings.SplitSeq(id, "/") {
		for i, part := range p.parts {
			reached[i+1] = reached[i+1] || reached[i] && part == anyFolders
		}
		for i, part := range slices.Backward(p.parts) {
			if reached[i] && part != anyFolders {
				matched, _ := path.Match(part, name) // parsePatterns checked it
				reached[i], reached[i+1] = false, reached[i+1] || matched
			}
		}
		if reached[len(p.parts)] {
			return true, true
		}
	}
	return false, slices.Contains(reached, true)
}

func (f *filter) excludes(id string) bool {
	return slices.ContainsFunc(f.exclude, func(p pattern) bool { matches, _ := p.match(id); return matches })
}

// takes reports whether a file is wanted, and notes which of Include ask for it.
func (f *filter) takes(id string) bool {
	if f.excludes(id) {
		return false
	}
	taken := len(f.include) == 0
	for i, p := range f.include {
		if matches, _ := p.match(id); matches {
			taken, f.include[i].used = true, true
		}
	}
	return taken
}

// mayTakeBelow reports whether id, or a file below it, can be wanted.
func (f *filter) mayTakeBelow(id string) bool {
	return !f.excludes(id) && (len(f.include) == 0 || slices.ContainsFunc(f.include, func(p pattern) bool { _, may := p.match(id); return may }))
}

// fixedPath returns the path that p spells out before its first wildcard.
func (p pattern) fixedPath() string {
	parts := strings.Split(path.Clean(p.text), "/")
	if wild := slices.IndexFunc(parts, func(part string) bool { return strings.ContainsAny(part, `*?[\`) }); wild >= 0 {
		parts = parts[:wild]
	}
	return strings.Join(parts, "/")
}

// named returns the longest path that Include spells out and that is id or a folder above it.
func (f *filter) named(id string) (longest string) {
	for _, p := range f.include {
		if fixed := p.fixedPath(); len(fixed) > len(longest) && strings.HasPrefix(id+"/", fixed+"/") {
			longest = fixed
		}
	}
	return longest
}

// namesBelow reports whether Include spells out a folder or a path in it.
func (f *filter) namesBelow(dir string) bool {
	return slices.ContainsFunc(f.include, func(p pattern) bool { return strings.HasPrefix(p.fixedPath()+"/", dir+"/") })
}

// asksFor reports whether Include names the extension of a file.
func (f *filter) asksFor(id string) bool {
	return slices.ContainsFunc(f.include, func(p pattern) bool { return path.Ext(id) != "" && strings.HasSuffix(p.text, "*"+path.Ext(id)) })
}
