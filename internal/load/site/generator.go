package site

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ragtest/ragtest/internal/base/lazyregexp"
	"github.com/ragtest/ragtest/internal/load/textfile"
)

// A project is the layout of a folder that holds a generator's settings.
// Its paths are below that folder.
type project struct {
	output    []string // where the site is built
	machinery []string // folders that hold no pages
	pages     []string // folders that do, even inside those
	topIsPage bool     // a file in the folder itself may be a page
}

// misplaced returns the folder, or the file itself, that keeps a file from being a page, or "".
func (p project) misplaced(file string) string {
	top, _, nested := strings.Cut(file, "/")
	switch {
	case firstHolding(p.pages, file) != "":
		return ""
	case !nested && !p.topIsPage, slices.Contains(p.machinery, anyFolder):
		return top
	}
	return firstHolding(p.machinery, file)
}

const anyFolder = "*"

func firstHolding(folders []string, file string) string {
	if i := slices.IndexFunc(folders, func(folder string) bool { return within(file, folder) }); i >= 0 {
		return folders[i]
	}
	return ""
}

func within(file, folder string) bool {
	return folder == "." || strings.HasPrefix(file, folder) && (len(file) == len(folder) || file[len(folder)] == '/')
}

// A folder is one on disk. Its generator is told by all of its files, whichever of them are included.
type folder struct {
	path  string
	names map[string]bool
}

func openFolder(root, id string) folder {
	f := folder{filepath.Join(root, filepath.FromSlash(id)), map[string]bool{}}
	entries, _ := os.ReadDir(f.path) // whoever listed the files has reported the error
	for _, entry := range entries {
		f.names[entry.Name()] = true
	}
	return f
}

// first returns the first of the paths that is in the folder, or "".
func (f folder) first(paths ...string) string {
	for _, p := range paths {
		if top, _, _ := strings.Cut(p, "/"); f.names[top] {
			if _, err := os.Stat(filepath.Join(f.path, p)); err == nil {
				return p
			}
		}
	}
	return ""
}

func (f folder) has(paths ...string) bool { return f.first(paths...) != "" }

// An indented key, outside JSON, is a plugin's or a language's.
var folderSetting = lazyregexp.New(`(?m)^(?:\s*")?(docs_dir|site_dir|contentDir|publishDir)"?\s*[:=]\s*["']?([^"'#\n]+)`)

// setting returns the folder that a file of settings gives for key, or "". It
// does not parse the file, which may need the generator's own tags and variables.
func (f folder) setting(file, key string) string {
	text, _, _ := textfile.Read(filepath.Join(f.path, file)) // unreadable: the default holds
	for _, m := range folderSetting().FindAllStringSubmatch(text, -1) {
		if m[1] == key {
			return path.Clean(strings.TrimSpace(m[2]))
		}
	}
	return ""
}

// project recognises the generator whose settings are in the folder.
func (f folder) project() (p project, ok bool) {
	if settings := f.first("mkdocs.yml", "mkdocs.yaml"); settings != "" {
		p = project{output: []string{cmp.Or(f.setting(settings, "site_dir"), "site")}, topIsPage: true}
		if docs := cmp.Or(f.setting(settings, "docs_dir"), "docs"); f.has(docs) {
			p.pages, p.machinery = []string{docs}, []string{anyFolder}
		}
		return p, true
	}
	if f.has("docusaurus.config.js", "docusaurus.config.ts", "docusaurus.config.mjs", "docusaurus.config.cjs") {
		return project{output: []string{"build"}, machinery: []string{"src"}, pages: []string{"src/pages"}}, true
	}
	if f.has("conf.py") {
		return project{output: []string{"_build", "build/html"}, machinery: []string{"_themes", "_theme", "_ext"}, topIsPage: true}, true
	}
	if f.has("source/conf.py") {
		return project{output: []string{"build", "_build"}, topIsPage: true}, true
	}
	settings := f.first("hugo.toml", "hugo.yaml", "hugo.yml", "hugo.json", "config.toml", "config.yaml", "config.yml", "config.json")
	isNamed := strings.HasPrefix(settings, "hugo.") || f.has("config/_default")
	if !isNamed && (!f.has("content") || !f.looksLikeHugo(settings)) {
		return project{}, false
	}
	return project{
		output:    []string{cmp.Or(f.setting(settings, "publishDir"), "public")},
		machinery: []string{"layouts", "themes", "archetypes", "assets", "data", "i18n", "resources", "config", "_vendor"},
		topIsPage: !f.has(cmp.Or(f.setting(settings, "contentDir"), "content"), "public"),
	}, true
}

var hugoSetting = lazyregexp.New(`(?i)\b(?:baseURL|languageCode|contentDir|publishDir)"?\s*[:=]`)

// looksLikeHugo looks for more than names that any folder may have, such as config.json.
func (f folder) looksLikeHugo(settings string) bool {
	text, _, _ := textfile.Read(filepath.Join(f.path, settings)) // missing or unreadable: the folders decide
	return hugoSetting().MatchString(text) || f.has("archetypes/default.md", "layouts/_default", "layouts/partials", "layouts/shortcodes")
}

// isBuilt reports whether the folder is the top of a generator's output.
func (f folder) isBuilt() bool {
	return f.has("index.html", "404.html") && f.has("sitemap.xml", "searchindex.js", "objects.inv", "404.html")
}
