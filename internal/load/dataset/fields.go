package dataset

import (
	"slices"
	"strconv"
	"strings"

	"github.com/ragtest/ragtest/internal/load/syntax"
	"github.com/ragtest/ragtest/internal/load/textfile"
)

// Passage is a quote or a retrieved chunk.
type Passage struct {
	Doc, Text string
	Start     *int
}

// trusted reports a doubt about a value that is about to be used.
func (s *set) trusted(v syntax.Value, as role) bool {
	switch {
	case v.Doubt == nil:
	case v.Doubt.Fatal:
		s.fail(v.Line, "%s: %s", as, v.Doubt.Why)
		return false
	case as != id && as != tags && as != doc:
		s.warn(v.Line, "%s: %s", as, v.Doubt.Why)
	}
	return true
}

// text reads a value that must be one text, and reports false after a problem.
func (s *set) text(v syntax.Value, as role) (string, bool) {
	if v.Kind == syntax.List && len(v.Items) == 1 {
		return s.text(v.Items[0], as)
	}
	if len(v.Items) > 0 {
		s.fail(v.Line, "the %s must be one text, but is %s", as, quote(v.String()))
		return "", false
	}
	return textfile.Newlines(strings.TrimSpace(v.Text)), s.trusted(v, as)
}

// embedded returns the list or object that a string spells in JSON or Python.
// Text that merely starts with a bracket is returned as it is.
func (s *set) embedded(v syntax.Value, as role) (syntax.Value, bool) {
	source := strings.TrimSpace(v.Text)
	if len(source) < 2 || source[0] != '[' && source[0] != '{' || v.Doubt != nil {
		return v, true
	}
	values, errs := syntax.JSON(source)
	var parsed syntax.Value
	var err *syntax.Error
	switch {
	case len(errs) == 0 && len(values) == 1:
		parsed = values[0]
	case len(errs) > 0 && errs[0].Limit:
		err = errs[0]
	default:
		parsed, err = syntax.Python(source)
	}
	if err == nil {
		if parsed.Kind == syntax.List && len(parsed.Items) > 0 && parsed.Items[0].Kind == syntax.Literal && as != tags ||
			parsed.Kind == syntax.Object && passageText(parsed).Kind == syntax.Null {
			return v, true // a citation such as [1], or a passage that is itself JSON
		}
		parsed = relined(parsed, v.Line).Named(v.Key)
		return parsed, s.spend(parsed)
	}
	inner := strings.TrimSpace(source[1:])
	if source[0] == '[' && (strings.IndexAny(inner, `'"{`) == 0 || strings.HasPrefix(inner, "Document(")) {
		s.fail(v.Line, "the %s starts as a list but cannot be read as one: %s", as, err.Cause)
		return v, false
	}
	return v, true
}

func relined(v syntax.Value, line int32) syntax.Value {
	v.Line = line
	for i, item := range v.Items {
		v.Items[i] = relined(item, line)
	}
	return v
}

// passages reads evidence or retrieved text.
func (s *set) passages(values []syntax.Value, as role) []Passage {
	var out []Passage
	for _, v := range values {
		v, ok := s.embedded(v, as)
		if !ok || !s.trusted(v, as) {
			continue
		}
		v.Doubt = nil
		items := v.Items
		switch {
		case v.Scalar() && s.piped && strings.Contains(v.Text, "|"):
			items = s.unpipe(v, as)
		case v.Kind != syntax.List && !v.Blank():
			items = []syntax.Value{v}
		}
		for _, item := range items {
			out = s.appendPassage(out, item, as, s.columns[v.Key].key == "evidence")
		}
	}
	return out
}

// unpipe undoes deepeval's joining of a list, which does not escape a | in the text.
func (s *set) unpipe(v syntax.Value, as role) []syntax.Value {
	if strings.Contains(v.Text, "|\n|") || strings.Contains(v.Text, "-|-") || strings.Contains(v.Text, "- | -") {
		if as == evidence {
			s.fail(v.Line, "the evidence has a table in it, so its | cannot be told from those that join deepeval's lists; save the set as JSON")
		}
		return []syntax.Value{v}
	}
	return s.split(v, "|")
}

// split cuts a text at any of the separators, and leaves out empty parts.
func (s *set) split(v syntax.Value, separators string) (items []syntax.Value) {
	parts := strings.FieldsFuncSeq(v.Text, func(r rune) bool { return strings.ContainsRune(separators, r) })
	for part := range parts { // before they take any memory
		if !s.spend(text("", part, v.Line)) {
			return nil
		}
	}
	for part := range parts {
		items = append(items, text("", part, v.Line))
	}
	return items
}

