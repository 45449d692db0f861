package snapshot

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/golden"

	"github.com/ragtest/ragtest/internal/base/actions"
	"github.com/ragtest/ragtest/internal/base/atomicfile"
	"github.com/ragtest/ragtest/internal/base/gotest"
	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/base/settings"
	"github.com/ragtest/ragtest/strategies"
)

// Chunks compares the chunks that c makes of docs with the snapshot in
// testdata/name, or at name if that is absolute, and reports whether they match.
// A difference, a missing snapshot or a lack of chunks fails the test without
// stopping it. Under RAGTEST_UPDATE=1 or -update it writes the snapshot instead,
// unless RAGTEST_STRICT is set.
func Chunks(t testing.TB, c strategies.Chunker, docs []strategies.Document, name string) bool {
	t.Helper()
	note, err := check(t.Context(), c, docs, name, gotest.Update(t.Name()))
	if err != nil {
		t.Errorf("snapshot %s: %s", safetext.Line(golden.Path(name)), safetext.Block(err.Error()))
	} else if note != "" {
		sentence := fmt.Sprintf("Nothing was checked against the snapshot %s: %s.", golden.Path(name), note)
		t.Logf("%s", safetext.Line(sentence))
		actions.WarnUnchecked(t, sentence)
	}
	return err == nil
}

func check(ctx context.Context, c strategies.Chunker, docs []strategies.Document, name, command string) (note string, err error) {
	if name == "" {
		return "", errors.New(`the name is empty: want a file name such as "chunks.golden"`)
	}
	update, err := updating()
	if err != nil {
		return "", err
	}
	got, count, err := render(ctx, c, docs)
	if err != nil {
		return "", err
	}
	if count == 0 {
		return "", fmt.Errorf("nothing to snapshot: %d documents gave no chunks. Pass documents that have text, then run:\n  %s", len(docs), command)
	}

	file := golden.Path(name)
	data, err := os.ReadFile(file)
	missing := errors.Is(err, fs.ErrNotExist)
	if err != nil && !missing {
		return "", err
	}
	want := toLF(strings.TrimPrefix(string(data), "\ufeff"))
	switch {
	case want == got:
		return "", nil
	case versionOf(want) > version:
		return "", fmt.Errorf("its format is version %d, and this ragtest reads up to %d: upgrade ragtest, or delete the file and run:\n  %s",
			versionOf(want), version, command)
	case update:
		if err := safetext.RefuseKey(got); err != nil {
			return "", fmt.Errorf("the file was not written: %w", err)
		}
		return fmt.Sprintf("RAGTEST_UPDATE wrote %d chunks of %d documents", count, len(docs)), atomicfile.Write(file, []byte(got))
	case missing:
		return "", fmt.Errorf("the file does not exist. To create it, run:\n  %s", command)
	case versionOf(want) == 0:
		return "", fmt.Errorf("the file is not a chunk snapshot. To replace it, run:\n  %s", command)
	}
	return "", fmt.Errorf("the chunks changed: %d then, %d now\n%s\nIf that is intended, run:\n  %s",
		strings.Count(want, "\n    "), count, diff(want, got), command)
}

// updating reports whether to write the snapshot.
func updating() (bool, error) {
	mode, updateErr := settings.Update()
	strict, strictErr := settings.Strict()
	if golden.FlagUpdate() && mode == settings.UpdateNothing {
		mode = settings.UpdateAll
	}
	if strict && mode != settings.UpdateNothing {
		return false, settings.ErrStrictUpdate
	}
	return mode == settings.UpdateAll, errors.Join(updateErr, strictErr)
}

// render returns the snapshot of docs, and the number of chunks in it.
func render(ctx context.Context, c strategies.Chunker, docs []strategies.Document) (text string, count int, err error) {
	if c == nil {
		return "", 0, errors.New("the chunker is nil")
	}
	var b strings.Builder
	fmt.Fprintf(&b, "%s%d\n", header, version)
	byID := func(a, b strategies.Document) int { return strings.Compare(a.ID, b.ID) }
	for _, doc := range slices.SortedStableFunc(slices.Values(docs), byID) {
		// Before chunking, since each CR would count towards a chunk's size.
		doc.Text = toLF(doc.Text)
		chunks, err := c.Chunk(ctx, doc)
		if err != nil {
			return "", 0, fmt.Errorf("chunking %q: %w", doc.ID, err)
		}
		writeDoc(&b, doc.ID, chunks)
		count += len(chunks)
	}
	return b.String(), count, nil
}

func toLF(s string) string { return strings.ReplaceAll(s, "\r\n", "\n") }
