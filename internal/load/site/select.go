package site

import (
	"path"
	"slices"
	"strings"

	"github.com/ragtest/ragtest/internal/base/lazyregexp"
)

// File is a file below a site's folder.
type File struct {
	ID       string
	IsWanted bool   // whatever its kind: it has a reader, or the user asked for its extension
	Named    string // the file or a folder above it, if the user asked for that by its path
}

// Select returns the IDs of the files below root that may be pages or documents.
// Where both a source and its build are among them, the source is read: the
// build may be stale, and other checkouts may lack it.
func (s *Site) Select(root string, files []File) (ids []string) {
	t := tree{root: root, projects: map[string]*project{}, built: map[string]bool{}, hasSource: map[string]bool{}}
	for _, f := range files {
		for _, dir := range foldersAbove(f.ID) {
			if p := t.project(dir); p != nil && KindOf(f.ID).isSource() {
				file := below(dir, f.ID)
				t.hasSource[dir] = t.hasSource[dir] || firstHolding(p.output, file) == "" && p.misplaced(file) == ""
			}
		}
	}
	var kept []File
	for _, f := range files {
		if why := t.reason(f); why != "" {
			s.LeaveOut(f.ID, why)
		} else {
			kept = append(kept, f)
		}
	}
	isCopy := t.builtCopies(kept)
	for _, f := range kept {
		if isCopy(f) {
			s.LeaveOut(f.ID, BuiltCopy)
		} else {
			ids = append(ids, f.ID)
		}
	}
	return ids
}

// A tree holds what is known of each folder, by its ID.
type tree struct {
	root      string
	projects  map[string]*project // nil for a folder that is none
	built     map[string]bool
	hasSource map[string]bool // a project has source pages among the files
}

func (t tree) project(dir string) *project {
	if _, known := t.projects[dir]; !known {
		f := openFolder(t.root, dir)
		t.projects[dir], t.built[dir] = nil, f.isBuilt()
		if p, ok := f.project(); ok {
			t.projects[dir] = &p
		}
	}
	return t.projects[dir]
}

var (
	outputNames = []string{"site", "_site", "public", "build", "_build", "html", "dist"}
	// Sphinx's and Jekyll's. Names such as "themes" count only beside a generator's settings.
	machineryNames = []string{"_sources", "_modules", "_static", "_templates", "_layouts"}

	generatedPage = lazyregexp.New(`(?:^|/)(?:genindex(?:-[^/]+)?|\w+-modindex|page/\d+)(?:/index)?\.html$`)
	errorPage     = lazyregexp.New(`^(?:(.*)/)?404(?:/index)?\.(?:html|mdx?)$`)
)

// reason says why a file is left out, or is "".
func (t tree) reason(f File) Reason {
	kind := KindOf(f.ID)
	switch {
	case f.Named == f.ID:
		return ""
	case kind.IsAsset() && !f.IsWanted:
		return Asset
	case kind == Other && !f.IsWanted:
		return Machinery
	}
	isDocument := f.IsWanted && kind < Text || kind == Office
	for _, dir := range foldersAbove(f.ID) {
		if slices.Contains(machineryNames, path.Base(dir)) && !isDocument && !within(f.Named, dir) {
			return Machinery
		}
		p, file := t.projects[dir], below(dir, f.ID)
		if p == nil {
			continue
		}
		output, part := firstHolding(p.output, file), p.misplaced(file)
		switch {
		case output != "" && t.hasSource[dir] && !within(f.Named, path.Join(dir, output)):
			return BuiltCopy
		case output != "", part == "", within(f.Named, path.Join(dir, part)):
		case !isDocument || slices.Contains(p.machinery, part): // a PDF beside the pages is still wanted
			return Machinery
		}
	}
	m := errorPage().FindStringSubmatch(f.ID)
	switch {
	case generatedPage().MatchString(f.ID), m != nil && t.hasErrorPage(path.Clean(m[1])):
		return Generated
	case kind == Office && !f.IsWanted:
		return Unreadable
	}
	return ""
}

// hasErrorPage reports whether a page called 404 in dir is the site's own, and no article on that status.
func (t tree) hasErrorPage(dir string) bool {
	f := openFolder(t.root, dir)
	isTop := slices.Contains([]string{".", "docs", "content", "static"}, path.Base(dir)) || isOutputName(dir) || f.has("sitemap.xml", "searchindex.js")
	return isTop && !f.has("400.md", "401.md", "403.md")
}

func isOutputName(dir string) bool { return slices.Contains(outputNames, path.Base(dir)) }

// builtCopies finds the builds that no settings point to: a page beside its
// source, and a built folder of whose pages over a third have a source outside it.
// Where only its name says that a folder is built, it takes two such pages, and its other files stay.
func (t tree) builtCopies(files []File) func(File) bool {
	routes := map[string]bool{}
	sources := map[string]string{} // an ID by each ending of its route
	for _, f := range files {
		if KindOf(f.ID).isSource() {
			route := routeOf(f.ID)
			routes[route] = true
			for more := true; more; _, route, more = strings.Cut(route, "/") {
				if sources[route] == "" || t.builtFolder(f.ID) == "" {
					sources[route] = f.ID
				}
			}
		}
	}
	votes, copies, isCopy := map[string]int{}, map[string]int{}, map[string]bool{}
	for _, f := range files {
		dir := t.builtFolder(f.ID)
		if dir == "" || KindOf(f.ID) != HTML || mayBeListing(f.ID) {
			continue
		}
		switch route := routeOf(below(dir, f.ID)); {
		case route == "" || route == "search":
			isCopy[f.ID] = true
		case sources[route] != "" && !within(sources[route], dir):
			isCopy[f.ID] = true
			copies[dir]++
			votes[dir] += 2 // since a build also has pages for its sections
		default:
			votes[dir]--
		}
	}
	return func(f File) bool {
		dir := t.builtFolder(f.ID)
		inBuild := votes[dir] > 0 && (t.built[dir] || copies[dir] > 1 && isCopy[f.ID])
		return inBuild && !within(f.Named, dir) || KindOf(f.ID) == HTML && routes[routeOf(f.ID)] && f.Named != f.ID
	}
}

// builtFolder returns the innermost built folder above a file, but not the root, or "".
func (t tree) builtFolder(id string) string {
	for dir := path.Dir(id); dir != "."; dir = path.Dir(dir) {
		if t.built[dir] || isOutputName(dir) {
			return dir
		}
	}
	return ""
}

// routeOf returns the path under which a page is served.
func routeOf(id string) string {
	route := strings.ToLower(strings.TrimSuffix(id, path.Ext(id)))
	if dir, name := path.Split(route); name == "index" || name == "_index" {
		return strings.TrimSuffix(dir, "/")
	}
	return route
}

// foldersAbove returns the folders that hold a file, from the root down.
func foldersAbove(id string) []string {
	folders := []string{"."}
	for i := range len(id) {
		if id[i] == '/' {
			folders = append(folders, id[:i])
		}
	}
	return folders
}

func below(dir, id string) string { return strings.TrimPrefix(id, dir+"/") }