func passageText(v syntax.Value) syntax.Value {
	for _, want := range []string{"text", "content", "pagecontent", "quote", "context"} {
		if i := slices.IndexFunc(v.Items, func(m syntax.Value) bool { return is(m.Key, want) }); i >= 0 {
			return v.Items[i]
		}
	}
	return syntax.Value{}
}

// is reports whether a name has that key.
func is(name, key string) bool {
	return name == key || name != "doc" && name != "text" && name != "start" && keyOf(name) == key
}

// appendPassage keeps the white space around a quote, since offsets count it.
// In our own format, an unknown key is a mistake.
func (s *set) appendPassage(out []Passage, v syntax.Value, as role, own bool) []Passage {
	var p Passage
	if v.Kind == syntax.Object {
		body := passageText(v)
		for _, m := range v.Items {
			switch {
			case body.Kind != syntax.Null && m.Key == body.Key:
			case is(m.Key, "doc"):
				p.Doc, _ = s.text(m, doc)
			case own && is(m.Key, "start"):
				p.Start = s.offset(m)
			case own && !is(m.Key, "text"):
				s.fail(m.Line, "the evidence has the unknown key %s; its keys are doc, text and start", quote(m.Key))
			}
		}
		if body.Blank() && (as == evidence || body.Kind == syntax.Null) {
			s.fail(v.Line, "the %s %s has no text", as, quote(v.String()))
		}
		v = body
	}
	if len(v.Items) > 0 {
		advice := ""
		if as == evidence {
			advice = `; to do without it, load with golden.Columns{Evidence: "-"}`
		}
		s.fail(v.Line, "the %s must be a list of texts, but holds %s%s", as, quote(v.String()), advice)
		return out
	}
	if !s.trusted(v, as) || v.Blank() {
		return out
	}
	if p.Text = unlabel(textfile.Newlines(v.Text)); strings.TrimSpace(p.Text) == "" {
		return out
	}
	return append(out, p)
}

// unlabel drops what deepeval and ragas's multi-hop generator put before a
// passage, since no document has it.
func unlabel(passage string) string {
	if strings.HasPrefix(passage, "deepeval_source=") {
		if _, body, ok := strings.Cut(passage, ",deepeval_context="); ok {
			return body
		}
	}
	if rest, ok := strings.CutPrefix(passage, "<"); ok {
		if hop, body, ok := strings.Cut(rest, "-hop>\n\n"); ok && isIndex(hop) {
			return body
		}
	}
	return passage
}

func (s *set) offset(v syntax.Value) *int {
	if v.Blank() {
		return nil
	}
	n, err := strconv.Atoi(strings.TrimSuffix(strings.TrimSpace(v.Text), ".0"))
	if err != nil || n < 0 {
		s.fail(v.Line, "the evidence's start must be a byte offset, but is %s", quote(v.String()))
		return nil
	}
	return &n
}

func (s *set) tags(values []syntax.Value) (out []string) {
	for _, v := range values {
		v, ok := s.embedded(v, tags)
		if !ok || !s.trusted(v, tags) {
			continue
		}
		items := v.Items
		if v.Kind == syntax.Object {
			items = []syntax.Value{v}
		} else if v.Scalar() {
			items = s.split(v, ",;|\n")
		}
		for _, item := range items {
			if tag, _ := s.text(item, tags); tag != "" {
				out = append(out, tag)
			}
		}
	}
	return out
}

// meta keeps the other columns. The members of a metadata object stand beside them.
func (s *set) meta(values []syntax.Value) map[string]string {
	var meta map[string]string
	put := func(key string, v syntax.Value) {
		if v.Blank() {
			return
		}
		if meta == nil {
			meta = make(map[string]string, len(values))
		}
		if _, taken := meta[key]; taken {
			key += " " + strconv.Itoa(len(meta)+1)
		}
		meta[key] = strings.TrimSpace(v.String())
	}
	var nested []syntax.Value
	for _, v := range values {
		c := s.columns[v.Key]
		switch c.key {
		case "meta", "metadata", "additionalmetadata", "customcolumnkeyvalues":
			if object := objectIn(v); object.Kind == syntax.Object {
				nested = append(nested, object.Named(c.name))
				continue
			}
		}
		put(c.name, v)
	}
	for _, object := range nested {
		for _, m := range object.Items {
			if _, taken := meta[m.Key]; taken {
				m.Key = object.Key + "." + m.Key
			}
			put(m.Key, m)
		}
	}
	return meta
}

// objectIn returns the object that a cell spells, or else v.
func objectIn(v syntax.Value) syntax.Value {
	if !strings.HasPrefix(v.Text, "{") {
		return v
	}
	if values, errs := syntax.JSON(v.Text); len(errs) == 0 && len(values) == 1 {
		return values[0]
	}
	if parsed, err := syntax.Python(v.Text); err == nil {
		return parsed
	}
	return v
}
