package report

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/net/html"
)

// structure counts a page's elements and attributes as a browser parses them.
func structure(t *testing.T, r *Report) map[string]int {
	page, err := r.HTML(Sources{})
	require.NoError(t, err)
	require.True(t, utf8.Valid(page))
	require.False(t, strings.ContainsAny(string(page), "\x00\x16\x1b"))
	root, err := html.Parse(strings.NewReader(string(page)))
	require.NoError(t, err)
	counts := map[string]int{}
	for n := range root.Descendants() {
		if n.Type == html.CommentNode || n.Type == html.ElementNode {
			counts[n.Data]++
		}
		for _, a := range n.Attr {
			counts[n.Data+" "+a.Key]++
		}
	}
	return counts
}

func TestHostileTextAddsNothingToThePage(t *testing.T) {
	want := structure(t, poisoned(t, "harmless"))
	assert.Equal(t, 2, want["script"])
	for _, s := range hostile {
		assert.Equal(t, want, structure(t, poisoned(t, s)), s)
		assert.Equal(t, structure(t, &Report{Error: "harmless"}), structure(t, &Report{Error: s}), s)
	}
}

func TestPageExplainsAFailureWithoutItsScript(t *testing.T) {
	page, err := sample(t).HTML(Sources{})
	require.NoError(t, err)
	static, _, _ := strings.Cut(string(page), "<script")
	at := 0
	for _, want := range []string{
		"1 of 2 gates failed", "the model adds outside knowledge", "How long do I have", "Within 14 days.",
		"gives no number of days", "Items can be returned ✂ for 30 days.", "go test -v -run",
		"9.25", "95% interval 6.07 to 10.00", "−3.50 worse", "Evidence cut by a chunk boundary", "$0.0002",
	} {
		i := strings.Index(static[at:], want)
		require.GreaterOrEqual(t, i, 0, "%q is missing or out of order", want)
		at += i
	}
}

func TestAnEmptyReportRenders(t *testing.T) {
	for _, r := range []*Report{{}, {Systems: []System{{Name: "a"}}, Metrics: sample(t).Metrics}} {
		page, err := r.HTML(Sources{})
		require.NoError(t, err)
		assert.Contains(t, string(page), `"questions":[]`)
		assert.NotContains(t, string(page), "NaN")
		assert.Contains(t, r.Markdown(CommentLimit), "Nothing was checked")
	}
}

// slice reads an extent as the page's script does, after a trip through JSON.
func slice(t *testing.T, all []excerpt, at extent) string {
	data, err := json.Marshal(all[at[0]].Text)
	require.NoError(t, err)
	var text string
	require.NoError(t, json.Unmarshal(data, &text))
	return string(utf16.Decode(utf16.Encode([]rune(text))[at[1]:at[2]]))
}

func TestByteOffsetsBecomeJavaScriptOffsets(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	alphabet := []string{"a", " ", "\r\n", "é", "語", "😀", "\xff", "\x00", "\u2028", "<"}
	for range 25 {
		doc, starts := "", []int{0}
		for range 1 + rng.IntN(1500) {
			doc += alphabet[rng.IntN(len(alphabet))]
			starts = append(starts, len(doc))
		}
		e := newExcerpts(map[string]string{"d": doc})
		var places []Place
		for range 8 {
			i := rng.IntN(len(starts) - 1)
			p := Place{"d", starts[i], starts[min(i+1+rng.IntN(300), len(starts)-1)]}
			e.take(p, rng.IntN(100))
			places = append(places, p)
		}
		e.cut()
		for _, p := range places {
			at, ok := e.locate(p)
			require.True(t, ok)
			require.Equal(t, string([]rune(doc[p.Start:p.End])), slice(t, e.all, at))
		}
	}
}

