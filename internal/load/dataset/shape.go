package dataset

import (
	"slices"
	"strconv"
	"strings"

	"github.com/ragtest/ragtest/internal/load/syntax"
)

// version is the newest version of our own format, which a file or each of its lines
// may state as "ragtest". Version 2 differs in that expectations do not go to Meta as well.
const version = 2

// fromValues finds the rows in the documents of a JSON or YAML file.
func (l *loader) fromValues(roots []syntax.Value) {
	for _, root := range roots {
		root = l.takeVersion2(root)
		if stated := root.Get("ragtest"); stated.Scalar() && stated.Text != "1" {
			l.fail(stated.Line, "the file has format version %s, and this ragtest reads up to version %d; upgrade ragtest", quote(stated.Text), version)
			return
		}
		switch {
		case root.Kind == syntax.List:
			l.fromList(root, syntax.Value{})
		case root.Kind != syntax.Object:
			l.fail(root.Line, "found %s where a list of rows should be", quote(root.Text))
		case len(roots) > 1 && (l.isFlatRow(root) || len(l.rowLists(root, 0)) == 0):
			l.fromItem(root, syntax.Value{})
		default:
			l.fromObject(root)
		}
	}
}

// takeVersion2 notes that a file or a row states version 2, and returns it without that member.
func (l *loader) takeVersion2(v syntax.Value) syntax.Value {
	if stated := v.Get("ragtest"); stated.Text == strconv.Itoa(version) {
		l.version2 = true
		v.Items = slices.DeleteFunc(slices.Clone(v.Items), func(m syntax.Value) bool { return m.Key == stated.Key })
	}
	return v
}

// fromList adds rows. The defaults are those of a promptfoo configuration.
func (l *loader) fromList(list, defaults syntax.Value) {
	if defaults.Kind != syntax.Null {
		for range list.Items { // before the copies take any memory
			if !l.countWork(defaults) {
				return
			}
		}
	}
	l.rows = slices.Grow(l.rows, len(list.Items))
	for _, item := range list.Items {
		l.fromItem(l.takeVersion2(item), defaults)
	}
}

func (l *loader) fromItem(v, defaults syntax.Value) {
	switch {
	case v.Scalar() && strings.HasPrefix(v.Text, "file://"):
		l.fail(v.Line, "the tests are in %s; load that file", quote(v.Text))
	case v.Scalar() && !l.vocab.answers:
		l.addRow(v.Line, v.WithKey("question"))
	case v.Kind != syntax.Object:
		l.fail(v.Line, "found %s where a row with named fields should be", quote(v.String()))
	case strings.HasPrefix(v.Get("vars").Text, "file://"):
		l.fail(v.Line, "the test's vars are in %s; write them here", quote(v.Get("vars").Text))
	case isSQuAD(v):
		l.fromSQuAD(v, syntax.Value{})
	case isPromptfoo(v):
		l.fromPromptfoo(v, defaults)
	case isRagasSample(v):
		rest := v
		rest.Items = slices.DeleteFunc(slices.Clone(v.Items), func(m syntax.Value) bool { return m.Key == "eval_sample" })
		l.rows = append(l.rows, v.Get("eval_sample").WithDefaults(rest))
	case isViewerRow(v):
		l.rows = append(l.rows, v.Get("row"))
	default:
		l.rows = append(l.rows, l.flattened(v))
	}
}

// isViewerRow reports whether v is from the rows API of Hugging Face's dataset viewer.
func isViewerRow(v syntax.Value) bool {
	return v.Get("row").Kind == syntax.Object && v.Get("row_idx").Scalar()
}

// isRagasSample reports whether v is a sample of a ragas Testset as pydantic dumps it.
func isRagasSample(v syntax.Value) bool { return v.Get("eval_sample").Kind == syntax.Object }

func (l *loader) addRow(line int32, fields ...syntax.Value) {
	l.rows = append(l.rows, syntax.Value{Kind: syntax.Object, Line: line, Items: fields})
}

// mainField returns the member of v that holds its question or answer, or null.
func (l *loader) mainField(v syntax.Value) (found syntax.Value, tier int) {
	tier = noTier
	if v.Kind != syntax.Object {
		return found, tier
	}
	for _, member := range v.Items {
		m, known := l.meanings[member.Key]
		if !known {
			if m = l.vocab.meaning(member.Key); len(l.meanings) < maxColumns {
				l.meanings[member.Key] = m
			}
		}
		if l.vocab.isMainField(m) && m.tier < tier {
			found, tier = member, m.tier
		}
	}
	return found, tier
}

func (l *loader) isRow(v syntax.Value) bool {
	_, tier := l.mainField(v)
	return tier < noTier || isSQuAD(v) || isPromptfoo(v) || isViewerRow(v) || isRagasSample(v)
}

func (l *loader) isFlatRow(v syntax.Value) bool {
	m, _ := l.mainField(v)
	return m.Scalar()
}

// rowLists returns the members of a wrapper that are lists of rows, each keyed by its path.
func (l *loader) rowLists(v syntax.Value, depth int) (found []syntax.Value) {
	if !slices.ContainsFunc(v.Items, func(m syntax.Value) bool { return len(m.Items) > 0 && !m.Items[0].Scalar() || m.Kind == syntax.Object }) {
		return nil
	}
	if m, tier := l.mainField(v); m.Scalar() && (tier <= 1 || l.vocab.answers) || isSQuAD(v) || isPromptfoo(v) {
		return nil // v is itself a row
	}
	for _, m := range v.Items {
		if m.Kind == syntax.List && slices.ContainsFunc(m.Items, l.isRow) {
			found = append(found, m)
		}
	}
	if len(found) > 0 || depth == 2 {
		return found
	}
	for _, m := range v.Items {
		if m.Kind == syntax.Object {
			for _, inner := range l.rowLists(m, depth+1) {
				found = append(found, inner.WithKey(m.Key+"."+inner.Key))
			}
		}
	}
	return found
}

