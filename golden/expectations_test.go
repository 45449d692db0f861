package golden_test

import (
	"encoding/csv"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/load/dataset"
)

// loadLogged returns a file's pairs and its warnings.
func loadLogged(t *testing.T, c golden.Columns, name, content string) ([]golden.Pair, string) {
	t.Helper()
	r := &recorder{TB: t}
	pairs := c.Pairs(r, write(t, name, content))
	require.Empty(t, r.fatal)
	return pairs, r.logs
}

func assertWarning(t *testing.T, want, logs string) {
	t.Helper()
	if want == "" {
		assert.Empty(t, logs)
	} else {
		assert.Contains(t, logs, want)
	}
}

// reading is a value as a file spells it, what it is read as, and a part of its warning.
type reading[T any] struct {
	value   string
	want    T
	warning string
}

// checkReadings loads each value as a CSV cell, or as YAML if it starts with "yaml:".
// Whatever becomes of it, it must be in Meta, and a warning must name its line.
func checkReadings[T any](t *testing.T, column string, field func(golden.Pair) T, cases []reading[T]) {
	t.Helper()
	for i, c := range cases {
		t.Run(fmt.Sprint(column, i), func(t *testing.T) {
			var content strings.Builder
			name := "q.csv"
			if value, ok := strings.CutPrefix(c.value, "yaml:"); ok {
				name = "q.yaml"
				fmt.Fprintf(&content, "- question: And then?\n  %s: %s\n  answer: Mumbai\n", column, value)
			} else {
				require.NoError(t, csv.NewWriter(&content).WriteAll([][]string{{"question", column, "answer"}, {"And then?", c.value, "Mumbai"}}))
			}
			pairs, logs := loadLogged(t, golden.Columns{}, name, content.String())
			assert.Equal(t, c.want, field(pairs[0]), c.value)
			if assertWarning(t, c.warning, logs); name == "q.csv" {
				assert.Equal(t, c.value, pairs[0].Meta[column])
			}
			if c.warning != "" {
				assert.Contains(t, logs, name+", line 2: ")
			}
		})
	}
}

func TestAcceptColumn(t *testing.T) {
	both := []string{"Bombay", "Bombay City"}
	checkReadings(t, "accept", func(p golden.Pair) []string { return p.Accept }, []reading[[]string]{
		{`yaml:[Bombay, Mumbai, "", " Bombay ", Bombay City]`, both, ""},
		{`yaml:[yes, 007]`, []string{"yes", "007"}, ""},
		{"yaml:Bombay", both[:1], ""},
		{"yaml:Bombay | Bombay City", []string{"Bombay | Bombay City"}, "one answer"},
		{"yaml:{by: QA}", nil, "not a text"},
		{"yaml:Route #4", nil, "as a comment"},
		{`["Bombay", "Bombay City"]`, both, ""},
		{`['Bombay' 'Bombay City']`, both, ""},
		{"[Bombay, Bombay City]", both, ""},
		{"Bombay\nBombay City", both, ""},
		{"Bombay|Bombay City", both, ""},
		{"Bombay; Bombay City;", both, ""},
		{"Bombay, Bombay City", []string{"Bombay, Bombay City"}, "one answer"},
		{"May 4, 1998", []string{"May 4, 1998"}, ""},
		{"It was Bombay until 1995; now it is not", []string{"It was Bombay until 1995; now it is not"}, "one answer"},
		{`["Bombay", "Bo`, nil, "starts as JSON"},
		{"yes", nil, "reviewer's mark"},
		{"N/A", nil, "reviewer's mark"},
	})
}

func TestAcceptIsNotMadeOfHalvesOrRemarks(t *testing.T) {
	for _, content := range []string{
		"question,answer,accept\nq,a,yes\nr,b,no\ns,c,ask Ann first\n",
		"question,ground_truths\nq,\"['Open it.', 'Shut it.']\"\n",
	} {
		pairs, _ := loadLogged(t, golden.Columns{}, "q.csv", content)
		assert.Empty(t, pairs[len(pairs)-1].Accept)
	}
	pairs, logs := loadLogged(t, golden.Columns{}, "q.csv", "question,answer,accept\nq,ls | wc,ls -1 | wc -l\n")
	assert.Equal(t, []string{"ls -1 | wc -l"}, pairs[0].Accept)
	assert.Contains(t, logs, "one answer")
}