func TestBoundariesPartedOnlyBySpaceAreOne(t *testing.T) {
	e := newExcerpts(map[string]string{"d": "één.\n\nTwo. Three."})
	e.take(Place{"d", 0, 1}, 0)
	e.cut()
	chunks := []Place{{"d", 0, 6}, {"d", 8, 12}, {"d", 13, 19}, {"d", 13, 99}, {"other", 0, 3}, {"d", 0, 0}}
	assert.Equal(t, map[int][]int{0: {4, 10, 17}}, e.boundaries(chunks))
}

// spread gives each question evidence and a passage of its own, far apart in one document.
func spread(r *Report) Sources {
	var doc strings.Builder
	for q := range r.Questions {
		text := fmt.Sprintf("The fact for question %d.", q)
		place := Place{"big.md", doc.Len(), doc.Len() + len(text)}
		doc.WriteString(text + strings.Repeat(" filler", 1500))
		r.Passages = append(r.Passages, Passage{place, text})
		for _, s := range r.Systems {
			s.Answers[q].Contexts, s.Answers[q].Evidence = []int{q}, []Place{place}
		}
	}
	return Sources{Docs: map[string]string{"big.md": doc.String()}}
}

func TestPageHoldsEachTextOnceAndOnlyNearbySource(t *testing.T) {
	r := crowded(5, 100, "text")
	src := spread(r)
	page, err := r.HTML(src)
	require.NoError(t, err)
	assert.Equal(t, 1, strings.Count(string(page), "The fact for question 42."))
	assert.Less(t, len(page), len(src.Docs["big.md"])/3)
}

func TestFailuresGetTheSourceBudgetFirst(t *testing.T) {
	r := crowded(1, 100, "text")
	r.Systems[0].Gates[0].Questions = []string{"q99"}
	r.Systems[0].Answers[70].Bad = true
	data := r.pageData(spread(r), 1500)
	for q, a := range data.Systems[0].Answers {
		require.Equal(t, q != 99 && q != 70, a.Omitted, q)
	}
	assert.Equal(t, "The fact for question 99.", slice(t, data.Excerpts, data.Systems[0].Answers[99].Evidence[0]))
}

func TestAnAnswerWithoutItsSourceTextKeepsItsDocumentsNames(t *testing.T) {
	r := crowded(1, 2, "text")
	data := r.pageData(spread(r), 1)
	last := data.Systems[0].Answers[1]
	require.True(t, last.Omitted)
	require.Len(t, last.Docs, 1)
	assert.Equal(t, "big.md", data.Texts[last.Docs[0]])
}

func TestAPassageThatIsNotItsSourceKeepsItsOwnText(t *testing.T) {
	r := sample(t)
	r.Passages[0].Text = "Returns: Items can be returned for 30 days."
	r.Passages[2].End = 1000
	data := r.pageData(Sources{Docs: map[string]string{"policy.md": "Items can be returned for 30 days."}}, sourceBudget)
	for i, p := range r.Passages {
		assert.Equal(t, p.Text, data.Texts[data.Passages[i].Text])
	}
	assert.NotNil(t, data.Passages[0].At)
	assert.Nil(t, data.Passages[2].At)
}

func TestLongHistoriesKeepThePageBounded(t *testing.T) {
	r := crowded(1, 100, "text")
	r.Systems[0].Gates[0].Questions = []string{"q99"}
	for q := range r.Questions {
		for turn := range 100 {
			r.Questions[q].History = append(r.Questions[q].History, Turn{"user", fmt.Sprint(q, "/", turn, strings.Repeat(" word", 200))})
		}
		r.Questions[q].Meta = map[string]string{"history": strings.Repeat("as the file has it", 1000)}
	}
	page, err := r.HTML(Sources{})
	require.NoError(t, err)
	assert.Less(t, len(page), historyBudget*5/4)

	data := r.pageData(Sources{}, sourceBudget)
	assert.Zero(t, data.Questions[99].TurnsLeftOut, "it is behind the failed gate")
	last := data.Questions[98]
	assert.Equal(t, 100-turnsFew, last.TurnsLeftOut)
	assert.Equal(t, r.Questions[98].History[99].Content, data.Texts[last.Turns[0][1]])
}
