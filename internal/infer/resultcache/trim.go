package resultcache

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"
)

const (
	extension     = ".results"
	maxFileSize   = 512 << 20
	maxFolderSize = 2 << 30
	maxIdle       = 30 * 24 * time.Hour
)

// ownName matches every version's files, and nothing else that the user's folder may hold.
var ownName = regexp.MustCompile(`^v\d+-[0-9a-f]{32}\` + extension + `$`)

// trim marks one file as in use. It removes the others that have lain idle, or
// that do not fit beside those used since.
func trim(dir, inUse string, room int64) {
	entries, _ := os.ReadDir(dir)
	var others []fs.FileInfo
	var total int64
	for _, entry := range entries {
		if !ownName.MatchString(entry.Name()) {
			continue
		}
		info, err := entry.Info()
		if err != nil {
			continue
		}
		if entry.Name() != filepath.Base(inUse) {
			others = append(others, info)
			continue
		}
		total = info.Size()
		// Not every time: go test does not cache a run that read a file of the module so new.
		if time.Since(info.ModTime()) > time.Hour {
			_ = os.Chtimes(inUse, time.Time{}, time.Now())
		}
	}
	slices.SortFunc(others, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, info := range others {
		if total += info.Size(); total > room || time.Since(info.ModTime()) > maxIdle {
			_ = os.Remove(filepath.Join(dir, info.Name()))
		}
	}
}
