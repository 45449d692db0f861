package golden_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/dev/testkit"
	"github.com/ragtest/ragtest/internal/load/dataset"
	"github.com/ragtest/ragtest/internal/load/origin"
)

// write saves a file in a new folder. name may begin with a description and a space.
func write(t testing.TB, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name[strings.LastIndex(name, " ")+1:])
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

// brief shows pairs as question=answer[evidence], for tables of cases.
func brief(pairs []golden.Pair) string {
	var parts []string
	for _, p := range pairs {
		s := p.Question + "=" + p.ExpectedAnswer
		if len(p.Evidence) > 0 {
			s += "[" + strings.Join(quotes(p), "¦") + "]"
		}
		parts = append(parts, s)
	}
	return strings.Join(parts, " ")
}

func TestLayouts(t *testing.T) {
	for name, c := range map[string]struct{ content, want string }{
		"any case and spacing q.csv":          {" QUESTION ,expected-ANSWER\nq,a\n", "q=a"},
		"scalars stay text q.json":            {`[{"question":1e3,"answer":1.10},{"question":"b","answer":false}]`, "1e3=1.10 b=false"},
		"words for nothing stay text q.csv":   {"question,answer\na,None\nb,null\nc,N/A\nd,nan\ne,-\n", "a=None b=null c=N/A d=nan e=-"},
		"brackets stay text q.csv":            {"question,answer,context\nq,\"['a', 'b']\",[1]\nr,[x],[1] See p. 3\n", "q=['a', 'b'][[1]] r=[x][[1] See p. 3]"},
		"dates stay text q.yml":               {"- {question: 2024-01-02, answer: 0x1F}\n", "2024-01-02=0x1F"},
		"a title that is a header word q.csv": {"Questions\n\nQuestion\nq\n", "q="},
		"export details q.csv":                {"Query,open tickets\nBy,desk\n\nQuestion,Answer\nq,a\n", "q=a"},
		"header words as data q.csv":          {"question,answer\nquery,expected\n", "query=expected"},
		"one-letter headers q.csv":            {"Quiz\nQ,A\nr,b\n", "r=b"},
		"ragas's hops and IDs q.jsonl":        {`{"user_input":"q","reference_contexts":["<1-hop>\n\nx"],"reference_context_ids":[4]}`, "q=[x]"},
		"numbers in brackets q.csv":           {"questions,answers\nq,\"[1, 2]\"\n", "q=[1, 2]"},
		"rows with steps q.jsonl":             {`{"prompt":"q","steps":[{"input":"x"}]}` + "\n" + `{"prompt":"r"}`, "q= r="},
		"a sep line q.csv":                    {"sep=;\nquestion;answer\nq, r;a\n", "q, r=a"},
		"tabs in a csv q.csv":                 {"question\tanswer\nq, r; s\ta\n", "q, r; s=a"},
		"unquoted quotes q.tsv":               {"question\tanswer\n\"Express\" or \"slow\"?\t12\" pipe\n", `"Express" or "slow"?=12" pipe`},
		"spaces after separators q.csv":       {"question, answer\nq, \"a, b\"\n", "q=a, b"},
		"a separator ends each row q.csv":     {"question,answer\nq,a,\nr,b,\n", "q=a r=b"},
		"joined files q.csv":                  {"question,answer\nq,a\n\ufeffquestion,answer\nr,b\n", "q=a r=b"},
		"a Markdown table q.txt":              {"| Question | Answer |\n|---|---|\n| q | a |\n", "q=a"},
		"a code fence q.csv":                  {"```csv\nquestion\nq\n```\n", "q="},
		"numbered evidence q.csv":             {"question,Context 10,Context 2\nq,y,x\nr,,z\n", "q=[x¦y] r=[z]"},
		"a pipe outside deepeval q.csv":       {"question,context\nq,a|b\n", "q=[a|b]"},
		"a pipe in deepeval's list q.json":    {`[{"input":"q","expected_output":"a","context":["x|y"]}]`, "q=a[x|y]"},
		"reference as a citation q.csv":       {"Question,Expected Answer,Reference\nq,a,p. 3\n", "q=a"},
		"no truths yet q.csv":                 {"question,answer,ground_truth\nq,generated,\n", "q="},
		"parts of a truth q.jsonl":            {`{"question":"q","ground_truths":["a","b"]}`, "q=a\nb"},
		"NumPy strings q.csv":                 {"user_input,reference_contexts\nq,\"[np.str_('x'), np.str_('y')]\"\n", "q=[x¦y]"},
		"retrieved is no evidence q.jsonl":    {`{"user_input":"q","response":"r","retrieved_contexts":["x"]}`, "q="},
		"go-eval q.json":                      {`{"cases":[{"name":"n","input":"q","output":"o","expected":"a","context":["x"]}]}`, "q=a[x]"},
		"a deepeval test run q.json":          {`{"testRunData":{"testCases":[{"input":"q","actualOutput":"o","expectedOutput":"a"}]}}`, "q=a"},
		"the dataset viewer q.json":           {`{"features":[{"name":"question"}],"rows":[{"row_idx":0,"row":{"question":"q","answer":"a"}}]}`, "q=a"},
		"LlamaIndex responses q.json":         {`{"queries":{"k":"q"},"responses":{"k":"a"}}`, "q=a"},
		"a wrapper called questions q.yaml":   {"version: 3\nquestions:\n- question: q\n  answer: a\n", "q=a"},
		"rows keyed by ID q.yaml":             {"one: {question: q}\ntwo: {question: r}\n", "q= r="},
		"one document a row q.yaml":           {"question: q\n---\nquestion: r\n---\n", "q= r="},
		"bare questions q.yaml":               {"- q\n- r\n", "q= r="},
		"anchors and merges q.yaml":           {"- &a {question: q, answer: a}\n- <<: *a\n  question: r\n", "q=a r=a"},
		"an array called lines q.jsonl":       {"[\n{\"question\":\"q\"},\n{\"question\":\"r\"}\n]", "q= r="},
		"indented objects in a row q.jsonl":   {"{\n \"question\": \"q\"\n}\n{\n \"question\": \"r\"\n}\n", "q= r="},
		"CRLF inside a string q.json":         {`{"question":"q","answer":"a\r\nb","evidence":" x\r\n"}`, "q=a\nb[ x\n]"},
		"an apostrophe in a truth q.csv":      {"question,ground_truth\nq,['a']\nr,\"[\"\"it's\"\"]\"\ns,b\n", "q=a r=it's s=b"},
		"truths and their truth q.csv":        {"question,ground_truths,ground_truth\nq,['a' 'b'],\"a\nb\"\n", "q=a\nb"},
		"a list in every cell q.csv":          {"question,answer\nq,['a']\nr,['b']\n", "q=a r=b"},
		"JSON as the answers q.csv":           {"question,answer\nq,\"[\"\"a\"\"]\"\n", `q=["a"]`},
		"a list as a string q.json":           {`[{"question":"q","answer":"['a']"}]`, "q=['a']"},
		"flattened SQuAD q.csv":               {"context,question,answers.text,answers.answer_start\nx,q,['a' 'b'],[0 3]\n", "q=a[x]"},
		"a dumped ragas Testset q.json":       {`{"samples":[{"eval_sample":{"user_input":"q","reference":"a"},"synthesizer_name":"s"}]}`, "q=a"},
		"the header respelt q.csv":            {"Question,Expected Answer\nq,a\nquestion,expected_answer\nr,b\n", "q=a r=b"},
		"one header word q.csv":               {"question,answer\nQuestion?,a\nAnswer?,answer\n", "Question?=a Answer?=answer"},
		"one LangSmith example q.json":        {`{"inputs":{"question":"q"},"outputs":{"answer":"a"}}`, "q=a"},
		"inputs beside a question q.json":     {`[{"question":"q","inputs":{"query":"r"},"outputs":{"answer":"a"}}]`, "q="},
		"FinanceBench q.jsonl":                {`{"question":"q","evidence":[{"evidence_text":"x","doc_name":"d"}]}`, "q=[x]"},
		"promptfoo templates q.yaml": {
			"assertionTemplates:\n  t: {type: factuality, value: '{{x}}'}\ntests:\n- vars: {query: q, x: a}\n  assert: [$ref: '#/assertionTemplates/t']\n", "q=a",
		},
		"promptfoo q.csv": {
			"query,__expected1,__expected2\nq,contains:x,similar(0.8):a\nr,factuality: b: c,is-json\ns,Note: shut,not-equals:x\nt,cost,\n",
			"q=a r=b: c s=Note: shut t=cost",
		},
		"promptfoo with no answers q.csv": {"query,__expected\nq,llm-rubric:is polite\nr,icontains:x\n", "q= r="},
		"promptfoo defaults q.yaml": {
			"defaultTest:\n  assert: [{type: factuality, value: '{{ truth }}.'}]\ntests:\n- vars: {query: q, truth: a}\n", "q=a.",
		},
		"promptfoo sets q.yaml": {"- vars: {question: q}\n  assert:\n  - {type: assert-set, assert: [{type: similar, value: a}]}\n", "q=a"},
	} {
		t.Run(name, func(t *testing.T) {
			assert.Equal(t, c.want, brief(golden.Pairs(t, write(t, name, c.content))))
		})
	}
}

