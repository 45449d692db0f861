// Package docfile lists the readers of documents that are not stored as text.
package docfile

import "sync"

// Content is what a reader finds in a file.
type Content struct {
	Text     string // with LF line ends
	Meta     map[string]string
	Warnings []string
}

// Reader reads a whole file. Its error and warnings leave out the path.
type Reader func(data []byte) (Content, error)

var (
	mu      sync.RWMutex
	readers = map[string]Reader{}
)

// Register adds the reader for an extension in lower case, such as ".pdf".
func Register(ext string, read Reader) {
	mu.Lock()
	defer mu.Unlock()
	readers[ext] = read
}

// ReaderFor returns the reader for an extension in lower case, or nil.
func ReaderFor(ext string) Reader {
	mu.RLock()
	defer mu.RUnlock()
	return readers[ext]
}