func (l *loader) fromObject(v syntax.Value) {
	if l.fromToolFile(v) {
		return
	}
	if lists := l.rowLists(v, 0); len(lists) > 0 {
		var names []string
		for _, list := range lists {
			names = append(names, list.Key)
		}
		if name, ok := l.pickPart("list", names); ok {
			l.assertionTemplates = byKey(v.Get("assertionTemplates").Items)
			l.fromList(lists[slices.Index(names, name)], v.Get("defaultTest"))
		}
		return
	}
	all := func(match func(syntax.Value) bool) bool {
		return len(v.Items) > 0 && !slices.ContainsFunc(v.Items, func(m syntax.Value) bool { return !match(m) })
	}
	switch main, tier := l.mainField(v); {
	case all(l.isRow):
		l.fromKeyed(v)
	case main.Kind == syntax.List && !slices.ContainsFunc(main.Items, func(q syntax.Value) bool { return q.Kind == syntax.Object }),
		main.Kind == syntax.Object && !l.isRow(main):
		l.fromColumns(v, main)
	case tier == noTier && l.vocab.answers && all(func(m syntax.Value) bool { return len(m.Items) == 0 }):
		// SQuAD's predictions: {"id": "answer"}.
		for _, m := range v.Items {
			l.addRow(m.Line, stringValue("id", m.Key, m.Line), m.WithKey("response"))
		}
	case main.Scalar() || tier <= 1 || l.isRow(v) && tier == noTier:
		l.fromItem(v, syntax.Value{})
	default:
		// Take the likeliest rows, so that the error shows their columns.
		if i := slices.IndexFunc(v.Items, func(m syntax.Value) bool {
			return m.Kind == syntax.List && (m.Blank() || m.Items[0].Kind == syntax.Object)
		}); i >= 0 {
			l.fromList(v.Items[i], syntax.Value{})
		} else if len(v.Items) > 0 {
			l.rows = append(l.rows, l.flattened(v))
		}
	}
}

func stringValue(key, s string, line int32) syntax.Value {
	return syntax.Value{Kind: syntax.String, Key: key, Text: s, Line: line}
}

func listValue(key string, texts []string, line int32) syntax.Value {
	list := syntax.Value{Kind: syntax.List, Key: key, Line: line}
	for _, t := range texts {
		list.Items = append(list.Items, stringValue("", t, line))
	}
	return list
}

// member returns the member of an object with the first of the keys that it has,
// whatever its case and punctuation, or null.
func member(v syntax.Value, keys ...string) (found syntax.Value) {
	if v.Kind != syntax.Object {
		return found
	}
	best := len(keys)
	for _, m := range v.Items {
		if i := slices.Index(keys[:best], keyOf(m.Key)); i >= 0 && m.Kind != syntax.Null {
			found, best = m, i
		} else if i >= 0 && found.Key == "" {
			found = m
		}
	}
	return found
}

func byKey(members []syntax.Value) map[string]syntax.Value {
	index := map[string]syntax.Value{}
	for _, m := range members {
		index[m.Key] = m
	}
	return index
}

// fromKeyed reads {"id": row}, or what pandas writes with orient="index".
func (l *loader) fromKeyed(v syntax.Value) {
	for _, row := range v.Items {
		before := len(l.rows)
		if l.fromItem(row, syntax.Value{}); len(l.rows) == before+1 {
			l.rows[before] = l.withID(l.rows[before], row.Key)
		}
	}
}

// withID makes key the ID of a row that has none, unless it is a row number
// beside a question, which gives a steadier ID.
func (l *loader) withID(row syntax.Value, key string) syntax.Value {
	for _, m := range row.Items {
		if r := l.column(m.Key, m.Line).role; r == id || r == question && isIndex(key) {
			return row
		}
	}
	row.Items = append(slices.Clip(row.Items), stringValue("id", key, row.Line))
	return row
}

// fromColumns reads {"question": [...], ...}, as Hugging Face's to_dict gives,
// or {"question": {"0": ...}, ...}, as pandas writes.
func (l *loader) fromColumns(v, main syntax.Value) {
	rows := make([]syntax.Value, len(main.Items))
	index := map[string]int{}
	for i, q := range main.Items {
		rows[i], index[q.Key] = syntax.Value{Kind: syntax.Object, Line: q.Line}, i
	}
	for _, col := range v.Items {
		switch known := l.vocab.meaning(col.Key).role != other; {
		case col.Kind != main.Kind && !known:
			continue // about the file, such as its version
		case col.Kind != main.Kind || len(col.Items) != len(rows):
			l.fail(col.Line, "the column %s has %d values and %s has %d", quote(col.Key), len(col.Items), quote(main.Key), len(rows))
			return
		}
		for i, cell := range col.Items {
			if col.Kind == syntax.Object {
				var ok bool
				if i, ok = index[cell.Key]; !ok {
					l.fail(cell.Line, "the column %s has the row %s, and %s does not", quote(col.Key), quote(cell.Key), quote(main.Key))
					return
				}
			}
			rows[i].Items = append(rows[i].Items, cell.WithKey(col.Key))
		}
	}
	for i, row := range rows {
		if main.Kind == syntax.Object {
			row = l.withID(row, main.Items[i].Key)
		}
		l.rows = append(l.rows, row)
	}
}
