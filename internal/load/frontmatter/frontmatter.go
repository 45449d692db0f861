// Package frontmatter reads the YAML, TOML or JSON that opens a page.
package frontmatter

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"

	"github.com/ragtest/ragtest/internal/load/syntax"
	"github.com/ragtest/ragtest/internal/text/markdown"
)

// maxSize is the size of the largest front matter that is read, in bytes.
const maxSize = 64 << 10

// Split returns the fields of text's front matter, with lists and tables as JSON,
// and the text after it. With no front matter, or with an error, body is all of text.
func Split(text string) (fields map[string]string, body string, err error) {
	front := markdown.FrontMatterOf(text)
	if front.End == 0 || front.Unclosed {
		return nil, text, nil
	}
	switch {
	case len(front.Source) > maxSize:
		err = fmt.Errorf("it is larger than the limit of %d KiB", maxSize>>10)
	case front.Format == markdown.TOML:
		fields, err = fromTOML(front.Source)
	case front.Format == markdown.JSON:
		values, errs := syntax.JSON(front.Source)
		fields, err = fromValues(values, errs...)
	default:
		fields, err = fromValues(syntax.YAML("\n" + front.Source)) // so that lines count from the fence
	}
	if err != nil {
		return nil, text, err
	}
	if len(fields) == 0 {
		fields = nil
	}
	return fields, text[front.End:], nil
}

func fromValues(values []syntax.Value, errs ...*syntax.Error) (map[string]string, error) {
	if len(errs) > 0 && errs[0] != nil {
		return nil, errs[0]
	}
	fields := map[string]string{}
	for _, v := range values {
		if v.Kind != syntax.Object {
			return nil, errors.New(`it is not lines of "key: value"`)
		}
		for _, member := range v.Items {
			if !member.Blank() {
				put(fields, member.Key, member.String())
			}
		}
	}
	return fields, nil
}

func fromTOML(source string) (map[string]string, error) {
	var table map[string]any
	if err := toml.Unmarshal([]byte(source), &table); err != nil {
		return nil, fmt.Errorf("invalid TOML: %s", strings.TrimPrefix(err.Error(), "toml: "))
	}
	fields := map[string]string{}
	for key, value := range table {
		switch v := value.(type) {
		case time.Time:
			put(fields, key, v.Format(time.RFC3339Nano))
		case []any, map[string]any:
			var text strings.Builder
			enc := json.NewEncoder(&text)
			enc.SetEscapeHTML(false)
			if err := enc.Encode(v); err != nil {
				return nil, fmt.Errorf("%.60q: %w", key, err)
			}
			if text.Len() > len("[]\n") {
				put(fields, key, text.String())
			}
		default:
			put(fields, key, fmt.Sprint(v))
		}
	}
	return fields, nil
}

func put(fields map[string]string, key, value string) {
	// Hugo takes keys in any case, and these two have a meaning here.
	if key == "Title" || key == "Draft" {
		key = strings.ToLower(key)
	}
	if value = strings.TrimSpace(value); value != "" {
		fields[key] = value
	}
}