func TestListsOfAnswers(t *testing.T) {
	for name, c := range map[string]struct{ content, want string }{
		"plain q.yaml":          {"- {question: q, answers: [Mumbai, Bombay]}", "Mumbai[Bombay]"},
		"SQuAD q.json":          {`{"data":[{"paragraphs":[{"context":"x","qas":[{"question":"q","answers":[{"text":"a"},{"text":"a"},{"text":"b"}]}]}]}]}`, "a[b]"},
		"repeats q.jsonl":       {`{"question":"q","answers":{"text":["a","a","a"],"answer_start":[0,0,0]}}`, "a[]"},
		"Hugging Face q.csv":    {"question,answers\nq,\"{'text': array(['a', 'b'], dtype=object)}\"\n", "a[b]"},
		"NQ-open q.jsonl":       {`{"question":"q","answer":["a","b"]}`, "a[b]"},
		"NQ-open q.csv":         {"question,answer\nq,['a' 'b']\nr,['c']\n", "a[b]"},
		"TriviaQA q.json":       {`{"Data":[{"Question":"q","Answer":{"Aliases":["b","a"],"Value":"a","NormalizedAliases":["c"]}}]}`, "a[b]"},
		"TriviaQA q.csv":        {"question,answer.value,answer.aliases\nq,a,['b']\n", "[b]"},
		"FlashRAG q.jsonl":      {`{"question":"q","golden_answers":["a","b"]}`, "a[b]"},
		"beside one q.jsonl":    {`{"question":"q","expected_answer":"a","golden_answers":["a","b"]}`, "a[b]"},
		"MuSiQue q.jsonl":       {`{"question":"q","answer":"a","answer_aliases":["b"]}`, "a[b]"},
		"evals q.jsonl":         {`{"input":[{"role":"user","content":"q"}],"ideal":["a","b"]}`, "a[b]"},
		"both ways q.yaml":      {"- {question: q, answers: [a, b], accept: [c, b]}", "a[b c]"},
		"a quiz q.yaml":         {"- {question: q, answers: [{text: a, correct: true}, {text: b, correct: false}, {text: c}]}", "a[c]"},
		"numbered q.csv":        {"question,answer,Accept 1,Accept 2\nq,a,b,c\n", "a[b c]"},
		"spellings q.jsonl":     {`{"question":"q","answer":[["a","b"]]}`, "a[b]"},
		"spelled parts q.jsonl": {`{"question":"q","answer":[["a","b"],"c"]}`, "a\nc[]"},
	} {
		t.Run(name, func(t *testing.T) {
			p := golden.Pairs(t, write(t, name, c.content))[0]
			assert.Equal(t, c.want, fmt.Sprintf("%s%v", p.ExpectedAnswer, p.Accept))
		})
	}
}

func TestUnanswerableColumns(t *testing.T) {
	field := func(p golden.Pair) bool { return p.Unanswerable }
	checkReadings(t, "unanswerable", field, []reading[bool]{
		{"yaml:true", true, ""}, {"yaml:no", false, ""}, {"x", true, ""}, {"TRUE", true, ""}, {"1.0", true, ""}, {"WAHR", true, ""},
		{"FALSCH", false, ""}, {"0", false, ""}, {"-", false, ""}, {"maybe", false, "neither yes nor no"}, {"#N/A", false, "spreadsheet's error"},
	})
	checkReadings(t, "Answerable?", field, []reading[bool]{{"No", true, ""}, {"yes", false, ""}, {"x", false, "a tick or a cross"}})
	checkReadings(t, "answerability", field, []reading[bool]{
		{"yaml:[UNANSWERABLE]", true, ""}, {"['PARTIAL']", false, ""}, {"UNDERSPECIFIED", false, "neither yes nor no"},
	})
	pairs, logs := loadLogged(t, golden.Columns{}, "q.csv", "question,unanswerable,answerable\nq,yes,yes\n")
	assert.False(t, pairs[0].Unanswerable)
	assert.Contains(t, logs, "says the opposite")
}

