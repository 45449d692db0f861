package bm25

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/internal/search/conversation"
	"github.com/ragtest/ragtest/internal/search/rank"
	"github.com/ragtest/ragtest/internal/text/terms"
	"github.com/ragtest/ragtest/strategies"
)

func indexOf(t *testing.T, texts ...string) *Index {
	t.Helper()
	var chunks []strategies.Chunk
	for _, text := range texts {
		chunks = append(chunks, strategies.Chunk{Text: text})
	}
	x, err := New(t.Context(), chunks)
	require.NoError(t, err)
	return x
}

func TestWordsFindANameAndANameItsWords(t *testing.T) {
	texts := []string{
		"Each user has a role.", "Show your id.", "getUserByName reads one row.", "getUserById reads one row.",
		"HTTPServer listens.", "Set max_retries first.", "Raise the page size.", "Call isEmpty first.",
		"Donald has a phone and a tube.", "Empty the bin.",
	}
	x := indexOf(t, texts...)
	for question, want := range map[string]int32{
		"user by id": 3, "How do I get a user by their ID?": 3, "get_user_by_id": 3, "GetUserByID": 3, "findUserById": 3,
		"http servers": 4, "maxRetries": 5, "PageSize": 6, "is empty": 7,
	} {
		assert.Equal(t, []int32{want}, x.Search(question, 1, Default()), question)
	}
	for _, question := range []string{"McDonald", "iPhone", "YouTube"} {
		assert.Empty(t, x.Search(question, 5, Weights{}), question)
	}
}

func TestANameRanksAboveItsParts(t *testing.T) {
	for name, parts := range map[string]string{
		"getUserById": "get user by id", "max_retries": "max retries", "os.path.join": "os path join", "Notepad++": "notepad",
	} {
		x := indexOf(t, parts+", "+parts, "This longer text names "+name+" once.", "Other text is here.", "So is more of it.")
		assert.Equal(t, []int32{1, 0}, x.Search(name, 5, Default()), name)
	}
}

func TestSignsTellNamesApart(t *testing.T) {
	x := indexOf(t, "Use C.", "## C#", "Use C++17.", "Use F#.", "Use g++.", "Use ASP.NET.", "Net 5 g at 60 F.", "Both C# and C.")
	for question, want := range map[string][]int32{
		"C": {0, 7}, "c#": {1, 7}, "C++": {2}, "C or C++": {0, 2, 7}, "F#": {3}, "g++": {4}, ".NET": {5}, "J#": {},
	} {
		assert.ElementsMatch(t, want, x.Search(question, 9, Weights{}), question)
	}
}

func TestSpokenNames(t *testing.T) {
	x := indexOf(t, "C is supported.", "F is supported.", "C++ is supported.", "C# is supported.", "F# is supported.", "Tune to C sharp.")
	for question, want := range map[string]int32{
		"Is C sharp supported?": 3, "is c-sharp supported": 3, "Is C plus plus supported?": 2, "Is F Sharp supported?": 4,
		"Is C supported?": 0, "How do I tune to C sharp?": 5,
	} {
		assert.Equal(t, []int32{want}, x.Search(question, 1, Weights{}), question)
	}
	for _, question := range []string{"Is the music sharp?", "a 5°C sharp drop", "F sharpens it", "C plus tax"} {
		assert.Empty(t, x.namesIn(question).added, question)
	}
}

func TestEarlierTurnsKeepTheirNames(t *testing.T) {
	x := indexOf(t, "Install C.", "Install C++.", "Install C#.", "Install userStore.")
	for turn, want := range map[string]int32{"Tell me of C#": 2, "Tell me of C++": 1, "Tell me of the user store": 3} {
		earlier := []conversation.Turn{{Text: turn, Weight: 1}}
		assert.Equal(t, []int32{want}, x.SearchAfter(earlier, "How do I install it?", 1, Default()), turn)
	}
}

// Users' recordings hang on the ranking. In lower case and without its signs, a
// corpus has the same words and no names, so it must give the very same scores.
func TestNamesMoveNoOtherScore(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	names := strings.Fields("getUserById HTTPServer serverName user_name os.path C# C++ F# g++ i++ .NET ASP.NET isEmpty McDonald iPhone YouTube")
	// No two of these in a row are in a name, though most are parts of one.
	words := strings.Fields("user users server path net g F I the who a phone tube Donald A+ #1 a++b 5°C otter ottersberg empty,")
	draw := func(from []string, most int) string {
		var text string
		for range 1 + random.IntN(most) {
			text += from[random.IntN(len(from))] + " "
		}
		return text
	}
	scores := func(x *Index, question string) []rank.Hit {
		return x.best(x.parse(terms.Question(question), x.namesIn(question), Default()), math.MaxInt, Default())
	}
	withoutSigns := strings.NewReplacer("#", " ", "+", " ", ".", " ", "_", " ")
	for range 10 {
		var named, plain []strategies.Chunk
		for range 2 * shortlist {
			text, doc := draw(words, 12)+draw(names, 6), draw(words, 1)[:1]
			named = append(named, strategies.Chunk{Doc: doc, Text: text})
			plain = append(plain, strategies.Chunk{Doc: doc, Text: strings.ToLower(withoutSigns.Replace(text))})
		}
		with, err := New(t.Context(), named)
		require.NoError(t, err)
		without, err := New(t.Context(), plain)
		require.NoError(t, err)
		require.Empty(t, without.pairs)
		require.Empty(t, without.signed)
		require.NotEqual(t, scores(without, "user id"), scores(with, "user id"))
		for range 100 {
			question := draw(words, 6)
			want := without.best(without.parse(terms.Question(question), askedNames{}, Default()), math.MaxInt, Default())
			require.Equal(t, want, scores(with, question), question)
		}
	}
}
