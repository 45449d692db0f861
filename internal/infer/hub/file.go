package hub

import (
	"bytes"
	"cmp"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"hash"
	"io"
	"os"
)

// file is one of a model's files. One in a folder has no hash, and neither has
// one that the cache holds without a link to its blob, unless it is pinned.
type file struct {
	name   string // with forward slashes
	size   int64
	sha256 string // of a pinned file
	etag   string // the SHA-256 of a large file, or git's ID of a small one
}

// blob is the file's name among the cache's blobs.
func (f file) blob() string { return cmp.Or(f.etag, f.sha256) }

// digest is the strongest hash that the file is known to have, or "".
func (f file) digest() string { return cmp.Or(f.sha256, f.etag) }

// matches reports whether the content at path has the file's hash.
func (f file) matches(path string) (bool, error) {
	gitHeader := fmt.Sprintf("blob %d\x00", f.size)
	switch len(f.digest()) {
	case 0:
		return true, nil
	case 2 * sha1.Size:
		return hasHash(path, sha1.New(), gitHeader, f.etag)
	}
	ok, err := hasHash(path, sha256.New(), "", f.digest())
	if ok || err != nil || f.sha256 != "" {
		return ok, err
	}
	return hasHash(path, sha256.New(), gitHeader, f.etag) // the repository may use SHA-256 for git's IDs
}

func hasHash(path string, h hash.Hash, header, want string) (bool, error) {
	in, err := os.Open(path)
	if err != nil {
		return false, cannotRead(err)
	}
	defer in.Close()
	h.Write([]byte(header))
	if _, err := io.Copy(h, in); err != nil {
		return false, cannotRead(err)
	}
	return hex.EncodeToString(h.Sum(nil)) == want, nil
}

// isLFSPointer reports whether a file is what git leaves in place of a large one
// where Git LFS is not set up.
func isLFSPointer(path string, size int64) bool {
	const maxPointerSize = 1024
	if size > maxPointerSize {
		return false
	}
	data, _ := os.ReadFile(path)
	return bytes.HasPrefix(data, []byte("version https://git-lfs."))
}

const (
	sampleCount = 64
	sampleSize  = 16 << 10
)

// stamp stands in for the hash of a file that has none, without reading much
// of it. A small file is hashed whole. A large one is known by its size, its
// time and samples from end to end, since images and archives may give every
// file the same time.
func stamp(path string) (string, error) {
	in, err := os.Open(path)
	if err != nil {
		return "", cannotRead(err)
	}
	defer in.Close()
	info, err := in.Stat()
	if err != nil {
		return "", cannotRead(err)
	}
	h := sha256.New()
	var content io.Reader = in
	if size := info.Size(); size > sampleCount*sampleSize {
		_, _ = fmt.Fprintln(h, size, info.ModTime().UnixNano())
		samples := make([]io.Reader, sampleCount)
		for i := range samples {
			samples[i] = io.NewSectionReader(in, (size-sampleSize)*int64(i)/(sampleCount-1), sampleSize)
		}
		content = io.MultiReader(samples...)
	}
	if _, err := io.Copy(h, content); err != nil {
		return "", cannotRead(err)
	}
	return hex.EncodeToString(h.Sum(nil)), nil
}
