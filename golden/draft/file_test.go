package draft_test

import (
	"fmt"
	"net/http/httptest"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/golden/draft"
	"github.com/ragtest/ragtest/internal/dev/fakeapi"
	"github.com/ragtest/ragtest/strategies"
)

// An outcome is what a call of Set.Pairs did to its test.
type outcome struct {
	testing.TB
	mu         sync.Mutex
	pairs      []golden.Pair
	log, fatal string
}

func (o *outcome) Logf(format string, args ...any) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.log += fmt.Sprintf(format, args...) + "\n"
}

func (o *outcome) Fatal(args ...any)                 { o.fatal = fmt.Sprint(args...); runtime.Goexit() }
func (o *outcome) Fatalf(format string, args ...any) { o.Fatal(fmt.Sprintf(format, args...)) }

func pairsOf(t *testing.T, s draft.Set, path string, docs []strategies.Document) *outcome {
	o := &outcome{TB: t}
	var done sync.WaitGroup
	done.Go(func() { o.pairs = s.Pairs(o, path, docs) })
	done.Wait()
	return o
}

func updating(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("RAGTEST_UPDATE", "1")
}

func read(t *testing.T, path string) string {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(data)
}

func TestPairsWritesOnlyUnderUpdate(t *testing.T) {
	t.Chdir(t.TempDir())
	const path = "testdata/questions.yaml"
	docs, model := harbours(3, 2, 8), scripted(sound)
	set := setOn(model, 10, 1)

	assert.Regexp(t, `questions.yaml does not exist(?s).*RAGTEST_UPDATE=1 go test .*TestPairsWritesOnlyUnderUpdate`, pairsOf(t, set, path, docs).fatal)
	t.Setenv("RAGTEST_UPDATE", "1")
	t.Setenv("RAGTEST_STRICT", "1")
	assert.Contains(t, pairsOf(t, set, path, docs).fatal, "RAGTEST_STRICT")
	assert.Empty(t, model.Calls())
	assert.NoFileExists(t, path)

	t.Setenv("RAGTEST_STRICT", "")
	written := pairsOf(t, set, path, docs)
	assert.Contains(t, written.log, "made 10 of 10 questions, and dropped 0")
	assert.Contains(t, written.log, "wrote 11 questions to "+path)
	direct, err := set.From(t.Context(), docs)
	require.NoError(t, err)
	assert.Equal(t, direct, written.pairs)

	file, calls := read(t, path), len(model.Calls())
	assert.Equal(t, direct, pairsOf(t, set, path, docs).pairs, "a full set is left alone")
	t.Setenv("RAGTEST_UPDATE", "")
	set.Questions = 12
	loaded := pairsOf(t, set, path, docs)
	assert.Equal(t, direct, loaded.pairs)
	assert.Contains(t, loaded.log, "2 questions fewer")
	assert.Equal(t, file, read(t, path))
	assert.Len(t, model.Calls(), calls)
}

func TestTopUpKeepsWhatIsThere(t *testing.T) {
	docs := harbours(3, 2, 8)
	quote := "A ticket for the ferry " + name(1, "a") + " to " + name(1, "by") + " costs 101 euros on weekdays."
	own := "# Checked by the harbour office.\n- question: What is the cheapest fare?   \n  expected_answer: '101 euros'\n  evidence:\n  - " + quote + "\n  owner: desk"
	for file, text := range map[string]string{
		"list.yaml":    own,
		"windows.yml":  strings.ReplaceAll(own+"\n", "\n", "\r\n"),
		"wrapped.yaml": "\ufeffragtest: 1\nowners:\n- desk\npairs:\n    " + strings.ReplaceAll(own, "\n", "\n    ") + "\n# The end.\n",
		"rows.JSONL":   `{"question": "What is the cheapest fare?", "expected_answer": "101 euros", "evidence": ["` + quote + `"]}`,
	} {
		t.Run(file, func(t *testing.T) {
			updating(t)
			require.NoError(t, os.WriteFile(file, []byte(text), 0o644))
			before := golden.Pairs(t, file)

			o := pairsOf(t, setOn(scripted(sound), 4, 1), file, docs)
			require.Empty(t, o.fatal)
			require.Len(t, o.pairs, 5)
			assert.Equal(t, before[0], o.pairs[0])
			assert.True(t, strings.HasPrefix(read(t, file), text))
			assert.True(t, o.pairs[4].Unanswerable)
			for _, p := range o.pairs[1:4] {
				assert.NotEqual(t, quote, p.Evidence[0].Text)
			}
		})
	}
}

func TestTopUpIsRefusedBeforeAnyCall(t *testing.T) {
	for file, c := range map[string]struct{ text, want string }{
		"sheet.csv":       {"question,answer\nWhen?,At 9.\n", "only a .yaml or .jsonl"},
		"no-answers.yaml": {"- question: When?\n", `"expected_answer" in each`},
		"flow.yaml":       {"[{question: 'When?', expected_answer: At 9.}]\n", "own format"},
		"other-keys.yaml": {"- query: When?\n  answer: At 9.\n", "own format"},
		"not-last.yaml":   {"pairs:\n- question: When?\n  expected_answer: At 9.\nragtest: 1\n", "ends the file"},
		"latin1.yaml":     {"- question: Wie gro\xdf?\n  expected_answer: Klein.\n", "is not UTF-8"},
		"emptied.yaml":    {"ragtest: 2\npairs:\n", "delete it to draft the set anew"},
		"broken.yaml":     {"- question: 'When?\n", "broken.yaml, line"},
	} {
		t.Run(file, func(t *testing.T) {
			updating(t)
			require.NoError(t, os.WriteFile(file, []byte(c.text), 0o644))
			model := scripted(sound)
			assert.Contains(t, pairsOf(t, setOn(model, 3, 0), file, harbours(2, 1, 5)).fatal, c.want)
			assert.Empty(t, model.Calls())
			assert.Equal(t, c.text, read(t, file))
		})
	}
}

