package dataset

import (
	"slices"
	"strings"

	"github.com/ragtest/ragtest/internal/load/syntax"
)

// fromToolFile reads the files that only one tool writes, and reports whether v is one.
func (l *loader) fromToolFile(v syntax.Value) bool {
	columns, data := v.Get("columns"), v.Get("data")
	switch tests, results := v.Get("tests"), v.Get("results").Get("results"); {
	case results.Kind == syntax.List: // promptfoo's output, which repeats its tests under "config"
		l.fromList(results, syntax.Value{})
	case tests.Scalar() && strings.Contains(tests.Text, "."):
		l.fail(tests.Line, "the tests are in %s; load that file", quote(tests.Text))
	case v.Get("defaultTest").Scalar():
		l.fail(v.Get("defaultTest").Line, "the defaultTest is in %s, and may hold expected answers; write it here", quote(v.Get("defaultTest").Text))
	case !v.Get("scenarios").Blank() && (!v.Get("prompts").Blank() || !tests.Blank()):
		l.fail(v.Get("scenarios").Line, "promptfoo's scenarios cannot be read; list each question under tests")
	case columns.Kind == syntax.List && len(data.Items) > 0 && data.Items[0].Kind == syntax.List:
		l.fromSplit(columns, data)
	case v.Get("queries").Kind == syntax.Object && (v.Get("relevant_docs").Kind == syntax.Object || v.Get("responses").Kind == syntax.Object):
		l.fromLlamaIndex(v)
	default:
		return false
	}
	return true
}

// flattened lifts the fields that LangSmith and MTRAG nest in a row. Other rows stay as they are.
func (l *loader) flattened(row syntax.Value) syntax.Value {
	inputs, outputs, targets := row.Get("inputs"), row.Get("outputs"), row.Get("targets")
	if inputs.Kind != syntax.Object && len(targets.Items) != 1 {
		return row
	}
	switch main, _ := l.mainField(row); {
	case inputs.Kind == syntax.Object && (main.Key == "inputs" || main.Key == ""):
		row.Items = slices.DeleteFunc(slices.Clone(row.Items), func(m syntax.Value) bool {
			return m.Key == "inputs" || m.Key == "outputs" && m.Kind == syntax.Object
		})
		row.Items = append(row.Items, inputs.Items...)
		if outputs.Kind == syntax.Object {
			row.Items = append(row.Items, outputs.Items...)
		}
	case len(main.Items) > 0 && main.Items[0].Get("speaker").Scalar() && len(targets.Items) == 1:
		row.Items = slices.DeleteFunc(slices.Clone(row.Items), func(m syntax.Value) bool { return m.Key == "targets" })
		row.Items = append(row.Items, targets.Items[0].Get("text").WithKey("expected_answer"))
	}
	return row
}

// fromSplit reads what pandas writes with orient="split".
func (l *loader) fromSplit(columns, data syntax.Value) {
	for _, row := range data.Items {
		if row.Kind != syntax.List || len(row.Items) != len(columns.Items) {
			l.fail(row.Line, "the row has %d values and there are %d columns", len(row.Items), len(columns.Items))
			continue
		}
		fields := make([]syntax.Value, len(row.Items))
		for i, cell := range row.Items {
			fields[i] = cell.WithKey(columns.Items[i].Text)
		}
		l.addRow(row.Line, fields...)
	}
}

func isSQuAD(v syntax.Value) bool {
	return v.Get("paragraphs").Kind == syntax.List && v.Get("question").Blank() || v.Get("qas").Kind == syntax.List
}

// fromSQuAD reads an article or a paragraph. The paragraph is the evidence:
// answer_start counts code points within it, so it is no offset into a document.
func (l *loader) fromSQuAD(v, title syntax.Value) {
	if own := v.Get("title"); own.Scalar() {
		title = own
	}
	for _, paragraph := range v.Get("paragraphs").Items {
		l.fromSQuAD(paragraph, title)
	}
	shared := syntax.Value{Kind: syntax.Object, Items: []syntax.Value{v.Get("context").WithKey("context"), title.WithKey("title")}}
	for _, qa := range v.Get("qas").Items {
		if qa.Kind != syntax.Object {
			l.fail(qa.Line, "found %s where a question should be", quote(qa.String()))
			continue
		}
		l.rows = append(l.rows, qa.WithDefaults(shared))
	}
}

// fromLlamaIndex reads an EmbeddingQAFinetuneDataset or a QueryResponseDataset,
// which are maps from the ID of a query.
func (l *loader) fromLlamaIndex(v syntax.Value) {
	corpus, relevant, responses := byKey(v.Get("corpus").Items), byKey(v.Get("relevant_docs").Items), byKey(v.Get("responses").Items)
	answer := "reference_answer"
	if l.vocab.answers {
		answer = "response"
	}
	for _, q := range v.Get("queries").Items {
		contexts := syntax.Value{Kind: syntax.List, Key: "reference_contexts", Line: q.Line}
		for _, node := range relevant[q.Key].Items {
			passage, ok := corpus[node.Text]
			if !ok {
				l.fail(node.Line, "the relevant document %s is not in the corpus", quote(node.Text))
			}
			contexts.Items = append(contexts.Items, passage)
		}
		l.addRow(q.Line, stringValue("id", q.Key, q.Line), q.WithKey("query"), contexts, responses[q.Key].WithKey(answer))
	}
}