func TestRefusals(t *testing.T) {
	for name, c := range map[string]struct{ content, want string }{
		"empty q.csv":                    {" \n", "the file is empty"},
		"header only q.csv":              {"question,answer\n", "holds no questions"},
		"no cases q.json":                {`{"cases": []}`, "holds no questions"},
		"empty question q.csv":           {"question,answer\nq,a\n\u200b,b\n", "line 3: the question is empty"},
		"same question q.csv":            {"question\nq  r\nq r\n", `line 3: duplicate question "q r", first on line 2`},
		"one line q.json":                {`[{"id":1,"question":"q"},{"id":"1","question":"r"}]`, `line 1, entry 2: duplicate ID "1", first on line 1, entry 1`},
		"NaN q.jsonl":                    {"{\"question\":\"q\",\"reference\":\"a\"}\n{\"question\":\"r\",\"reference\":NaN}", "line 2: no expected answer"},
		"ragas's nan q.csv":              {"question,ground_truth\nq,a\nr,nan\n", "line 3: no expected answer"},
		"unknown headers q.csv":          {"Frage;Antwort\nq;a\n", `the question (found "Frage", "Antwort"); name it with golden.Columns`},
		"a header word in data q.csv":    {"text,type\nq,question\nr,other\n", `(found "text", "type")`},
		"two questions q.csv":            {"question,query\nq,r\n", `both "question" and "query" could hold the question`},
		"a repeated header q.csv":        {"question,answer,answer\nq,a,b\n", "could hold the expected answer, and they differ; rename one"},
		"answer or reference q.csv":      {"Question,Answer,Reference\nq,a,p. 3\n", `either "Answer" or "Reference"`},
		"a generated answer q.jsonl":     {`{"question":"q","answer":"a","contexts":["x"]}`, `"answer" is the generated answer`},
		"misspelt answer q.yaml":         {"- question: q\n  expected_anwser: a\n", `golden.Columns{ExpectedAnswer: "expected_anwser"}`},
		"misspelt evidence q.yaml":       {"- {question: q, evidence: x}\n- {question: r, evidnce: y}\n", `line 2: "evidnce" looks like a misspelling`},
		"unknown evidence key q.yaml":    {"- question: q\n  evidence: [{text: x, file: a.md}]\n", `unknown key "file"`},
		"no quote q.yaml":                {"- question: q\n  evidence: [{doc: a.md}]\n", "has no text"},
		"bad offset q.json":              {`{"question":"q","evidence":[{"text":"x","start":-1}]}`, "must be a byte offset"},
		"several answers q.yaml":         {"- question: q\n  expected_answer: [a, b]\n", "line 2: the expected answer must be one text"},
		"a conversation q.jsonl":         {`{"user_input":[{"content":"hi","type":"human"},{"content":"Hello","type":"ai"}]}`, "the question must be one text"},
		"a hash sign q.yaml":             {"- question: q\n  answer: Issue #4\n", `line 2: expected answer: YAML drops "#4"`},
		"a comma in braces q.yaml":       {"- {question: q, answer: tea, coffee}\n", `at the comma before "coffee"`},
		"a tag q.yaml":                   {"- question: q\n  answer: !important rule\n", "as a tag"},
		"a lost dash q.yaml":             {"- question: q\n  question: r\n", `line 2: the key "question" appears twice`},
		"a colon q.yaml":                 {"- question: q\n  answer: note: x\n", "line 2: invalid YAML"},
		"a last comma q.json":            {"[\n{\"question\":\"q\"},\n]", "line 3: invalid JSON: a comma follows the last item"},
		"an unquoted comma q.csv":        {"question,answer,notes\nq,a,\nr,b, c,\n", "line 3: the row has 4 cells and the header has 3"},
		"a comma in the first row q.csv": {"question,answer,notes\nr,b, c,\nq,a,\n", "line 2: the row has 4 cells"},
		"an unclosed quote q.csv":        {"question,answer\nq,\"a\nr,\"b\"\n", "line 2: a quoted cell is not closed"},
		"a cut list q.csv":               {"question,contexts\nq,\"['x', 'y\"\n", "line 2: the evidence starts as a list"},
		"an elided array q.csv":          {"question,contexts\nq,['x' ... 'y']\n", "starts as a list"},
		"a failed lookup q.csv":          {"question,answer\nq,#N/A\n", "spreadsheet's error"},
		"a table in deepeval q.csv":      {"input,expected_output,context\nq,a,\"| x |\n|---|\"\n", "save the set as JSON"},
		"uneven columns q.json":          {`{"question":["q","r"],"answer":["a"]}`, `"answer" has 1 values and "question" has 2`},
		"two splits q.json":              {`{"train":[{"question":"q"}],"test":[{"question":"r"}]}`, `golden.Columns{Sheet: "train"}`},
		"the header reordered q.csv":     {"question,answer\nq,a\n\nAnswer,Question\nb,r\n", "line 4: the header comes again"},
		"truths and another q.json":      {`{"question":"q","ground_truths":["a"],"ground_truth":"b"}`, "and they differ"},
		"defaults elsewhere q.yaml":      {"defaultTest: file://d.yaml\ntests:\n- vars: {query: q}\n", "line 1: the defaultTest is in"},
		"vars elsewhere q.yaml":          {"- vars: {query: q}\n- vars: file://v.yaml\n", "line 2: the test's vars are in"},
		"a circular $ref q.yaml": {
			"assertionTemplates: {t: &r {$ref: '#/assertionTemplates/t'}}\ntests: [{vars: {query: q}, assert: [*r]}]\n", "only a test's $ref",
		},
		"two assertions q.csv":   {"query,__expected1,__expected2\nq,equals:a,similar:b\n", "two expected answers"},
		"a template q.yaml":      {"- vars: {query: q}\n  assert: [{type: equals, value: '{{ x | trim }}'}]\n", "only promptfoo can fill in"},
		"tests elsewhere q.yaml": {"tests: file://tests.csv\n", "load that file"},
		"a file outside q.yaml":  {"- vars: {query: q, context: 'file://../notes.txt'}\n", "only files below"},
		"a newer format q.yaml":  {"ragtest: 3\npairs: [{question: q}]\n", "upgrade ragtest"},
		"no import q.xlsx":       {"PK", `import _ "github.com/ragtest/ragtest/golden/xlsx"`},
		"Parquet q.parquet":      {"PAR1", "save it as .csv"},
		"a pointer q.jsonl":      {"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"},
		"terminal codes q.csv":   {"id,question\n\x1b[2J,q\n\x1b[2J,r\n", `duplicate ID "\x1b[2J"`},
	} {
		t.Run(name, func(t *testing.T) {
			path := write(t, name, c.content)
			pairs, err := golden.Load(path)
			require.ErrorContains(t, err, c.want)
			assert.ErrorContains(t, err, path)
			assert.Nil(t, pairs)
		})
	}
}

