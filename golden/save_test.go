package golden_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/golden"
)

var savedPairs = []golden.Pair{
	{
		ID: "late-fine", Question: "What is the fine for a late book?", ExpectedAnswer: "20 cents a day.",
		Evidence: []golden.Evidence{
			{Doc: "loans.md", Text: "A late book costs 20 cents a day, up to the price of the book, and we send a reminder by post after the first week."},
			{Text: "| Item | Fine |\n|---|---|\n| Book | 0.20 |", Start: new(12)},
		},
		Tags: []string{"loans", "fees"}, Meta: map[string]string{"owner": "front desk"},
	},
	{
		ID: "007", Question: "And for issue #4?", ExpectedAnswer: "no",
		History: []golden.Turn{{Role: "user", Content: "Is there a fine for magazines?"}, {Role: "assistant", Content: "Yes: 1.10"}},
		Accept:  []string{"None, for now."}, Sources: map[string]int{"loans.md": 2, "faq.md": 0},
		MustContain: []string{"no"}, MustNotContain: []string{"free"},
	},
	{ID: "cup", Question: "Wer gewinnt den Pokal? 谁会赢？", Unanswerable: true},
}

func TestSaveWritesTheStoredFormat(t *testing.T) {
	for _, name := range []string{"version2.yaml", "version2.jsonl"} {
		path, fixture := filepath.Join(t.TempDir(), "new", name), filepath.Join("testdata", name)
		require.NoError(t, golden.Save(path, savedPairs))
		assert.Equal(t, strings.ReplaceAll(string(must(os.ReadFile(fixture))), "\r", ""), string(must(os.ReadFile(path))))
		assert.Equal(t, savedPairs, golden.Pairs(t, fixture))
	}
}

func TestSavedLinesLoadAsAList(t *testing.T) {
	lines := strings.Split(strings.TrimSpace(string(must(os.ReadFile("testdata/version2.jsonl")))), "\n")
	assert.Equal(t, savedPairs, golden.Pairs(t, write(t, "q.json", "["+strings.Join(lines, ",")+"]")))
}

func TestSaveKeepsAnyText(t *testing.T) {
	pieces := strings.Split("a|word|Wört|漢字|😀| | | |  |\n|\n\n|\n  |\t|#| #|: |:|- |-|'|\"|\\|[|]|{|}|,|;|*|&|!|%|@|`|>|?|~|null|yes|1.10|007|0x1f|<<|---|...|"+
		"\u00a0|\u0085|\u2028|\u200b|\ufeff|\x7f|\x1b|{{x}}|file://a.txt|a long stretch of plain words that goes on for a while", "|")
	random := rand.New(rand.NewPCG(1, 2))
	text := func() string {
		var b strings.Builder
		for range 1 + random.IntN(3)*random.IntN(6) {
			b.WriteString(pieces[random.IntN(len(pieces))])
		}
		if s := strings.TrimSpace(b.String()); strings.Trim(s, " \u200b\ufeff") != "" {
			return s
		}
		return "x|y"
	}
	dir := t.TempDir()
	for i := range 200 {
		pairs := []golden.Pair{{
			ID: text(), Question: text(), ExpectedAnswer: text(), Tags: []string{text(), text()}, Meta: map[string]string{text(): text()},
			Evidence: []golden.Evidence{{Doc: text(), Text: " " + text()}, {Text: text() + "\n"}},
			Accept:   []string{text() + "!a"}, History: []golden.Turn{{Role: "user", Content: text() + "!u"}, {Role: "assistant", Content: text()}},
			Sources: map[string]int{fmt.Sprintf("%.30s.md", strings.ReplaceAll(text(), "\n", " ")): 1}, MustContain: []string{text()}, MustNotContain: []string{text() + " "},
		}}
		path := filepath.Join(dir, []string{"q.yaml", "q.jsonl"}[i%2])
		if assert.NoError(t, golden.Save(path, pairs)) {
			require.Equal(t, pairs, must(golden.Load(path)))
		}
	}
}

func TestSaveKeepsWhatWasLoaded(t *testing.T) {
	saved := 0
	for _, file := range must(filepath.Glob("testdata/*/*.*")) {
		pairs, err := golden.Load(file)
		if err != nil {
			continue
		}
		for _, name := range []string{"q.yaml", "q.jsonl"} {
			path := filepath.Join(t.TempDir(), name)
			require.NoError(t, golden.Save(path, pairs), file)
			assert.Equal(t, pairs, must(golden.Load(path)), file)
		}
		saved++
	}
	assert.Greater(t, saved, 20)
}

func TestSaveTidiesACopy(t *testing.T) {
	path := filepath.Join(t.TempDir(), "q.yml")
	pairs := []golden.Pair{{Question: " When?\n", ExpectedAnswer: "At 9.\r\nOr 10.", Tags: []string{" a", ""}, Meta: map[string]string{"note": " "}}}
	before := fmt.Sprint(pairs)
	require.NoError(t, golden.Save(path, pairs))
	assert.Equal(t, before, fmt.Sprint(pairs))
	got := must(golden.Load(path))
	assert.Equal(t, []golden.Pair{{ID: got[0].ID, Question: "When?", ExpectedAnswer: "At 9.\nOr 10.", Tags: []string{"a"}}}, got)
}

func TestSaveRefusesWhatWouldNotLoad(t *testing.T) {
	const key = "sk-saved0123456789abcdef"
	t.Setenv("OPENAI_API_KEY", key)
	path := filepath.Join(t.TempDir(), "q.yaml")
	require.NoError(t, golden.Save(path, savedPairs))
	for want, pairs := range map[string][]golden.Pair{
		"no pairs":           nil,
		"question is empty":  {{Question: "When?"}, {ID: "a"}},
		"duplicate ID":       {{ID: "a", Question: "When?"}, {ID: "a", Question: "Where?"}},
		"no expected answer": {{Question: "When?", ExpectedAnswer: "At 9."}, {Question: "Where?"}},
		"not UTF-8":          {{Question: "Wh\xe9n?"}},
		"History of pair":    {{Question: "When?", History: []golden.Turn{{Role: "narrator", Content: "Once"}}}},
		"Sources of pair":    {{Question: "When?", Sources: map[string]int{"a.md": -1}}},
		"key":                {{Question: "Is " + key + " valid?"}},
	} {
		err := golden.Save(path, pairs)
		require.ErrorContains(t, err, want)
		assert.NotContains(t, err.Error(), key)
	}
	assert.Equal(t, savedPairs, golden.Pairs(t, path), "the file is as it was")
	assert.ErrorContains(t, golden.Save(filepath.Join(t.TempDir(), "q.csv"), savedPairs), "only a .yaml or .jsonl")
}
