// Package textfile reads files as UTF-8 text with LF line ends, whichever
// common encoding they were saved in, and refuses what is not text.
package textfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
)

// MaxSize is the size of the largest file that is read, in bytes.
const MaxSize = 256 << 20

// Read is [Decode] for a file. Its warning and errors leave out the path.
func Read(path string) (text, warning string, err error) {
	data, err := Bytes(path)
	if err != nil {
		return "", "", err
	}
	return Decode(data)
}

// Bytes returns the contents of a regular file of at most [MaxSize] bytes.
// Its errors leave out the path.
func Bytes(path string) ([]byte, error) {
	// Look before opening: opening a pipe blocks.
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, Cause(err)
	case info.IsDir():
		return nil, errors.New("is a folder, not a file")
	case !info.Mode().IsRegular():
		return nil, errors.New("is not a regular file")
	case info.Size() > MaxSize:
		return nil, fmt.Errorf("is larger than the limit of %d MiB", MaxSize>>20)
	}
	data, err := os.ReadFile(path)
	return data, Cause(err)
}

// Cause strips the path from a file system error, for callers that print their own.
func Cause(err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		return e.Err
	}
	return err
}
