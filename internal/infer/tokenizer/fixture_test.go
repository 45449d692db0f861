package tokenizer

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"flag"
	"fmt"
	"hash/crc32"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

var fixtures = flag.String("fixtures", "testdata", "the folder of texts.jsonl and checksums.txt; see .ci/models/tokens.sh")

const noLimit = 1 << 20

// A variant is an entry of testdata/tokenizers.json.
type variant struct {
	Name      string
	Tiny, Hub string                     // where its file is
	With      map[string]json.RawMessage // parts to put in place of the file's
}

func readFile(t testing.TB, elem ...string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(elem...))
	require.NoError(t, err)
	return data
}

func variants(t testing.TB, hub bool) []variant {
	t.Helper()
	var all []variant
	require.NoError(t, json.Unmarshal(readFile(t, "testdata", "tokenizers.json"), &all))
	all = slices.DeleteFunc(all, func(v variant) bool { return (v.Hub != "") != hub })
	require.NotEmpty(t, all)
	return all
}

func (v variant) file(t testing.TB) []byte {
	t.Helper()
	var parts map[string]json.RawMessage
	require.NoError(t, json.Unmarshal(readFile(t, "..", "testdata", v.Tiny, "tokenizer.json"), &parts))
	maps.Copy(parts, v.With)
	data, err := json.Marshal(parts)
	require.NoError(t, err)
	return data
}

func (v variant) load(t testing.TB) *Tokenizer {
	t.Helper()
	tok, err := parse(v.file(t))
	require.NoError(t, err)
	return tok
}

func fixtureTexts(t testing.TB) []string {
	t.Helper()
	var texts []string
	for line := range bytes.Lines(readFile(t, *fixtures, "texts.jsonl")) {
		var text string
		require.NoError(t, json.Unmarshal(line, &text))
		texts = append(texts, text)
	}
	require.NotEmpty(t, texts)
	return texts
}

// checksum is the function of that name in .ci/models/token_fixtures.py.
func checksum(tok *Tokenizer, texts []string, i int) string {
	text, next := texts[i], texts[(i+1)%len(texts)]
	limit := func(whole Encoding) int { return 6 + len(whole.IDs)*(2+i%7)/10 }
	single, pair := tok.Encode(text, noLimit), tok.EncodePair(text, next, noLimit)
	var data []byte
	for _, e := range []Encoding{single, tok.Encode(text, limit(single)), pair, tok.EncodePair(text, next, limit(pair))} {
		truncated := []int32{0}
		if e.Truncated {
			truncated[0] = 1
		}
		for _, n := range slices.Concat(e.IDs, e.Types, truncated) {
			data = binary.LittleEndian.AppendUint32(data, uint32(n))
		}
	}
	return fmt.Sprintf("%08x", crc32.ChecksumIEEE(data))
}

func checkFixture(t *testing.T, name string, tok *Tokenizer) {
	t.Helper()
	var want []string
	for line := range strings.Lines(string(readFile(t, *fixtures, "checksums.txt"))) {
		if sums, ok := strings.CutPrefix(line, name+" "); ok {
			want = strings.Fields(sums)
		}
	}
	texts := fixtureTexts(t)
	require.Equal(t, len(texts), len(want), "texts and checksums; run .ci/models/tokens.sh")
	wrong := 0
	for i, text := range texts {
		if checksum(tok, texts, i) == want[i] {
			continue
		}
		if wrong++; wrong <= 10 {
			t.Errorf("text %d, alone or with the next, is not as Hugging Face has it: %+q gives %v", i+1, text, tok.Encode(text, noLimit).IDs)
		}
	}
	require.Zero(t, wrong, "of %d texts", len(texts))
}

func TestTinyTokenizersAgreeWithHuggingFace(t *testing.T) {
	for _, v := range variants(t, false) {
		t.Run(v.Name, func(t *testing.T) { checkFixture(t, v.Name, v.load(t)) })
	}
}
