package dataset

import (
	"slices"
	"strconv"
	"strings"

	"github.com/ragtest/ragtest/internal/load/syntax"
)

// version is the newest version of our own format, which a file may state as "ragtest".
const version = 1

// fromValues finds the rows in the documents of a JSON or YAML file.
func (s *set) fromValues(roots []syntax.Value) {
	s.meanings = map[string]meaning{}
	for _, root := range roots {
		if stated := root.Get("ragtest"); stated.Scalar() && stated.Text != strconv.Itoa(version) {
			s.fail(stated.Line, "the file has format version %s, and this ragtest reads version %d; upgrade ragtest", quote(stated.Text), version)
			return
		}
		switch {
		case root.Kind == syntax.List:
			s.fromList(root, syntax.Value{})
		case root.Kind != syntax.Object:
			s.fail(root.Line, "found %s where a list of rows should be", quote(root.Text))
		case len(roots) > 1 && (s.isFlatRow(root) || len(s.lists(root, 0)) == 0):
			s.fromItem(root, syntax.Value{})
		default:
			s.fromObject(root)
		}
	}
}

// fromList adds rows. The defaults are those of a promptfoo configuration.
func (s *set) fromList(list, defaults syntax.Value) {
	if defaults.Kind != syntax.Null {
		for range list.Items { // before the copies take any memory
			if !s.spend(defaults) {
				return
			}
		}
	}
	s.rows = slices.Grow(s.rows, len(list.Items))
	for _, item := range list.Items {
		s.fromItem(item, defaults)
	}
}

func (s *set) fromItem(v, defaults syntax.Value) {
	switch {
	case v.Scalar() && strings.HasPrefix(v.Text, "file://"):
		s.fail(v.Line, "the tests are in %s; load that file", quote(v.Text))
	case v.Scalar() && !s.vocab.answers:
		s.add(v.Line, v.Named("question"))
	case v.Kind != syntax.Object:
		s.fail(v.Line, "found %s where a row with named fields should be", quote(v.String()))
	case strings.HasPrefix(v.Get("vars").Text, "file://"):
		s.fail(v.Line, "the test's vars are in %s; write them here", quote(v.Get("vars").Text))
	case isSQuAD(v):
		s.fromSQuAD(v, syntax.Value{})
	case isPromptfoo(v):
		s.fromPromptfoo(v, defaults)
	case isRagasSample(v):
		rest := v
		rest.Items = slices.DeleteFunc(slices.Clone(v.Items), func(m syntax.Value) bool { return m.Key == "eval_sample" })
		s.rows = append(s.rows, v.Get("eval_sample").Over(rest))
	case isViewerRow(v):
		s.rows = append(s.rows, v.Get("row"))
	default:
		s.rows = append(s.rows, v)
	}
}

// isViewerRow reports whether v is from the rows API of Hugging Face's dataset viewer.
func isViewerRow(v syntax.Value) bool {
	return v.Get("row").Kind == syntax.Object && v.Get("row_idx").Scalar()
}

// isRagasSample reports whether v is a sample of a ragas Testset as pydantic dumps it.
func isRagasSample(v syntax.Value) bool { return v.Get("eval_sample").Kind == syntax.Object }

func (s *set) add(line int32, fields ...syntax.Value) {
	s.rows = append(s.rows, syntax.Value{Kind: syntax.Object, Line: line, Items: fields})
}

// marker returns the member of v that holds its question or answer, or null.
func (s *set) marker(v syntax.Value) (found syntax.Value, tier int) {
	tier = noTier
	if v.Kind != syntax.Object {
		return found, tier
	}
	for _, member := range v.Items {
		m, known := s.meanings[member.Key]
		if !known {
			if m = s.vocab.meaning(member.Key); len(s.meanings) < maxColumns {
				s.meanings[member.Key] = m
			}
		}
		if s.vocab.marks(m) && m.tier < tier {
			found, tier = member, m.tier
		}
	}
	return found, tier
}

func (s *set) isRow(v syntax.Value) bool {
	_, tier := s.marker(v)
	return tier < noTier || isSQuAD(v) || isPromptfoo(v) || isViewerRow(v) || isRagasSample(v)
}

func (s *set) isFlatRow(v syntax.Value) bool {
	m, _ := s.marker(v)
	return m.Scalar()
}

// lists returns the members of a wrapper that are lists of rows, each keyed by its path.
func (s *set) lists(v syntax.Value, depth int) (found []syntax.Value) {
	if !slices.ContainsFunc(v.Items, func(m syntax.Value) bool { return len(m.Items) > 0 && !m.Items[0].Scalar() || m.Kind == syntax.Object }) {
		return nil
	}
	if m, tier := s.marker(v); m.Scalar() && (tier <= 1 || s.vocab.answers) || isSQuAD(v) || isPromptfoo(v) {
		return nil // v is itself a row
	}
	for _, m := range v.Items {
		if m.Kind == syntax.List && slices.ContainsFunc(m.Items, s.isRow) {
			found = append(found, m)
		}
	}
	if len(found) > 0 || depth == 2 {
		return found
	}
	for _, m := range v.Items {
		if m.Kind == syntax.Object {
			for _, inner := range s.lists(m, depth+1) {
				found = append(found, inner.Named(m.Key+"."+inner.Key))
			}
		}
	}
	return found
}