func TestUnanswerablePairsNeedNoAnswer(t *testing.T) {
	const spans, none = `{"question":"q","answers":{"text":["a"],"answer_start":[0]}}` + "\n", `{"question":"r","answers":{"text":[],"answer_start":[]}`
	for name, content := range map[string]string{
		"SQuAD 2 q.json": `{"data":[{"paragraphs":[{"context":"x","qas":[{"question":"q","answers":[{"text":"a"}],"is_impossible":false},
			{"question":"r","answers":[],"plausible_answers":[{"text":"b"}],"is_impossible":true}]}]}]}`,
		"Hugging Face q.jsonl": spans + none + "}",
		"flattened q.csv":      "question,answers.text\nq,['a']\nr,[]\n",
		"ticked q.csv":         "question,answer,unanswerable\nq,a,\nr,,x\n",
	} {
		pairs := golden.Pairs(t, write(t, name, content))
		assert.False(t, pairs[0].Unanswerable, name)
		assert.True(t, pairs[1].Unanswerable, name)
		assert.Empty(t, pairs[1].ExpectedAnswer, name)
		assert.Empty(t, pairs[1].Accept, name)
	}
	assert.False(t, golden.Pairs(t, write(t, "withheld q.jsonl", none+"}"))[0].Unanswerable)
	for _, content := range []string{spans + none + `,"is_impossible":false}`, spans + `{"question":"r","answers":[]}`} {
		_, err := golden.Load(write(t, "q.jsonl", content))
		assert.ErrorContains(t, err, "line 2: no expected answer")
	}
}

func TestSourcesColumn(t *testing.T) {
	type grades = map[string]int
	both, graded := grades{"a.md": 1, "b.md": 1}, grades{"a.md": 2, "b.md": 0}
	checkReadings(t, "sources", func(p golden.Pair) grades { return p.Sources }, []reading[grades]{
		{`yaml:[007, 1e3, "Smith, John", a; b]`, grades{"007": 1, "1e3": 1, "Smith, John": 1, "a; b": 1}, ""},
		{"yaml:{a.md: 2, b.md: 0}", graded, ""},
		{"yaml:{a.md: 2.0, b.md: -1}", graded, ""},
		{"yaml:[{doc: a.md, grade: 2}, {id: b.md, score: 0}]", graded, ""},
		{"yaml:[a.md: 2, [b.md, 0]]", graded, ""},
		{"yaml:[a.md, {doc: b.md, page: 3}]", both, ""},
		{"yaml:{doc: 2, faq: 1}", nil, "one document or the grades of several"},
		{"yaml:{id: 2, page: 1}", grades{"2": 1}, ""},
		{"- a.md\n- b.md", both, ""},
		{"yaml:a.md, b.md", both, ""},
		{"yaml:007", grades{"007": 1}, ""},
		{"yaml:[{doc: a.md, grdae: 0}]", grades{"a.md": 0}, ""},
		{"yaml:[{doc: a.md, score: 0.83}]", nil, "not a whole number"},
		{"yaml:{a.md: 2, b.md: }", nil, "not a whole number"},
		{"yaml:{a.md: high}", nil, "not a whole number"},
		{"yaml:{a.md: 1e99}", nil, "not a whole number"},
		{"yaml:[a.md: 2, a.md]", nil, "the grades 2 and 1"},
		{"Price list 2024.pdf", grades{"Price list 2024.pdf": 1}, ""},
		{"a.md;b.md", both, ""}, {"a.md | b.md", both, ""}, {"a.md\nb.md", both, ""}, {"a.md,b.md", both, ""},
		{`["a.md", "b.md"]`, both, ""}, {"('a.md', 'b.md')", both, ""}, {"[a.md, b.md]", both, ""},
		{"{'a.md': 2, 'b.md': 0}", graded, ""}, {"{a.md: 2, b.md: 0}", graded, ""}, {"a.md:2; b.md = 0", graded, ""},
		{"wiki:2\nhttps://example.com/?p=2;x", grades{"wiki:2": 1, "https://example.com/?p=2;x": 1}, ""},
		{"Smith, John.pdf; b.md", grades{"Smith, John.pdf": 1, "b.md": 1}, ""},
		{"Smith, John.pdf", nil, "one ID or several"},
		{"https://example.com/a;b", nil, "one ID or several"},
		{strings.Repeat("A passage. ", 20) + "End", nil, "not a document's ID"},
		{`["a.md", "b`, nil, "starts as JSON"},
		{"n/a", nil, ""},
	})
	assert.True(t, dataset.HasSourcesColumn(map[string]string{"Relevant Docs": "a.md"}))
	assert.False(t, dataset.HasSourcesColumn(map[string]string{"source": "a.md", "source_documents": "x"}))
}

