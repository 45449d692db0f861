package golden_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/load/dataset"
)

func TestMergeConflictsAreRefused(t *testing.T) {
	// In each file, the conflict is between two versions of one line.
	files := map[string]struct{ before, ours, theirs, after string }{
		"one column q.csv":     {"question\nq\n", "r\n", "s\n", ""},
		"q.csv":                {"question,answer\nq,a\n", "r,b\n", "s,c\n", "t,d\n"},
		"the header q.csv":     {"", "question,answer\n", "question,answer,tags\n", "q,a\n"},
		"inside a cell q.csv":  {"question,answer\nq,\"a\n", "b\n", "c\n", "d\"\n"},
		"a cell's end q.csv":   {"question,answer\nq,\"a\n", "b\"\n", "c\"\n", ""},
		"after a fence q.csv":  {"question,answer\nq,```\n", "r,b\n", "s,c\n", ""},
		"q.tsv":                {"question\tanswer\n", "r\tb\n", "s\tc\n", ""},
		"q.txt":                {"", `{"question":"r"}` + "\n", `{"question":"s"}` + "\n", ""},
		"q.jsonl":              {`{"question":"q","answer":"a"}` + "\n", `{"question":"r"}` + "\n", `{"question":"s"}` + "\n", ""},
		"q.json":               {"[\n", `{"question":"r"}` + "\n", `{"question":"s"}` + "\n", "]\n"},
		"q.yaml":               {"- question: q\n", "- question: r\n", "- question: s\n", ""},
		"inside a block q.yml": {"- question: q\n  answer: |\n", "    b\n", "    c\n", ""},
		"inside quotes q.yml":  {"- question: q\n  answer: \"a\n", "    b\n", "    c\n", "    d\"\n"},
	}
	styles := map[string]string{
		"merge":  "<<<<<<< HEAD\n%s=======\n%s>>>>>>> topic\n",
		"diff3":  "<<<<<<< HEAD\n%s||||||| 1a2b3c4\n=======\n%s>>>>>>> 5d6e7f8 (Add r, s: both)\n",
		"longer": "<<<<<<<<<< ours\n%s==========\n%s>>>>>>>>>> theirs\n",
		"bare":   "<<<<<<<\n%s=======\n%s>>>>>>>\n",
	}
	for name, f := range files {
		t.Run(name, func(t *testing.T) {
			for style, conflict := range styles {
				for _, end := range []string{"\n", "\r\n"} {
					path := write(t, name, strings.ReplaceAll(f.before+fmt.Sprintf(conflict, f.ours, f.theirs)+f.after, "\n", end))
					want := fmt.Sprintf("%s, line %d: has a git merge conflict", path, 1+strings.Count(f.before, "\n"))
					_, err := golden.Load(path)
					assert.ErrorContains(t, err, want, style)
					_, err = dataset.LoadAnswers(path)
					assert.ErrorContains(t, err, want, style)
				}
			}
		})
	}
}

func TestALeftOverConflictMarkerIsRefused(t *testing.T) {
	for _, marker := range []string{"<<<<<<< HEAD", "||||||| base", "=======", ">>>>>>> topic", ">>>>>>> 5d6e7f8 (Add r, s)"} {
		for name, layout := range map[string]string{
			"q.csv":       "question,tags\nq,x\n%s\nr,y\n",
			"q.jsonl":     "{\"question\":\"q\"}\n\n%s\n",
			"q.yaml":      "- question: q\n\n%s\n- question: r\n",
			"saved q.tsv": "question\ttags\nq\tx\n%s\t\n",
		} {
			_, err := golden.Load(write(t, name, fmt.Sprintf(layout, marker)))
			assert.ErrorContains(t, err, "line 3: has a git merge conflict", "%s in %s", marker, name)
		}
	}
}

func TestAMergeConflictInAnIncludedFileIsRefused(t *testing.T) {
	path := write(t, "q.yaml", "- vars: {query: q, context: 'file://menu.txt'}\n")
	require.NoError(t, os.WriteFile(filepath.Join(filepath.Dir(path), "menu.txt"), []byte("Soup\n<<<<<<< HEAD\n3\n=======\n4\n>>>>>>> topic\n"), 0o600))
	_, err := golden.Load(path)
	assert.ErrorContains(t, err, "menu.txt")
	assert.ErrorContains(t, err, "line 2 has a git merge conflict")
}

func TestTextThatLooksLikeAConflictLoads(t *testing.T) {
	const conflict = "<<<<<<< HEAD\nours\n=======\ntheirs\n>>>>>>> topic"
	indented := strings.ReplaceAll("\n"+conflict, "\n", "\n    ")
	for name, c := range map[string]struct{ content, want string }{
		"an underline q.csv":        {"question,answer\nq,\"Refunds\n=======\nNone.\"\n", "q=Refunds\n=======\nNone."},
		"an underlined title q.csv": {"Refunds\n=======\nquestion,answer\nq,a\n", "q=a"},
		"an underline q.yaml":       {"- question: q\n  answer: \"Refunds\n=======\nNone.\"\n", "q=Refunds ======= None."},
		"a string q.jsonl":          {fmt.Sprintf(`{"question":"q","answer":%q}`, conflict), "q=" + conflict},
		"a block q.yaml":            {"- question: q\n  answer: |" + indented, "q=" + conflict},
		"a code fence q.csv":        {"question,answer\nq,\"```\n" + conflict + "\n```\"\n", "q=```\n" + conflict + "\n```"},
		"indented q.csv":            {"question,answer\nq,\"So:" + indented + "\"\n", "q=So:" + indented},
		"one marker a cell q.csv":   {"question,answer\nq,\"Delete\n<<<<<<< HEAD\nfirst.\"\n", "q=Delete\n<<<<<<< HEAD\nfirst."},
		"a question q.csv":          {"question,answer\n<<<<<<< HEAD means what?,a\n", "<<<<<<< HEAD means what?=a"},
		"a quoted question q.csv":   {"question\n\">>>>>>> means what?\"\n", ">>>>>>> means what?="},
		"an empty row q.csv":        {"question|answer|c|d|e|f|g|h\n|||||||\nq|a||||||\n", "q=a"},
	} {
		t.Run(name, func(t *testing.T) {
			assert.Equal(t, c.want, brief(golden.Pairs(t, write(t, name, c.content))))
		})
	}
}

func TestAConflictInACodeFenceIsNoted(t *testing.T) {
	path := write(t, "q.csv", "question,answer\nq,\"```\n<<<<<<< HEAD\nours\n=======\ntheirs\n>>>>>>> topic\n```\"\n")
	_, warnings, err := dataset.Pairs(path, dataset.Names{})
	require.NoError(t, err)
	require.Len(t, warnings, 1)
	assert.Contains(t, warnings[0], "q.csv, line 3: has what looks like a git merge conflict")
}

func TestAConflictThatASpreadsheetSavedAgainIsRefused(t *testing.T) {
	for header, row := range map[string]string{`"question","tags"`: `"%s",""`, "tags,question": ",%s"} {
		content := header + "\n"
		for _, cell := range []string{"q", "<<<<<<< HEAD", "r", "=======", "s", ">>>>>>> topic"} {
			content += fmt.Sprintf(row, cell) + "\n"
		}
		_, err := golden.Load(write(t, "q.csv", content))
		assert.ErrorContains(t, err, "line 3: has a git merge conflict", header)
	}
}
