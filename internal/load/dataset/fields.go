package dataset

import (
	"strconv"
	"strings"

	"github.com/ragtest/ragtest/internal/load/syntax"
	"github.com/ragtest/ragtest/internal/load/textfile"
)

// checkDoubt warns or fails if v has a doubt, and reports whether v may be used.
func (l *loader) checkDoubt(v syntax.Value, as role) bool {
	switch {
	case v.Doubt == nil:
	case v.Doubt.Fatal:
		l.fail(v.Line, "%s: %s", as, v.Doubt.Why)
		return false
	case as != id && as != tags && as != doc:
		l.warn(v.Line, "%s: %s", as, v.Doubt.Why)
	}
	return true
}

// text reads a value that must be one text, and reports false after a problem.
func (l *loader) text(v syntax.Value, as role) (string, bool) {
	if v.Kind == syntax.List && len(v.Items) == 1 {
		return l.text(v.Items[0], as)
	}
	if len(v.Items) > 0 {
		l.fail(v.Line, "the %s must be one text, but is %s", as, quote(v.String()))
		return "", false
	}
	return textfile.Newlines(strings.TrimSpace(v.Text)), l.checkDoubt(v, as)
}

// parseEmbedded returns the list or object that a string spells in JSON or Python.
// Text that merely starts with a bracket is returned as it is.
func (l *loader) parseEmbedded(v syntax.Value, as role) (syntax.Value, bool) {
	source := strings.TrimSpace(v.Text)
	if len(source) < 2 || source[0] != '[' && source[0] != '{' || v.Doubt != nil {
		return v, true
	}
	parsed, err := parseJSONOrPython(source)
	if err == nil {
		if parsed.Kind == syntax.List && len(parsed.Items) > 0 && parsed.Items[0].Kind == syntax.Literal && as != tags ||
			parsed.Kind == syntax.Object && textMember(parsed).Kind == syntax.Null {
			return v, true // a citation such as [1], or a passage that is itself JSON
		}
		parsed = withLine(parsed, v.Line).WithKey(v.Key)
		return parsed, l.countWork(parsed)
	}
	inner := strings.TrimSpace(source[1:])
	if source[0] == '[' && (strings.IndexAny(inner, `'"{`) == 0 || strings.HasPrefix(inner, "Document(")) {
		l.fail(v.Line, "the %s starts as a list but cannot be read as one: %s", as, err.Cause)
		return v, false
	}
	return v, true
}

func parseJSONOrPython(source string) (syntax.Value, *syntax.Error) {
	switch values, errs := syntax.JSON(source); {
	case len(errs) == 0 && len(values) == 1:
		return values[0], nil
	case len(errs) > 0 && errs[0].Limit:
		return syntax.Value{}, errs[0]
	}
	return syntax.Python(source)
}

func withLine(v syntax.Value, line int32) syntax.Value {
	v.Line = line
	for i, item := range v.Items {
		v.Items[i] = withLine(item, line)
	}
	return v
}

// split cuts a text at any of the separators, and leaves out empty parts.
func (l *loader) split(v syntax.Value, separators string) (items []syntax.Value) {
	parts := strings.FieldsFuncSeq(v.Text, func(r rune) bool { return strings.ContainsRune(separators, r) })
	for part := range parts { // before they take any memory
		if !l.countWork(stringValue("", part, v.Line)) {
			return nil
		}
	}
	for part := range parts {
		items = append(items, stringValue("", part, v.Line))
	}
	return items
}

func (l *loader) tags(values []syntax.Value) (out []string) {
	for _, v := range values {
		v, ok := l.parseEmbedded(v, tags)
		if !ok || !l.checkDoubt(v, tags) {
			continue
		}
		items := v.Items
		if v.Kind == syntax.Object {
			items = []syntax.Value{v}
		} else if v.Scalar() {
			items = l.split(v, ",;|\n")
		}
		for _, item := range items {
			if tag, _ := l.text(item, tags); tag != "" {
				out = append(out, tag)
			}
		}
	}
	return out
}

// meta keeps the other columns. The members of a metadata object stand beside them.
func (l *loader) meta(values []syntax.Value) map[string]string {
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
		c := l.columns[v.Key]
		switch c.key {
		case "meta", "metadata", "additionalmetadata", "customcolumnkeyvalues":
			if object := objectIn(v); object.Kind == syntax.Object {
				nested = append(nested, object.WithKey(c.name))
				continue
			}
		}
		if !isPhrasesKey(c.name) && (c.expectation == noExpectation || !l.version2) {
			put(c.name, v)
		}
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
	if strings.HasPrefix(v.Text, "{") {
		if parsed, err := parseJSONOrPython(v.Text); err == nil {
			return parsed
		}
	}
	return v
}
