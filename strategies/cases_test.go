package strategies_test

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/strategies"
)

// reportedCase stands for a kind of fault that users of other chunkers reported.
type reportedCase struct {
	Name, Strategy, Text, Must string
	Size, Overlap              int
	Repeat                     []json.RawMessage // a unit and a count
}

func reportedCases(t *testing.T) []reportedCase {
	data, err := os.ReadFile("testdata/chunker-inputs.jsonl")
	require.NoError(t, err)
	var cases []reportedCase
	for line := range strings.Lines(string(data)) {
		var c reportedCase
		require.NoError(t, json.Unmarshal([]byte(line), &c))
		if c.Repeat != nil {
			var count int
			require.NoError(t, json.Unmarshal(c.Repeat[0], &c.Text))
			require.NoError(t, json.Unmarshal(c.Repeat[1], &count))
			c.Text = strings.Repeat(c.Text, count)
		}
		cases = append(cases, c)
	}
	return cases
}

type expectation func(t *testing.T, text string, chunks []strategies.Chunk)

func exactly(want ...string) expectation {
	return func(t *testing.T, _ string, chunks []strategies.Chunk) { assert.Equal(t, want, texts(chunks)) }
}

// once expects each part to lie whole in exactly one chunk.
func once(parts ...string) expectation {
	return func(t *testing.T, _ string, chunks []strategies.Chunk) {
		for _, part := range parts {
			holders := slices.DeleteFunc(texts(chunks), func(text string) bool { return !strings.Contains(text, part) })
			assert.Len(t, holders, 1, "%q in %q", part, texts(chunks))
		}
	}
}

func joinsExactly(t *testing.T, text string, chunks []strategies.Chunk) {
	assert.Equal(t, text, strings.Join(texts(chunks), ""))
}

func joinsButForSpace(t *testing.T, text string, chunks []strategies.Chunk) {
	squeeze := func(s string) string { return strings.Join(strings.Fields(s), "") }
	assert.Equal(t, squeeze(text), squeeze(strings.Join(texts(chunks), "")))
}

func allOverlap(t *testing.T, text string, chunks []strategies.Chunk) {
	require.Greater(t, len(chunks), 1)
	for i, c := range chunks[1:] {
		assert.NotEmpty(t, strings.TrimSpace(text[c.Start:max(c.Start, chunks[i].End)]), "%q", texts(chunks))
	}
}

// musts spell out each case's "must", beyond the invariants that holds checks:
// size, offsets, cover, clusters, no blanks and no chunk of only overlap.
var musts = map[string][]expectation{
	"long-url-over-size":   {joinsButForSpace},
	"separators-kept":      {joinsButForSpace},
	"unclosed-fence":       {once("ferry book north", "Ask within nine days.")},
	"no-overlap-only-tail": {exactly("abcdefghij", "ghijklmnop", "mnopqrstuv")},
	"repeated-sentence-offsets": {func(t *testing.T, _ string, chunks []strategies.Chunk) {
		require.Len(t, chunks, 4)
		for i, c := range chunks {
			assert.Equal(t, 15*i, c.Start)
		}
	}},
	"overlap-across-paragraphs":  {allOverlap},
	"cjk-after-one-ascii-letter": {exactly("B号码头的渡轮每天早", "上七点准时出发开往北", "岛和南岛")},
	"token-cut-inside-rune":      {joinsExactly, once("鱻", "龘", "🦭", "𩸽", "麤", "🛳", "鑫", "犇", "🦞")},
	"emoji-clusters":             {joinsExactly, once("👩\u200d👩\u200d👧\u200d👦", "🇳🇴", "👋🏽", "e\u0301")},
	"japanese-sentence-marks":    {exactly("船は毎朝七時に出ます。", "切符はどこで買えますか？", "港の窓口で買えます！")},
	"abbreviations":              {exactly("The boat left late.", "Dr. Ibarra likes fruit, e.g. ripe plums.", "It rained all day.")},
	"crlf-paragraphs":            {exactly("North pier\r\nopens at six.", "Dock B\r\nis shut for repairs.", "Cafe\r\nopens at nine sharp.")},
	"hash-in-backtick-fence": {once("```sh\nferry init\n# pick a route\nferry route north\n```"), func(t *testing.T, _ string, chunks []strategies.Chunk) {
		require.Len(t, chunks, 2)
		assert.Equal(t, []string{"Setup"}, chunks[1].Headings)
	}},
	"table-that-fits":         {once("| Route | Fare |\n| --- | --- |\n| North | 4.75 |\n| South | 6.20 |\n| East | 3.10 |")},
	"long-blank-run":          {once("Top.", "End.")},
	"special-token-strings":   {joinsButForSpace},
	"separator-free-megabyte": {}, // its time is in BenchmarkHostile
}

func TestReportedCases(t *testing.T) {
	for _, c := range reportedCases(t) {
		names := []string{c.Strategy}
		if c.Strategy == "any" {
			names = sixChunkers
		}
		for _, name := range names {
			chunker, s := build(name, settings{size: c.Size, overlap: c.Overlap})
			if c.Name == "overlap-equals-size" && s.overlap == 0 {
				continue // Semantic has no Overlap
			}
			t.Run(c.Name+"/"+name, func(t *testing.T) {
				t.Log("must:", c.Must)
				if c.Name == "overlap-equals-size" {
					_, err := chunker.Chunk(t.Context(), strategies.Document{Text: c.Text})
					require.ErrorContains(t, err, "Overlap is 6 and Size is 6")
					return
				}
				require.Contains(t, musts, c.Name)
				chunks := holds(t, name, s, c.Text)
				for _, expect := range musts[c.Name] {
					expect(t, c.Text, chunks)
				}
			})
		}
	}
}
