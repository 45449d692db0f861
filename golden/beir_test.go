package golden_test

import (
	"bytes"
	"fmt"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/strategies"
)

const (
	beirCorpus = `{"_id": "007", "title": "Pool", "text": "Opens at 9.", "metadata": {"url": "u"}}
{"_id": "d2", "title": "", "text": "Gym.\r\nShut."}
{"_id": "empty", "title": "", "text": ""}
`
	beirQueries = `{"_id": "1", "text": "Pool?"}` + "\n" + `{"_id": "2", "text": "Unjudged?"}` + "\n" + `{"_id": 3, "text": "Gym?", "metadata": {}}`
)

var beirDocs = []strategies.Document{
	{ID: "007", Text: "Pool\n\nOpens at 9.", Meta: map[string]string{"title": "Pool", "url": "u"}},
	{ID: "d2", Text: "Gym.\nShut."},
	{ID: "empty"},
}

func writeBEIR(t testing.TB, corpus, queries, qrels string) string {
	t.Helper()
	dir := t.TempDir()
	require.NoError(t, os.Mkdir(filepath.Join(dir, "qrels"), 0o700))
	for name, content := range map[string]string{"corpus.jsonl": corpus, "queries.jsonl": queries, "qrels/test.tsv": qrels} {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
	}
	return dir
}

func TestLoadBEIR(t *testing.T) {
	for name, qrels := range map[string]string{
		"a header":      "query-id\tcorpus-id\tscore\n3\td2\t1\n1\t007\t2\n1\tempty\t0\n",
		"no header":     "1\t007\t2\r\n1\tempty\t-1\r\n\r\n3\td2\t1.0\r\n3\td2\t1\r\n1\tgone\t0",
		"another order": "Judged in May\nscore,doc_id,qid,note\n2,007,1,\n0,empty,1,dull\n1,d2,3,\n",
		"TREC's":        "1 0  007 2\n1 0 empty 0\n3 0 d2 1\n",
	} {
		pairs, docs, err := golden.LoadBEIR(writeBEIR(t, beirCorpus, beirQueries, qrels), "test")
		require.NoError(t, err, name)
		assert.Equal(t, beirDocs, docs, name)
		assert.Equal(t, []golden.Pair{
			{ID: "1", Question: "Pool?", Sources: map[string]int{"007": 2, "empty": 0}},
			{ID: "3", Question: "Gym?", Sources: map[string]int{"d2": 1}},
		}, pairs, name)
	}
}

func TestLoadBEIRRefusals(t *testing.T) {
	for qrels, want := range map[string]string{
		"1\t007\t1\n9\t007\t1\n":       `test.tsv, line 2: the query "9" is missing`,
		"1\t007\t1\n1\t007\t2\n":       `line 2: the document "007" has the grades 1 and 2`,
		"1\t007\t0.5\n":                `line 1: the grade is "0.5"`,
		"1\t007\t1\n3\t007\n":          `line 2: found "3", "007" where`,
		"query-id\tcorpus-id\tscore\n": "judges no queries",
	} {
		_, _, err := golden.LoadBEIR(writeBEIR(t, beirCorpus, beirQueries, qrels), "test")
		assert.ErrorContains(t, err, want)
	}
	_, _, err := golden.LoadBEIR(writeBEIR(t, beirCorpus, beirQueries, ""), "dev")
	require.ErrorIs(t, err, fs.ErrNotExist)
	assert.ErrorContains(t, err, `(found "test")`)
	_, _, err = golden.LoadBEIR(t.TempDir(), "test")
	assert.ErrorIs(t, err, fs.ErrNotExist)
}

func TestLoadBEIRKeepsAMissingRelevantDocument(t *testing.T) {
	var logs bytes.Buffer
	defer log.SetOutput(log.Writer())
	log.SetOutput(&logs)
	pairs, _, err := golden.LoadBEIR(writeBEIR(t, beirCorpus, beirQueries, "1\t007\t1\n1\tgone\t1\n"), "test")
	require.NoError(t, err)
	assert.Equal(t, map[string]int{"007": 1, "gone": 1}, pairs[0].Sources)
	assert.Contains(t, logs.String(), `line 2: the relevant document "gone" is not in corpus.jsonl`)
}

func TestDocumentsInJSONL(t *testing.T) {
	path := write(t, "corpus.jsonl", beirCorpus)
	assert.Equal(t, beirDocs, golden.Docs(t, path))

	r := &recorder{TB: t}
	assert.Equal(t, []strategies.Document{{ID: "corpus.jsonl", Text: beirCorpus}}, golden.Docs(r, filepath.Dir(path)))
	assert.Contains(t, r.logs, "is read as one document")

	path = write(t, "docs.ndjson", `{"id": 1e3, "content": "a"}`+"\n"+`{"doc_id": "old/b.md", "contents": "b"}`)
	assert.Equal(t, []strategies.Document{{ID: "1e3", Text: "a"}}, golden.Corpus{Exclude: []string{"old"}}.Docs(t, path))

	for content, want := range map[string]string{
		beirCorpus + beirCorpus:       `line 4: duplicate ID "007", first on line 1`,
		`{"text": "a"}`:               `found no "_id" or "id"`,
		`{"id": "a", "article": "b"}`: `found no "text"`,
		beirCorpus + `{"_id": "a`:     "line 4: invalid JSON",
		"\n":                          "the file is empty",
	} {
		_, err := golden.LoadDocs(write(t, "corpus.jsonl", content))
		assert.ErrorContains(t, err, want)
	}
}

// BenchmarkLoadBEIR shows linear time as equal ns/doc at both sizes.
func BenchmarkLoadBEIR(b *testing.B) {
	for _, n := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			var corpus, queries, qrels strings.Builder
			for i := range n {
				fmt.Fprintf(&corpus, `{"_id": "d%d", "title": "Loans", "text": %q}`+"\n", i, strings.Repeat("Items go out for three weeks. ", 30))
				fmt.Fprintf(&qrels, "q%d\td%d\t1\n", i/10, i)
				if i%10 == 0 {
					fmt.Fprintf(&queries, `{"_id": "q%d", "text": "How long?"}`+"\n", i/10)
				}
			}
			dir := writeBEIR(b, corpus.String(), queries.String(), qrels.String())
			b.ReportAllocs()
			for b.Loop() {
				_, _, err := golden.LoadBEIR(dir, "test")
				require.NoError(b, err)
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*n), "ns/doc")
		})
	}
}