func TestADeletedPairDoesNotComeBack(t *testing.T) {
	updating(t)
	docs := harbours(4, 1, 2)
	set := setOn(scripted(sound), 4, 0)
	first := pairsOf(t, set, "q.yaml", docs).pairs
	require.NoError(t, golden.Save("q.yaml", first[:2]))

	other := set
	other.Model = "another"
	second := pairsOf(t, other, "q.yaml", docs).pairs
	require.Len(t, second, 4)
	for _, p := range second[2:] {
		assert.False(t, slices.ContainsFunc(first, func(old golden.Pair) bool { return old.ID == p.ID }))
	}
	byDoc, _ := places(second, docs)
	assert.Len(t, byDoc, 4, "the documents that lost a question get one")

	require.NoError(t, os.Remove("q.yaml"))
	assert.Equal(t, first, pairsOf(t, set, "q.yaml", docs).pairs, "a deleted set starts afresh")
}

func TestTheListOfTriedSentences(t *testing.T) {
	version1 := read(t, "testdata/version1.drafted")
	updating(t)
	docs := harbours(1, 1, 3)
	require.NoError(t, golden.Save("q.yaml", []golden.Pair{{Question: "When?", ExpectedAnswer: "At 9."}}))

	require.NoError(t, os.WriteFile("q.yaml.drafted", []byte(strings.Replace(version1, "drafted 1", "drafted 2", 1)), 0o644))
	assert.Contains(t, pairsOf(t, setOn(scripted(sound), 4, 0), "q.yaml", docs).fatal, "upgrade ragtest")

	require.NoError(t, os.WriteFile("q.yaml.drafted", []byte(strings.ReplaceAll(version1, "\n", "\r\n")), 0o644))
	o := pairsOf(t, setOn(scripted(sound), 4, 0), "q.yaml", docs)
	assert.Len(t, o.pairs, 2, "it lists two of the three sentences")
	assert.Contains(t, o.log, "made 1 of 3 questions")
}

func TestATopUpThatAddsNothingGoesOnNextTime(t *testing.T) {
	updating(t)
	docs := harbours(2, 2, 20)
	require.NoError(t, golden.Save("q.yaml", []golden.Pair{{Question: "When?", ExpectedAnswer: "At 9."}}))
	model := scripted(func(request) string { return reply("", "") })
	for range 2 {
		assert.Contains(t, pairsOf(t, setOn(model, 2, 0), "q.yaml", docs).log, "the draft is short")
	}
	assert.Len(t, distinctRequests(model), 2*13)
}

func distinctRequests(model *fakeapi.Provider) (bodies []string) {
	for _, c := range model.Calls() {
		bodies = append(bodies, c.Text)
	}
	slices.Sort(bodies)
	return slices.Compact(bodies)
}

func TestNoFileIsWrittenOfNothing(t *testing.T) {
	updating(t)
	o := pairsOf(t, setOn(fakeapi.Saying("No."), 3, 0), "q.yaml", harbours(2, 1, 5))
	assert.Contains(t, o.fatal, "every one was dropped")
	assert.Contains(t, o.log, "10  the reply is not the JSON")
	assert.NoFileExists(t, "q.yaml")
}

func TestAStoppedDraftResumesForFree(t *testing.T) {
	updating(t)
	docs := harbours(4, 2, 10)
	answer := func(r request) string {
		if r.kind == "one" && strings.Contains(r.fares[0][3], "3") {
			return "No JSON."
		}
		return sound(r)
	}
	want, err := setOn(scripted(answer), 20, 2).From(t.Context(), docs)
	require.NoError(t, err)

	model := scripted(answer)
	server := httptest.NewServer(model)
	defer server.Close()
	t.Setenv("OPENAI_BASE_URL", server.URL+"/v1")
	t.Setenv("RAGTEST_PRICES", "scripted=0/1000") // a call costs a cent, and sets a dollar aside
	attempt := func(budget string) (o *outcome) {
		t.Setenv("RAGTEST_BUDGET", budget)
		return pairsOf(t, draft.Set{API: evaltest.OpenAI(t), Model: "scripted", Questions: 20, Unanswerable: 2}, "q.yaml", docs)
	}

	assert.Regexp(t, `RAGTEST_BUDGET(?s).*replay for free`, attempt("1.1").fatal)
	assert.NoFileExists(t, "q.yaml")
	assert.NotEmpty(t, model.Calls())
	assert.Equal(t, want, attempt("").pairs)

	assert.Len(t, distinctRequests(model), len(model.Calls()), "no request was paid for twice")

	server.Close()
	require.NoError(t, os.Remove("q.yaml"))
	t.Setenv("OPENAI_BASE_URL", "")
	assert.Equal(t, want, attempt("").pairs, "with no endpoint")

	require.NoError(t, golden.Save("q.yaml", want[1:]))
	assert.Regexp(t, `no endpoint is set.\s+To draft the 1 missing question, set OPENAI_API_KEY`, attempt("").fatal)
}
