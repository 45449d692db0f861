package dataset

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/ragtest/ragtest/internal/load/syntax"
)

// spelledCollection returns the list or object that a text spells in JSON or Python, or else v.
// The error is for a text that starts as one and is none.
func spelledCollection(v syntax.Value) (syntax.Value, error) {
	source := strings.TrimSpace(v.Text)
	if len(source) < 2 || !strings.ContainsAny(source[:1], "[{(") {
		return v, nil
	}
	parsed, err := parseJSONOrPython(source)
	if err == nil {
		return withLine(parsed, v.Line).WithKey(v.Key), nil
	}
	if source[0] != '(' && strings.IndexAny(strings.TrimLeft(source, "[{( \n"), `'"“„‘`) == 0 {
		return v, fmt.Errorf("%s starts as JSON but cannot be read: %s", quote(source), err.Cause)
	}
	return v, nil
}

// typedCollection is [spelledCollection] for values in which brackets are rare.
// It also reads a list that was typed without quotes: [a.md, b.md].
func typedCollection(v syntax.Value) (syntax.Value, error) {
	v, err := spelledCollection(v)
	text := strings.TrimSpace(v.Text)
	bracketed := strings.HasPrefix(text, "[") && strings.HasSuffix(text, "]") || strings.HasPrefix(text, "{") && strings.Contains(text, ":")
	if err != nil || !bracketed {
		return v, err
	}
	if docs, err := syntax.YAML(text); err == nil && len(docs) == 1 {
		return docs[0], nil
	}
	return v, fmt.Errorf("%s cannot be read as a list", quote(text))
}

// isPlaceholder reports whether a text is what people and programs write for "nothing".
func isPlaceholder(text string) bool {
	return slices.Contains([]string{"-", "--", "–", "—", "n/a", "na", "none", "null", "nan"}, strings.ToLower(strings.TrimSpace(text)))
}

// splitTrimmed cuts a text at a separator, and leaves out empty parts and the bullets of a list of lines.
func splitTrimmed(text, separator string) (parts []string) {
	for part := range strings.SplitSeq(text, separator) {
		if part = strings.TrimSpace(part); part != "" {
			parts = append(parts, part)
		}
	}
	for _, bullet := range []string{"- ", "* ", "• "} {
		if separator == "\n" && len(parts) > 1 && !slices.ContainsFunc(parts, func(part string) bool { return !strings.HasPrefix(part, bullet) }) {
			for i, part := range parts {
				parts[i] = strings.TrimSpace(part[len(bullet):])
			}
			break
		}
	}
	return parts
}

// hasExtension reports whether s ends as the name of a file does.
func hasExtension(s string) bool {
	ext := strings.ToLower(path.Ext(s))
	return len(ext) >= 3 && len(ext) <= 5 && ext[1] >= 'a' && ext[1] <= 'z' && keyOf(ext) == ext[1:]
}