func TestPhraseColumns(t *testing.T) {
	cases := []reading[[]string]{
		{`yaml:['ls -a | wc; x, y', 'C:\new', "[1]", " rm ", 1.10, no, ""]`, []string{"ls -a | wc; x, y", `C:\new`, "[1]", " rm ", "1.10", "no"}, ""},
		{"yaml:rm -rf", []string{"rm -rf"}, ""},
		{"yaml:tea, coffee", []string{"tea, coffee"}, "one phrase"},
		{`yaml:'["a"]'`, []string{`["a"]`}, "one phrase"},
		{"yaml:[a, null]", []string{"a"}, "is null"},
		{"yaml:[a, Error: 4]", []string{"a"}, "put it in quotes"},
		{`yaml:"C:\temp"`, nil, "control character"},
		{`C:\new\table`, []string{`C:\new\table`}, ""},
		{"a, b\nls | wc", []string{"a, b", "ls | wc"}, ""},
		{"- a\n- b", []string{"a", "b"}, ""},
		{"-a\n- b", []string{"-a", "- b"}, ""},
		{"a,\nb", []string{"a,", "b"}, "one phrase"},
		{strings.Repeat("a\n", 1<<19) + "b", nil, "limit of 1 MiB"},
		{"ls | wc", []string{"ls | wc"}, "one phrase"},
		{`["ls | wc", "a, b"]`, []string{"ls | wc", "a, b"}, ""},
		{`['it\'s', 'b']`, []string{"it's", "b"}, ""},
		{"[1]", []string{"[1]"}, ""},
		{"[ERROR]", []string{"[ERROR]"}, ""},
		{"[a, b]", []string{"[a, b]"}, "one phrase"},
		{`{"ok": true}`, []string{`{"ok": true}`}, ""},
		{`["C:\new"]`, nil, "control character"},
		{`["C:\Users"]`, nil, "starts as JSON"},
		{"-", nil, "an empty cell"},
		{"[]", nil, ""},
	}
	checkReadings(t, "must_contain", func(p golden.Pair) []string { return p.MustContain }, cases)
	checkReadings(t, "Must not contain", func(p golden.Pair) []string { return p.MustNotContain }, cases)
}

