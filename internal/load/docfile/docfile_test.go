package docfile_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/load/docfile"
)

func TestFormatsThatAreNotReadSayWhatToDo(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "a.pdf"), []byte("%PDF-1.7"), 0o600))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "b.doc"), []byte("\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\x00"), 0o600))
	_, err := golden.LoadDocs(dir)
	assert.ErrorContains(t, err, `a.pdf: is a PDF; to read it, add: import _ "github.com/ragtest/ragtest/golden/pdf"`)
	assert.ErrorContains(t, err, "b.doc: is not text but an Office file in an old format")
}

func TestPageAt(t *testing.T) {
	const text = "aaabbc"
	meta := map[string]string{docfile.PageEndsKey: docfile.FormatPageEnds([]docfile.PageSpan{{Page: 1, End: 3}, {Page: 4, End: 5}, {Page: 1, End: 6}})}
	for offset, page := range map[int]int{-1: 0, 0: 1, 2: 1, 3: 4, 4: 4, 5: 1, 6: 0} {
		assert.Equal(t, page, docfile.PageAt(text, meta, offset), offset)
	}
	assert.Zero(t, docfile.PageAt("Title\n"+text, meta, 0), "the text was edited")
	assert.Zero(t, docfile.PageAt(text, nil, 0))
	for _, value := range []string{"6", "1:7,2:6", "x:6", "-1:6", "1:6,"} {
		assert.Zero(t, docfile.PageAt(text, map[string]string{docfile.PageEndsKey: value}, 0), value)
	}
}