func TestOneErrorListsEveryProblem(t *testing.T) {
	path := write(t, "q.jsonl", `{"id": "a", "question": "q", "expected_answer": "x"}
{"id": "b", "question": "r"}
{"id": "c", "question": "s

{"id": "a", "question": " ", "expected_answer": "x"}
`)
	_, err := golden.Load(path)
	require.Error(t, err)
	assert.Equal(t, `4 problems:
q, line 2: no expected answer, though 2 of 3 pairs have one; give every pair one, or none, or mark it as unanswerable
q, line 3: invalid JSON: a string is not closed
q, line 5: the question is empty
q, line 5: duplicate ID "a", first on line 1`, strings.ReplaceAll(err.Error(), path, "q"))
}

func TestMissingFile(t *testing.T) {
	_, err := golden.Load(filepath.Join(t.TempDir(), "q.csv"))
	assert.ErrorIs(t, err, fs.ErrNotExist)
}

func TestColumns(t *testing.T) {
	path := write(t, "q.csv", "Nr;Frage;question;Lösung;Zitat;Datei;Thema;answer\n1;q;old;a;x;a.md;s, t;b\n")
	named := golden.Columns{ID: "nr", Question: "FRAGE", ExpectedAnswer: "Lösung", Evidence: "Zitat", Doc: "Datei", Tags: "Thema"}
	assert.Equal(t, []golden.Pair{{
		ID: "1", Question: "q", ExpectedAnswer: "a", Evidence: []golden.Evidence{{Doc: "a.md", Text: "x"}},
		Tags: []string{"s", "t"}, Meta: map[string]string{"question": "old", "answer": "b"},
	}}, named.Pairs(t, path))

	_, err := golden.Columns{Evidence: "Beleg"}.Load(path)
	assert.ErrorContains(t, err, `golden.Columns.Evidence is "Beleg"`)
	_, err = golden.Columns{Sheet: "test"}.Load(path)
	assert.ErrorContains(t, err, `there is no sheet "test"`)

	path = write(t, "q.jsonl", `{"question":"q","answer":"a","contexts":["x"]}`)
	assert.Equal(t, "q=a[x]", brief(golden.Columns{ExpectedAnswer: "answer"}.Pairs(t, path)))
	assert.Equal(t, "q=", brief(golden.Columns{ExpectedAnswer: "-", Evidence: "-"}.Pairs(t, path)))

	path = write(t, "q.json", `{"train":[{"question":"q"}],"test":[{"question":"r"}]}`)
	assert.Equal(t, "r=", brief(golden.Columns{Sheet: "test"}.Pairs(t, path)))
}