func TestPromptfooPhrases(t *testing.T) {
	for _, c := range []struct{ assertion, want, warning string }{
		{"{type: contains, value: 'a, {{x}}'}", `["a, y"] []`, ""},
		{"{type: contains-all, value: [a, b]}", `["a" "b"] []`, ""},
		{"{type: not-icontains, value: A}", `[] ["a"]`, ""},
		{"{type: not-icontains-any, value: [a, b]}", `[] ["a" "b"]`, ""},
		{"{type: not-contains, value: 404}", `[] ["404"]`, ""},
		{"{type: assert-set, assert: [$ref: '#/assertionTemplates/t']}", `["t"] []`, ""},
		{"{type: not-contains, value: US}", `[] ["US"]`, ""},
		{"{type: not-contains, value: us}", `[] ["us"]`, "forbidden in any case"},
		{"{type: icontains, value: a}", "[] []", "use contains"},
		{"{type: contains-any, value: [a, b]}", "[] []", "every phrase"},
		{"{type: contains, value: a, transform: output.x}", "[] []", "transform"},
		{"{type: assert-set, threshold: 0.5, assert: [{type: contains, value: a}]}", "[] []", "threshold"},
		{"{type: contains, value: '{{ x | trim }}'}", "[] []", "only promptfoo"},
		{"{type: contains-json, value: a}", "[] []", ""},
	} {
		pairs, logs := loadLogged(t, golden.Columns{}, "q.yaml", "assertionTemplates: {t: {type: contains, value: t}}\n"+
			"tests:\n- vars: {query: q, x: y, answer: z}\n  assert: ["+c.assertion+"]\n")
		assert.Equal(t, c.want, fmt.Sprintf("%q %q", pairs[0].MustContain, pairs[0].MustNotContain), c.assertion)
		assertWarning(t, c.warning, logs)
		assert.Len(t, pairs[0].Meta, 2, "x and assert")
	}
	pairs, _ := loadLogged(t, golden.Columns{}, "q.csv", "query,__expected1,__expected2,__expected3\nq,\"contains: a, b\",\"contains-all:c, d\",not-icontains:e\n")
	assert.Equal(t, []string{"a, b", "c", "d"}, pairs[0].MustContain)
	assert.Equal(t, []string{"e"}, pairs[0].MustNotContain)
}

func TestColumnsNameOrSwitchOffExpectations(t *testing.T) {
	const content = "question,answers,auch,offen,Verlauf,context,muss,nie,sources,must_contain\nq,['a' 'b'],c,ja,User: Hi,a.md,x,y,Ann,z\n"
	named := golden.Columns{Accept: "auch", Unanswerable: "offen", History: "verlauf", Sources: "context", MustContain: "muss", MustNotContain: "nie"}
	pairs, logs := loadLogged(t, named, "q.csv", content)
	assert.Empty(t, logs)
	assert.Len(t, pairs[0].Meta, 9)
	assert.Equal(t, golden.Pair{
		ID: pairs[0].ID, Question: "q", ExpectedAnswer: "a", Meta: pairs[0].Meta, Accept: []string{"b", "c"}, Unanswerable: true,
		History: []golden.Turn{{"user", "Hi"}}, Sources: map[string]int{"a.md": 1}, MustContain: []string{"x"}, MustNotContain: []string{"y"},
	}, pairs[0])

	pairs, _ = loadLogged(t, golden.Columns{Accept: "-", Sources: "-", MustContain: "-"}, "q.csv", content)
	assert.Empty(t, pairs[0].Accept)
	assert.Empty(t, pairs[0].Sources)
	assert.Empty(t, pairs[0].MustContain)

	_, err := golden.Columns{History: "turns"}.Load(write(t, "q.csv", content))
	assert.ErrorContains(t, err, `golden.Columns.History is "turns"`)
}

func TestNearMissesOfExpectations(t *testing.T) {
	for name, field := range map[string]string{
		"unanswerble": "Unanswerable", "must_not_contan": "MustNotContain", "mustcontian": "MustContain", "histroy": "History",
		"souces": "Sources", "source": "Sources", "acept": "Accept", "alternatives": "Accept",
		"message": "", "conversation_id": "", "courses": "", "resources": "", "story": "", "plausible_answers": "", "owner": "",
	} {
		_, logs := loadLogged(t, golden.Columns{}, "q.csv", "question,answer,"+name+"\nq,a,a.md\n")
		if field != "" {
			field = fmt.Sprintf("golden.Columns{%s: %q}", field, name)
		}
		assertWarning(t, field, logs)
	}
	_, logs := loadLogged(t, golden.Columns{History: "-"}, "q.csv", "question,answer,histroy,source\nq,a,b,support call\n")
	assert.Empty(t, logs)
}

func TestAColumnOfSomethingElseWarnsBriefly(t *testing.T) {
	content := "question,answer,history\n"
	for i := range 25 {
		content += fmt.Sprintf("q%d,a,edited by QA\n", i)
	}
	_, logs := loadLogged(t, golden.Columns{}, "q.csv", content)
	assert.Equal(t, 11, strings.Count(logs, "warning: "))
	assert.Contains(t, logs, `15 more warnings; if the column holds something else, load with golden.Columns{History: "-"}`)
}
