package corpus

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ragtest/ragtest/internal/load/site"
	"github.com/ragtest/ragtest/internal/load/textfile"
)

func (l *loader) readFolder(root fs.FileInfo) error {
	ids := l.list(".", []fs.FileInfo{root}, nil)
	slices.Sort(ids)
	if l.site != nil && !l.pastLimit() {
		files := make([]site.File, len(ids))
		for i, id := range ids {
			files[i] = site.File{ID: id, IsWanted: l.readerFor(id) != nil || l.filter.asksFor(id), Named: l.filter.named(id)}
		}
		ids = l.site.Select(l.root, files)
	}
	for _, id := range ids {
		if l.pastLimit() {
			break
		}
		if err := l.readFile(id); err != nil {
			l.fail(id, err)
		}
	}
	if l.pastLimit() {
		return fmt.Errorf("%s: holds more than the limit of %d GiB of text or %d files", l.root, maxText>>30, maxEntries)
	}
	return l.failuresError()
}

func (l *loader) pastLimit() bool { return l.size > maxText || l.entries > maxEntries }

func (l *loader) path(id string) string { return filepath.Join(l.root, filepath.FromSlash(id)) }

// list appends the IDs of the files below a folder. It follows links, which
// filepath.WalkDir would pass over unannounced.
func (l *loader) list(dir string, parents []fs.FileInfo, ids []string) []string {
	entries, err := os.ReadDir(l.path(dir))
	if err != nil {
		l.fail(dir, textfile.Cause(err))
	}
	for _, entry := range entries {
		id := path.Join(dir, entry.Name())
		if l.entries++; l.pastLimit() {
			break
		}
		if hidden(entry.Name()) || !l.filter.mayTakeBelow(id) {
			continue
		}
		switch info, err := os.Stat(l.path(id)); {
		case err != nil && l.filter.takes(id) && (l.site == nil || !site.KindOf(id).IsAsset()):
			l.fail(id, textfile.Cause(err))
		case err != nil || !info.IsDir():
			if l.filter.takes(id) {
				ids = append(ids, id)
			}
		case l.site != nil && site.IsDependencies(entry.Name()) && !l.filter.namesBelow(id):
			l.site.LeaveOut(id+"/", site.Machinery)
		case slices.ContainsFunc(parents, func(p fs.FileInfo) bool { return os.SameFile(p, info) }):
			l.fail(id, errors.New("links to a folder that contains it"))
		default:
			ids = l.list(id, append(parents, info), ids)
		}
	}
	return ids
}

// hidden also covers what Windows, macOS and Office leave in a folder unseen.
func hidden(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$") || name == "__MACOSX" ||
		strings.EqualFold(name, "Thumbs.db") || strings.EqualFold(name, "desktop.ini")
}