func TestOtherColumnsLandInMeta(t *testing.T) {
	p := golden.Pairs(t, write(t, "q.json", `[{"name":"n","input":"q","answers":["a","b","a"],"tier":1.0,"by":{"x":[true,"<y>"]},
		"nothing":null,"metadata":{"flow":"rag","tier":"top"}}]`))[0]
	assert.Equal(t, "n", p.ID)
	assert.Equal(t, "a", p.ExpectedAnswer)
	assert.Equal(t, map[string]string{
		"name": "n", "tier": "1.0", "by": `{"x":[true,"<y>"]}`, "flow": "rag", "metadata.tier": "top", "other_answers": `["b"]`,
	}, p.Meta)
}

func TestDerivedIDsOutliveEdits(t *testing.T) {
	before := golden.Pairs(t, write(t, "q.csv", ",question\n0,Où est l'entrée ?\n1,几点？\n"))
	after := golden.Pairs(t, write(t, "q.yaml", "- New?\n- 几点？\n- \"Ou\u0300 est  \\nl’entre\u0301e\u00a0?\"\n"))
	assert.Equal(t, before[0].ID, after[2].ID)
	assert.Regexp(t, `^ou-est-lentree-[0-9a-f]{12}$`, before[0].ID)
	assert.Equal(t, before[1].ID, after[1].ID)
	assert.NotEqual(t, after[0].ID, after[1].ID)
}

