package corpus

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/ragtest/ragtest/internal/base/pool"
	"github.com/ragtest/ragtest/internal/load/docfile"
	"github.com/ragtest/ragtest/internal/load/textfile"
)

// userReaders are by extension, in lower case and with the dot.
type userReaders map[string]docfile.Reader

func newUserReaders(given map[string]func([]byte) (string, error)) (userReaders, error) {
	readers := userReaders{}
	for _, key := range slices.Sorted(maps.Keys(given)) {
		ext := "." + strings.ToLower(strings.TrimPrefix(key, "."))
		switch {
		case ext == "." || strings.ContainsAny(ext, `*?/\ `):
			return nil, fmt.Errorf(`golden.Corpus.Readers has %q, which is not an extension such as ".odt"`, key)
		case given[key] == nil:
			return nil, fmt.Errorf("golden.Corpus.Readers[%q] is nil", key)
		case readers[ext] != nil:
			return nil, fmt.Errorf("golden.Corpus.Readers has two readers for %q", ext)
		}
		readers[ext] = func(data []byte) (docfile.Content, error) {
			text, err := callReader(given[key], data)
			if err != nil {
				err = fmt.Errorf("golden.Corpus.Readers[%q]: %w", key, err)
			}
			return docfile.Content{Text: text}, err
		}
	}
	return readers, nil
}

func callReader(read func([]byte) (string, error), data []byte) (string, error) {
	text, err := pool.Call(func() (string, error) { return read(data) })
	text = strings.TrimPrefix(text, "\ufeff")
	switch {
	case err != nil:
		return "", err
	case strings.TrimSpace(text) == "":
		return "", errors.New("returned no text")
	case !utf8.ValidString(text):
		return "", errors.New("returned text that is not UTF-8")
	}
	return textfile.Newlines(text), nil
}

// readerFor prefers the longest extension: ".tar.gz" to ".gz".
func (r userReaders) readerFor(id string) docfile.Reader {
	name := strings.ToLower(path.Base(id))
	for i := range len(name) {
		if name[i] == '.' && r[name[i:]] != nil {
			return r[name[i:]]
		}
	}
	return nil
}
