// Package doccheck has only tests, which keep the manual true to the code.
package doccheck

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const root = "../../.."

// files returns the content of each file with the extension, by path.
func files(t *testing.T, ext string) map[string]string {
	t.Helper()
	return filesIn(t, root, ext)
}

func filesIn(t *testing.T, dir, ext string) map[string]string {
	t.Helper()
	found := map[string]string{}
	require.NoError(t, filepath.WalkDir(dir, func(path string, d fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case d.IsDir() && path != dir && (d.Name() == "testdata" || d.Name()[0] == '.'):
			return filepath.SkipDir
		case filepath.Ext(path) != ext:
			return nil
		}
		data, err := os.ReadFile(path)
		found[path] = string(data)
		return err
	}))
	require.NotEmpty(t, found)
	return found
}

var fences = regexp.MustCompile("(?ms)^ *```(\\w*)\r?\n(.*?)^ *```")

// A block that stands in a Go file is compiled along with that file.
func TestGoBlocksAreCompiled(t *testing.T) {
	squeeze := func(s string) string { return strings.Join(strings.Fields(s), " ") }
	var sources []string
	for _, source := range files(t, ".go") {
		sources = append(sources, squeeze(source))
	}
	blocks := 0
	for path, page := range files(t, ".md") {
		for _, block := range fences.FindAllStringSubmatch(page, -1) {
			if block[1] == "go" {
				blocks++
				code := squeeze(block[2])
				assert.True(t, slices.ContainsFunc(sources, func(s string) bool { return strings.Contains(s, code) }),
					"%s has code that is in no Go file:\n%s", path, block[2])
			}
		}
	}
	assert.NotZero(t, blocks)
}

func TestLinksLeadSomewhere(t *testing.T) {
	links := regexp.MustCompile(`\]\(([^):\s]+)\)`)
	pages := files(t, ".md")
	for path, page := range pages {
		for _, link := range links.FindAllStringSubmatch(fences.ReplaceAllString(page, ""), -1) {
			file, anchor, _ := strings.Cut(link[1], "#")
			target := path
			if file != "" {
				target = filepath.Join(filepath.Dir(path), file)
			}
			_, err := os.Stat(target)
			if assert.NoError(t, err, path) && anchor != "" {
				assert.Contains(t, anchors(pages[target]), anchor, "%s links to %s", path, link[1])
			}
		}
	}
}

func TestTheFrontPageListsEveryPage(t *testing.T) {
	docs := filepath.Join(root, "docs")
	pages := filesIn(t, docs, ".md")
	front := filepath.Join(docs, "README.md")
	for path := range pages {
		name, err := filepath.Rel(docs, path)
		require.NoError(t, err)
		assert.True(t, path == front || strings.Contains(pages[front], "]("+filepath.ToSlash(name)+")"), "%s does not link to %s", front, name)
	}
}

func anchors(page string) []string {
	punctuation := regexp.MustCompile(`[^\w -]`)
	var found []string
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(page, -1) {
		found = append(found, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-"))
	}
	return found
}