func TestPromptfooFilesAreIncluded(t *testing.T) {
	path := write(t, "q.yaml", "- vars: {query: q, context: 'file://menu.txt', logo: 'file://logo.png'}\n")
	require.NoError(t, os.WriteFile(filepath.Join(filepath.Dir(path), "menu.txt"), []byte("Soup.\n"), 0o600))
	assert.Equal(t, "q=[Soup.]", brief(golden.Pairs(t, path)))
}

// recorder stands in for a test.
type recorder struct {
	testing.TB
	logs, fatal string
}

func (r *recorder) Logf(format string, args ...any)   { r.logs += fmt.Sprintf(format, args...) }
func (r *recorder) Fatalf(format string, args ...any) { r.fatal += fmt.Sprintf(format, args...) }

func TestWarningsAndErrorsReachTheTest(t *testing.T) {
	r := &recorder{TB: t}
	pairs := golden.Pairs(r, write(t, "q.yaml", "- id: a # kept quiet\n  question: q\n  answer: Press # to go on\n"))
	assert.Equal(t, "q=Press", brief(pairs))
	assert.Contains(t, r.logs, `line 3: expected answer: YAML drops "# to go on" as a comment`)
	assert.NotContains(t, r.logs, "kept quiet")

	golden.Pairs(r, write(t, "q.csv", "Question,Solution\nq,a\n"))
	assert.Contains(t, r.logs, `"Solution" went to Meta`)
	golden.Pairs(r, write(t, "q.csv", "Question,Response\nq,a\n"))
	assert.Contains(t, r.logs, `load with golden.Columns{ExpectedAnswer: "Response"}`)
	assert.Empty(t, r.fatal)

	golden.Pairs(r, write(t, "q.csv", ""))
	assert.Contains(t, r.fatal, "the file is empty")
	golden.Docs(r, t.TempDir())
	assert.Contains(t, r.fatal, "holds no documents")
}

