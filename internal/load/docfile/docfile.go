// Package docfile lists the readers of documents that are not stored as text.
package docfile

import (
	"bytes"
	"errors"
	"sync"

	"github.com/ragtest/ragtest/internal/load/docx"
	"github.com/ragtest/ragtest/internal/load/textfile"
)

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
	readers = map[string]Reader{
		".docx": readWord, ".docm": readWord, ".dotx": readWord, ".dotm": readWord,
		".pdf": refusePDF, // until golden/pdf is imported
	}
)

func readWord(data []byte) (Content, error) {
	doc, err := docx.Read(data)
	content := Content{Text: doc.Text, Warnings: doc.Warnings}
	if doc.Title != "" {
		content.Meta = map[string]string{"title": doc.Title}
	}
	return content, err
}

func refusePDF([]byte) (Content, error) {
	return Content{}, errors.New(`is a PDF; to read it, add: import _ "github.com/ragtest/ragtest/golden/pdf"`)
}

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
	read := readers[ext]
	if read == nil {
		return nil
	}
	return func(data []byte) (Content, error) {
		// No reader could tell these from a damaged file.
		switch {
		case len(data) == 0:
			return Content{}, errors.New("is empty")
		case bytes.HasPrefix(data, []byte(textfile.LFSPointerStart)):
			return Content{}, errors.New("is " + textfile.LFSPointer)
		}
		return read(data)
	}
}
