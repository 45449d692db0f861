package rag_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/evaltest/rag"
	"github.com/ragtest/ragtest/strategies"
)

const noMatch = "I don't know: nothing in the context matches the question."

func TestExtractiveSkipsFrontMatterAndImports(t *testing.T) {
	const fare = "The ferry costs £4."
	for name, c := range map[string]struct{ text, want string }{
		"YAML":                  {"---\ntitle: Ferry fare to Skye\n---\n" + fare, fare},
		"YAML with CRLF":        {"\ufeff---\r\ntitle: Ferry fare to Skye\r\n---\r\n" + fare, fare},
		"YAML that is invalid":  {"---\n\ntitle: Skye: ferry fare\n---\n" + fare, fare},
		"TOML":                  {"+++\ntitle = 'Ferry fare to Skye'\n+++\n" + fare, fare},
		"JSON":                  {"{\n  \"title\": \"Ferry fare to Skye\"\n}\n" + fare, fare},
		"nothing else":          {"---\ntitle: Ferry fare to Skye\n---\n", noMatch},
		"an import":             {"import Fare from '@site/skye/ferry/fare';\n" + fare, fare},
		"an import on lines":    {"import {\n  Skye,\n  Ferry,\n} from \"./fare\"\n\n" + fare, fare},
		"no quote across one":   {"The ferry fare to Skye:\n\nimport X from './x';\n\nTaxis wait.", "The ferry fare to Skye:"},
		"a rule, then prose":    {"---\n\nNote: the ferry fare is £4.\n\n---\nTaxis wait.", "Note: the ferry fare is £4."},
		"prose about imports":   {"import duty from 'Skye' is in the fare.", "import duty from 'Skye' is in the fare."},
		"a Python import":       {"```python\nimport skye.ferry.fare as f\n```", "import skye.ferry.fare as f"},
		"a Go import":           {"```go\nimport \"skye/ferry/fare/v2\"\n```", "import \"skye/ferry/fare/v2\""},
		"an example of imports": {"```js\nimport Fare from './skye/ferry';\n```", "import Fare from './skye/ferry';"},
	} {
		q := rag.Query{Text: "What is the ferry fare to Skye?"}
		alone, err := rag.Extractive{}.Generate(t.Context(), q, loose(c.text))
		require.NoError(t, err)
		assert.Equal(t, c.want, alone, name)

		whole, err := (&rag.Pipeline{Docs: documents(c.text)}).Answer(t.Context(), q)
		require.NoError(t, err)
		assert.Equal(t, c.want, whole.Text, name)
	}
}

func TestPipelineSkipsFrontMatterWhereverChunksAreCut(t *testing.T) {
	const unseen = "---\ntitle: Ferry fares\ndescription: >\n  The ferry fare to Skye.\n\n  All ferry fares.\n---\n" +
		"import {\n  Ferry,\n  Fare,\n} from './skye/ferry';\nexport const ferry = 'fare to Skye';\n\n"
	const body = "A ferry is £4.\n"
	for size := 12; size < len(unseen+body); size++ {
		p := &rag.Pipeline{Docs: []strategies.Document{{ID: "a.mdx", Text: unseen + body}}, Chunker: strategies.Recursive{Size: size}, TopK: 99}
		answer, err := p.Answer(t.Context(), rag.Query{Text: "What is the ferry fare to Skye?"})
		require.NoError(t, err)
		assert.Contains(t, body, answer.Text, "size %d", size)
	}
}

func TestPipelineQuotesAnImportFromTheMiddleOfACodeBlock(t *testing.T) {
	const want = "import Ferry from './ferry';"
	text := "```js\n" + strings.Repeat("// Taxis wait here.\n", 9) + "\n" + want + "\n\n" + strings.Repeat("// Buses run.\n", 9) + "```\n"
	p := &rag.Pipeline{Docs: documents(text), Chunker: strategies.Recursive{Size: 40}}
	answer, err := p.Answer(t.Context(), rag.Query{Text: "How do I import Ferry?"})
	require.NoError(t, err)
	assert.Equal(t, want, answer.Text)
}

func TestExtractiveJudgesACutChunkByItself(t *testing.T) {
	const fare = "The ferry costs £4."
	meta := map[string]string{"title": "Tickets", "summary": "All of the ferry fare to Skye", "topics": `["ferry fare","Skye"]`}
	for name, c := range map[string]struct {
		chunk strategies.Chunk
		want  string
	}{
		"ends inside":         {strategies.Chunk{Text: "---\ntitle: Ferry fare to Skye"}, noMatch},
		"lies inside":         {strategies.Chunk{Start: 9, Text: "summary: All of the ferry fare to", Meta: meta}, noMatch},
		"begins in a value":   {strategies.Chunk{Start: 9, Text: "the ferry fare to Skye\n---\n" + fare, Meta: meta}, fare},
		"begins in a list":    {strategies.Chunk{Start: 9, Text: "- ferry fare\n  - Skye\n---\n" + fare, Meta: meta}, fare},
		"has no Meta":         {strategies.Chunk{Start: 9, Text: "to Skye\ndescription: Ferry fare to Skye\n---\n" + fare}, fare},
		"begins in an import": {strategies.Chunk{Start: 9, Text: "Fare,\n} from './skye/ferry';\n\n" + fare}, fare},
		"ends in an import":   {strategies.Chunk{Text: fare + "\n\nimport Fare from './skye/ferry"}, fare},
		"under the title":     {strategies.Chunk{Text: "---\ntitle: Ferry fare\n---\nPay £4.", Meta: map[string]string{"title": "Ferry fare"}}, "Pay £4."},
		"repeats the summary": {strategies.Chunk{Start: 99, Text: meta["summary"], Meta: meta}, meta["summary"]},
		"is a YAML example":   {strategies.Chunk{Start: 99, Text: "ferry fare: 4\n---\nkind: Bus", Meta: meta}, "ferry fare: 4"},
		"follows a rule":      {strategies.Chunk{Start: 99, Text: "---\nFerry fare: £4\n---\nTaxis wait."}, "Ferry fare: £4"},
	} {
		c.chunk.End = c.chunk.Start + len(c.chunk.Text)
		got, err := rag.Extractive{}.Generate(t.Context(), rag.Query{Text: "What is the ferry fare to Skye?"}, []strategies.Chunk{c.chunk})
		require.NoError(t, err)
		assert.Equal(t, c.want, got, name)
	}
}
