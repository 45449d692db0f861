package refusal

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestLabelledReplies(t *testing.T) {
	data, err := os.ReadFile(filepath.Join("testdata", "replies.txt"))
	require.NoError(t, err)
	labels := map[Kind]string{Answered: "answered", Declined: "refusal", Hedged: "refusal", Empty: "empty"}
	var want, question string
	replies := 0
	for line := range strings.SplitSeq(string(data), "\n") {
		switch line = strings.TrimSpace(line); {
		case line == "" || strings.HasPrefix(line, "# "):
		case strings.HasPrefix(line, "= "):
			want = line[2:]
		case strings.HasPrefix(line, "? "):
			question = line[2:]
		default:
			replies++
			assert.Equal(t, want, labels[Classify(question, strings.ReplaceAll(line, `\n`, "\n"))], "%s\n%s", question, line)
		}
	}
	require.Greater(t, replies, 500)
}

func TestOnlyARefusalThatStatesNothingIsDeclined(t *testing.T) {
	for reply, want := range map[string]Kind{
		"":              Empty,
		"I don't know.": Declined,
		"I DON'T KNOW":  Declined,
		"Sorry, I can't help with that. Please contact support.":        Declined,
		"I don't have the rate for Norway. Shipping to Sweden is $8.":   Hedged,
		"I don't have that information. Standard post takes 3 days.":    Hedged,
		`{"answer": "Orders leave within a day.", "answerable": false}`: Hedged,
		"25. I don't have further details.":                             Answered,
	} {
		assert.Equal(t, want, Classify("How much is express shipping to Norway?", reply), reply)
	}
}

// A slip in a list would otherwise only make a pattern that never matches.
func TestCueListsAreWellFormed(t *testing.T) {
	require.Equal(t, compound, cue(1)<<(len(strings.Fields(cueNames))-1))
	files, err := fs.Glob(lists, "cues/*.txt")
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, file := range files {
		list, err := lists.ReadFile(file)
		require.NoError(t, err)
		names := strings.Fields(cueNames)
		for line := range strings.Lines(string(list)) {
			name, rest, _ := strings.Cut(strings.TrimSpace(line), ": ")
			if name == "" || name[0] == '#' {
				continue
			}
			for _, option := range strings.FieldsFunc(rest, func(r rune) bool { return strings.ContainsRune(" |;?", r) }) {
				assert.True(t, option[0] != '@' || slices.Contains(names, option), "%s: %s is not defined", file, option)
			}
			if name[0] == '@' {
				names = append(names, name)
			}
			assert.Contains(t, names, name, file)
		}
	}
}

func FuzzClassify(f *testing.F) {
	f.Add("Tea or coffee?", "You asked: \"Tea or coffee?\" I don't know, but maybe X200.")
	f.Add("¿Abre?", "```json\n{\"answer\": [\"不知道\", null], \"error\": 1}\n```")
	f.Add("ﷺ 1a2", "<think>a</think>Error: ﷺ 1a2\n- it's\n| a | b |\n|-|-|\n| 1 | ✓ |")
	f.Fuzz(func(t *testing.T, question, reply string) {
		require.Contains(t, []Kind{Answered, Declined, Hedged, Empty}, Classify(question, reply))
		require.Equal(t, Empty, Classify(question, " \n"))
	})
}

func BenchmarkClassify(b *testing.B) {
	const question = "How much does express shipping to Norway cost?"
	b.Run("ordinary", func(b *testing.B) {
		for b.Loop() {
			Classify(question, "According to the shipping policy, express shipping to Norway costs $20 for parcels up to 2 kg [1]. "+
				"Orders placed before noon leave the warehouse on the same day, and arrive within three business days. Let me know if you need anything else!")
		}
	})
	// The second size should take ten times as long.
	for _, unit := range []string{"It costs $20. ", "I don't know, but ", "no ", "the documents ", question, "- Plans:\n", "a1", "我不知道，", `{"text":`} {
		for _, size := range []int{20_000, 200_000} {
			reply := strings.Repeat(unit, size/len(unit))
			b.Run(fmt.Sprintf("%.14q/%d", unit, size), func(b *testing.B) {
				b.SetBytes(int64(len(reply)))
				for b.Loop() {
					Classify(question, reply)
				}
			})
		}
	}
}
