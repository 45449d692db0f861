package dataset

import (
	"strings"

	"github.com/ragtest/ragtest/internal/tree"
)

// fromToolFile reads the files that only one tool writes, and reports whether v is one.
func (s *set) fromToolFile(v tree.Value) bool {
	columns, data := v.Get("columns"), v.Get("data")
	switch tests, results := v.Get("tests"), v.Get("results").Get("results"); {
	case results.Kind == tree.List: // promptfoo's output, which repeats its tests under "config"
		s.fromList(results, tree.Value{})
	case tests.Scalar() && strings.Contains(tests.Text, "."):
		s.fail(tests.Line, "the tests are in %s; load that file", quote(tests.Text))
	case v.Get("defaultTest").Scalar():
		s.fail(v.Get("defaultTest").Line, "the defaultTest is in %s, and may hold expected answers; write it here", quote(v.Get("defaultTest").Text))
	case !v.Get("scenarios").Blank() && (!v.Get("prompts").Blank() || !tests.Blank()):
		s.fail(v.Get("scenarios").Line, "promptfoo's scenarios cannot be read; list each question under tests")
	case columns.Kind == tree.List && len(data.Items) > 0 && data.Items[0].Kind == tree.List:
		s.fromSplit(columns, data)
	case v.Get("queries").Kind == tree.Object && (v.Get("relevant_docs").Kind == tree.Object || v.Get("responses").Kind == tree.Object):
		s.fromLlamaIndex(v)
	default:
		return false
	}
	return true
}

// fromSplit reads what pandas writes with orient="split".
func (s *set) fromSplit(columns, data tree.Value) {
	for _, row := range data.Items {
		if row.Kind != tree.List || len(row.Items) != len(columns.Items) {
			s.fail(row.Line, "the row has %d values and there are %d columns", len(row.Items), len(columns.Items))
			continue
		}
		fields := make([]tree.Value, len(row.Items))
		for i, cell := range row.Items {
			fields[i] = cell.Named(columns.Items[i].Text)
		}
		s.add(row.Line, fields...)
	}
}

func isSQuAD(v tree.Value) bool {
	return v.Get("paragraphs").Kind == tree.List && v.Get("question").Blank() || v.Get("qas").Kind == tree.List
}

// fromSQuAD reads an article or a paragraph. The paragraph is the evidence:
// answer_start counts code points within it, so it is no offset into a document.
func (s *set) fromSQuAD(v, title tree.Value) {
	if own := v.Get("title"); own.Scalar() {
		title = own
	}
	for _, paragraph := range v.Get("paragraphs").Items {
		s.fromSQuAD(paragraph, title)
	}
	shared := tree.Value{Kind: tree.Object, Items: []tree.Value{v.Get("context").Named("context"), title.Named("title")}}
	for _, qa := range v.Get("qas").Items {
		if qa.Kind != tree.Object {
			s.fail(qa.Line, "found %s where a question should be", quote(qa.String()))
			continue
		}
		s.rows = append(s.rows, qa.Over(shared))
	}
}

// fromLlamaIndex reads an EmbeddingQAFinetuneDataset or a QueryResponseDataset,
// which are maps from the ID of a query.
func (s *set) fromLlamaIndex(v tree.Value) {
	byKey := func(name string) map[string]tree.Value {
		m := map[string]tree.Value{}
		for _, member := range v.Get(name).Items {
			m[member.Key] = member
		}
		return m
	}
	corpus, relevant, responses := byKey("corpus"), byKey("relevant_docs"), byKey("responses")
	answer := "reference_answer"
	if s.vocab.answers {
		answer = "response"
	}
	for _, q := range v.Get("queries").Items {
		contexts := tree.Value{Kind: tree.List, Key: "reference_contexts", Line: q.Line}
		for _, node := range relevant[q.Key].Items {
			passage, ok := corpus[node.Text]
			if !ok {
				s.fail(node.Line, "the relevant document %s is not in the corpus", quote(node.Text))
			}
			contexts.Items = append(contexts.Items, passage)
		}
		s.add(q.Line, text("id", q.Key, q.Line), q.Named("query"), contexts, responses[q.Key].Named(answer))
	}
}