func TestTheLogNamesASetsGuessedEncoding(t *testing.T) {
	r := &recorder{TB: t}
	golden.Pairs(r, write(t, "q.csv", "question,answer\nCafé?,€3\n"))
	assert.Empty(t, r.logs)

	path := write(t, "q.csv", "question,answer\nCaf\xe9?,\x803\n")
	assert.Equal(t, "Café?=€3", brief(golden.Pairs(r, path)))
	assert.Contains(t, r.logs, "q.csv: is not Unicode and was read as Windows-1252")

	answers, err := dataset.LoadAnswers(path)
	require.NoError(t, err)
	assert.Contains(t, answers.Warnings[0], "q.csv: is not Unicode and was read as Windows-1252")

	path = write(t, "q.yaml", "- vars: {query: q, context: 'file://menu.txt'}\n")
	require.NoError(t, os.WriteFile(filepath.Join(filepath.Dir(path), "menu.txt"), []byte("Caf\xe9 soup is \x803."), 0o600))
	assert.Equal(t, "q=[Café soup is €3.]", brief(golden.Pairs(r, path)))
	assert.Contains(t, r.logs, `q.yaml: "menu.txt": is not Unicode and was read as Windows-1252`)
}

func TestLoadNotesWhereEachPairIs(t *testing.T) {
	path := write(t, "q.csv", "Title\nid,question\na,\"two\nlines\"\n\nb,r\n")
	pair := golden.Pairs(t, path)[1]
	file, line, ok := origin.Lookup(pair.ID, pair.Question)
	assert.True(t, ok)
	assert.Equal(t, path, file)
	assert.Equal(t, 6, line)
}

func TestLimits(t *testing.T) {
	testkit.SkipUnderRace(t)
	laughs := "a0: &a0 [x, x]\n"
	for i := range 60 {
		laughs += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	for name, c := range map[string]struct{ content, want string }{
		"deep q.json":       {strings.Repeat("[", 6e6), "limit of 100 levels"},
		"defaults q.yaml":   {"defaultTest: {vars: {x: " + strings.Repeat("x", 1e6) + "}}\ntests:" + strings.Repeat("\n- vars: {query: q}", 1100), "past the limit of 1 GiB"},
		"deep q.yaml":       {strings.Repeat("[", 200) + strings.Repeat("]", 200), "limit of 100 levels"},
		"deeper q.yaml":     {strings.Repeat("- ", 2e4), "limit of 100 levels"},
		"deep cell q.csv":   {"question,contexts\nq,['x' " + strings.Repeat("[", 1e5), "limit of 100 levels"},
		"wide q.csv":        {"question\nq" + strings.Repeat(",", 2e4), "limit of 16384 cells"},
		"aliases q.yaml":    {laughs, "aliases expand past the limit"},
		"long alias q.yaml": {"- &a " + strings.Repeat("x", 1e5) + strings.Repeat("\n- *a", 1e3), "aliases expand past the limit"},
		"a cycle q.yaml":    {"&a [*a]", "contains itself"},
		"many q.yaml":       {"[" + strings.Repeat("0,", 5e6), "limit of 5 million values"},
		"many q.json":       {"[" + strings.Repeat("0,", 5e6), "limit of 5 million values"},
		"many q.csv":        {"question" + strings.Repeat("\n"+strings.Repeat("0,", 1e3), 5e3), "limit of 5 million values"},
		"many faults q.csv": {"question" + strings.Repeat("\nq", 1501), "\nand 500 more"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := golden.Load(write(t, name, c.content))
			assert.ErrorContains(t, err, c.want)
		})
	}
	path := write(t, "q.jsonl", "")
	require.NoError(t, os.Truncate(path, 256<<20+1))
	_, err := golden.Load(path)
	assert.ErrorContains(t, err, "limit of 256 MiB")
}
