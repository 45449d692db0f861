package textfile_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/charmap"

	"github.com/ragtest/ragtest/internal/dev/testkit"
	"github.com/ragtest/ragtest/internal/load/textfile"
)

// TestGuessesOnXQuAD saves XQuAD's pairs as small CSV files in Windows-1252, as Excel does.
func TestGuessesOnXQuAD(t *testing.T) {
	rows := slices.Concat(csvRows(t, "xquad-en"), csvRows(t, "xquad-de"))
	for _, questions := range []int{1, 3, 10, 30} {
		right, files := 0, 0
		for set := range slices.Chunk(rows, questions) {
			want := "question,answer\n" + strings.Join(set, "")
			saved, err := charmap.Windows1252.NewEncoder().String(want)
			if err != nil || utf8.ValidString(saved) {
				continue // the encoding lacks a character, or there is nothing to guess
			}
			files++
			got, warning, err := textfile.Decode([]byte(saved))
			if got == want {
				right++
			} else if err == nil {
				assert.Contains(t, warning, "guess", "misread in silence: %s", want)
			}
		}
		t.Logf("sets of %d: %d of %d are read correctly", questions, right, files)
		assert.Greater(t, float64(right), 0.9*float64(files), "sets of %d", questions)
	}
}

func csvRows(t *testing.T, set string) (rows []string) {
	t.Helper()
	data, err := os.ReadFile(testkit.Data(t, set, "questions.jsonl"))
	require.NoError(t, err)
	for line := range bytes.Lines(data) {
		var pair struct {
			Question string
			Expected string `json:"expected_answer"`
		}
		require.NoError(t, json.Unmarshal(line, &pair))
		rows = append(rows, fmt.Sprintf("%q,%q\n", pair.Question, pair.Expected))
	}
	return rows
}

// BenchmarkGuess decodes 2 MB that is not Unicode.
func BenchmarkGuess(b *testing.B) {
	const size = 2_000_000
	b.Run("binary", func(b *testing.B) {
		data := make([]byte, size)
		_, _ = rand.NewChaCha8([32]byte{}).Read(data) // never fails
		b.SetBytes(size)
		for b.Loop() {
			_, _, err := textfile.Decode(data)
			require.ErrorIs(b, err, textfile.ErrNotText)
		}
	})
	b.Run("text", func(b *testing.B) {
		const line = "The caf\xe9 on the top floor opens at nine, and the reading room closes at six.\n"
		data := bytes.Repeat([]byte(line), size/len(line))
		b.SetBytes(int64(len(data)))
		for b.Loop() {
			_, warning, err := textfile.Decode(data)
			require.NoError(b, err)
			require.Contains(b, warning, "guess")
		}
	})
}
