// Package textfile reads files as UTF-8 text with LF line ends, whichever
// common encoding they were saved in, and refuses what is not text.
//
// UTF-16 with no byte order mark is read if over half of its characters are printable
// ASCII. A damaged character becomes U+FFFD, with a note, though UTF-8 with no mark
// may then be taken for another encoding. UTF-8 may have a few control characters, as
// text from Word does, but no NUL. PDF, PostScript, RTF and Git LFS pointers are
// refused even if they are all ASCII.
package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/editorconfig-checker/editorconfig-checker/v3/pkg/encoding"

	"github.com/ragtest/ragtest/internal/load/ooxml"
)

// MaxSize is the size of the largest file that is read, in bytes.
const MaxSize = 256 << 20

// What a file that Git LFS has not fetched starts with, and what an error calls it.
const (
	LFSPointerStart = "version https://git-lfs."
	LFSPointer      = "a Git LFS pointer (run git lfs pull)"
)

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
		return nil, errTooLarge
	}
	// The read is bounded too: a file may grow, or report no size.
	f, err := os.Open(path)
	if err != nil {
		return nil, Cause(err)
	}
	defer f.Close()
	buf := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	if _, err := buf.ReadFrom(io.LimitReader(f, MaxSize+1)); err != nil {
		return nil, Cause(err)
	}
	if buf.Len() > MaxSize {
		return nil, errTooLarge
	}
	return buf.Bytes(), nil
}

var errTooLarge = fmt.Errorf("is larger than the limit of %d MiB", MaxSize>>20)

// Cause strips the path from a file system error, for callers that print their own.
func Cause(err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		return e.Err
	}
	return err
}

// ErrNotText is the error for a file that is binary, or in an encoding that cannot be read.
var ErrNotText = errors.New("is not text")

// Decode returns data as UTF-8 with LF line ends and no byte order mark. There is a
// warning if the text may be misread: its encoding was guessed, or it is damaged.
func Decode(data []byte) (text, warning string, err error) {
	if ooxml.IsCompoundFile(data) {
		return "", "", fmt.Errorf("%w but an Office file in an old format, such as .doc, or with a password; save it as a plain .docx or .xlsx", ErrNotText)
	}
	decoded, name, err := encoding.Decode(data)
	if err != nil {
		return "", "", fmt.Errorf("%w in an encoding that can be read (%w); save it as UTF-8", ErrNotText, err)
	}
	if name == encoding.BinaryData && !strayControlsOnly(decoded) {
		return "", "", fmt.Errorf("%w: line %d has a NUL byte or another control character", ErrNotText, firstBinaryLine(data))
	}
	decoded = strings.TrimLeft(decoded, "\ufeff")
	text = Newlines(strings.TrimSuffix(decoded, "\x1a")) // DOS tools end a file with Ctrl-Z
	if format := nonTextFormat(text); format != "" {
		return "", "", fmt.Errorf("is %s, not text", format)
	}
	switch before, _, replaced := strings.Cut(text, "\ufffd"); {
	case decoded == string(bytes.TrimLeft(data, "\ufeff")): // UTF-8, or ASCII by any name
	case !strings.HasPrefix(name, "UTF"):
		warning = fmt.Sprintf("is not Unicode and was read as %s, which is a guess; save it as UTF-8", name)
	case replaced:
		warning = fmt.Sprintf("line %d has a damaged character, which was read as U+FFFD", 1+strings.Count(before, "\n"))
	}
	return text, warning, nil
}

// strayControlsOnly accepts the odd control character that text from Word or a
// PDF has, for which the library calls a whole file binary.
func strayControlsOnly(text string) bool {
	controls := 0
	for _, r := range text {
		if r < ' ' && !unicode.IsSpace(r) && r != '\x1b' {
			controls++
		}
	}
	return utf8.ValidString(text) && !strings.Contains(text, "\x00") && controls <= max(1, len(text)/20)
}

// firstBinaryLine shows where to look when a stray byte spoils a text file.
func firstBinaryLine(data []byte) (number int) {
	for line := range bytes.Lines(data) {
		if number++; encoding.IsStrictBinary(line) {
			break
		}
	}
	return number
}

// nonTextFormat names the formats that may be all ASCII, yet are not the text
// that their reader sees.
func nonTextFormat(text string) string {
	switch {
	case strings.HasPrefix(text, "%PDF-"):
		return "a PDF"
	case strings.HasPrefix(text, "%!PS"):
		return "PostScript"
	case strings.HasPrefix(text, `{\rtf`):
		return "an RTF document"
	case strings.HasPrefix(text, LFSPointerStart):
		return LFSPointer
	}
	return ""
}

// Newlines turns CRLF and CR into LF, and likewise the CR CR LF of a file
// that was converted twice.
func Newlines(s string) string {
	for _, end := range [...]string{"\r\r\n", "\r\n", "\r"} {
		s = strings.ReplaceAll(s, end, "\n")
	}
	return s
}