func (s *set) fromObject(v syntax.Value) {
	if s.fromToolFile(v) {
		return
	}
	if lists := s.lists(v, 0); len(lists) > 0 {
		var names []string
		for _, list := range lists {
			names = append(names, list.Key)
		}
		if name, ok := s.pickPart("list", names); ok {
			s.noteTemplates(v.Get("assertionTemplates"))
			s.fromList(lists[slices.Index(names, name)], v.Get("defaultTest"))
		}
		return
	}
	all := func(match func(syntax.Value) bool) bool {
		return len(v.Items) > 0 && !slices.ContainsFunc(v.Items, func(m syntax.Value) bool { return !match(m) })
	}
	switch marker, tier := s.marker(v); {
	case all(s.isRow):
		s.fromKeyed(v)
	case marker.Kind == syntax.List && !slices.ContainsFunc(marker.Items, func(q syntax.Value) bool { return q.Kind == syntax.Object }),
		marker.Kind == syntax.Object && !s.isRow(marker):
		s.fromColumns(v, marker)
	case tier == noTier && s.vocab.answers && all(func(m syntax.Value) bool { return len(m.Items) == 0 }):
		// SQuAD's predictions: {"id": "answer"}.
		for _, m := range v.Items {
			s.add(m.Line, text("id", m.Key, m.Line), m.Named("response"))
		}
	case marker.Scalar() || tier <= 1 || s.isRow(v) && tier == noTier:
		s.fromItem(v, syntax.Value{})
	default:
		// Take the likeliest rows, so that the error shows their columns.
		if i := slices.IndexFunc(v.Items, func(m syntax.Value) bool {
			return m.Kind == syntax.List && (m.Blank() || m.Items[0].Kind == syntax.Object)
		}); i >= 0 {
			s.fromList(v.Items[i], syntax.Value{})
		} else if len(v.Items) > 0 {
			s.rows = append(s.rows, v)
		}
	}
}

func text(key, s string, line int32) syntax.Value {
	return syntax.Value{Kind: syntax.String, Key: key, Text: s, Line: line}
}

// fromKeyed reads {"id": row}, or what pandas writes with orient="index".
func (s *set) fromKeyed(v syntax.Value) {
	for _, row := range v.Items {
		before := len(s.rows)
		if s.fromItem(row, syntax.Value{}); len(s.rows) == before+1 {
			s.rows[before] = s.withID(s.rows[before], row.Key)
		}
	}
}

// withID makes key the ID of a row that has none, unless it is a row number
// beside a question, which gives a steadier ID.
func (s *set) withID(row syntax.Value, key string) syntax.Value {
	for _, m := range row.Items {
		if r := s.column(m.Key, m.Line).role; r == id || r == question && isIndex(key) {
			return row
		}
	}
	row.Items = append(slices.Clip(row.Items), text("id", key, row.Line))
	return row
}

// fromColumns reads {"question": [...], ...}, as Hugging Face's to_dict gives,
// or {"question": {"0": ...}, ...}, as pandas writes.
func (s *set) fromColumns(v, marker syntax.Value) {
	rows := make([]syntax.Value, len(marker.Items))
	index := map[string]int{}
	for i, q := range marker.Items {
		rows[i], index[q.Key] = syntax.Value{Kind: syntax.Object, Line: q.Line}, i
	}
	for _, col := range v.Items {
		switch known := s.vocab.meaning(col.Key).role != other; {
		case col.Kind != marker.Kind && !known:
			continue // about the file, such as its version
		case col.Kind != marker.Kind || len(col.Items) != len(rows):
			s.fail(col.Line, "the column %s has %d values and %s has %d", quote(col.Key), len(col.Items), quote(marker.Key), len(rows))
			return
		}
		for i, cell := range col.Items {
			if col.Kind == syntax.Object {
				var ok bool
				if i, ok = index[cell.Key]; !ok {
					s.fail(cell.Line, "the column %s has the row %s, and %s does not", quote(col.Key), quote(cell.Key), quote(marker.Key))
					return
				}
			}
			rows[i].Items = append(rows[i].Items, cell.Named(col.Key))
		}
	}
	for i, row := range rows {
		if marker.Kind == syntax.Object {
			row = s.withID(row, marker.Items[i].Key)
		}
		s.rows = append(s.rows, row)
	}
}
