package markdown

import (
	"encoding/json"
	"regexp"
	"strings"
	"unicode"
)

// Format is the language of front matter.
type Format uint8

// The formats of front matter.
const (
	YAML Format = iota + 1 // between lines of ---
	TOML                   // between lines of +++
	JSON                   // an object, as Hugo allows
)

// FrontMatter is the block of settings that opens a page. The zero value is none.
type FrontMatter struct {
	Format   Format
	Source   string // without the fences
	End      int    // where the page's own text begins
	Unclosed bool   // the text ends before the closing fence, as a chunk may
}

// FrontMatterOf finds the front matter of text. It goes by the look of the
// lines, so Source may not parse.
func FrontMatterOf(text string) FrontMatter {
	rest := strings.TrimLeft(text, "\ufeff \t\r\n")
	first, body, _ := strings.Cut(rest, "\n")
	switch strings.TrimSpace(first) {
	case "---":
		return fenced(YAML, body, len(text)-len(body))
	case "+++":
		return fenced(TOML, body, len(text)-len(body))
	case "{":
		// An object with nothing after it is a JSON file.
		var object json.RawMessage
		if json.NewDecoder(strings.NewReader(rest)).Decode(&object) == nil {
			after, page, _ := strings.Cut(rest[len(object):], "\n")
			if page := strings.TrimSpace(page); strings.TrimSpace(after) == "" && page != "" && !strings.HasPrefix(page, "{\"") && !strings.HasPrefix(page, "{\n") {
				return FrontMatter{Format: JSON, Source: string(object), End: len(text) - len(rest) + len(object) + len(after) + 1}
			}
		}
	}
	return FrontMatter{}
}

// fenced reads the text after an opening fence, which begins at start.
func fenced(format Format, text string, start int) FrontMatter {
	at, keyed, afterBlank, empty := 0, false, false, true
	for raw := range strings.Lines(text) {
		line := strings.TrimRight(raw, " \t\r\n")
		key := FieldKey(line)
		switch {
		case format == TOML && line == "+++", format == YAML && (line == "---" || line == "..."):
			if !keyed && !empty {
				return FrontMatter{} // a heading between two rules
			}
			return FrontMatter{Format: format, Source: text[:at], End: start + at + len(raw)}
		case line == "", line[0] == '#':
		case format == TOML:
			keyed = true
		case key != "" && (keyed || !afterBlank || !unicode.IsUpper(rune(key[0]))):
			keyed = true
		case !keyed, afterBlank && !ContinuesField(line):
			return FrontMatter{} // a rule, then prose
		}
		at, afterBlank, empty = at+len(raw), line == "", empty && (line == "" || at == 0 && line[0] == '#')
	}
	if !keyed {
		return FrontMatter{}
	}
	return FrontMatter{Format: format, Source: text, End: start + len(text), Unclosed: true}
}

var fieldPattern = regexp.MustCompile(`^\s*["']?([\pL\d_$][\pL\d_.:-]*?(?: [\pL\d_-]+){0,2})["']?(?: *:(?:[^/]|$)| *=)`)

// FieldKey returns the key of a line such as "title: Fees" or "title = 'Fees'", or "".
func FieldKey(line string) string {
	if m := fieldPattern.FindStringSubmatch(line); m != nil {
		return m[1]
	}
	return ""
}

// ContinuesField reports whether a line of front matter may belong to the field above it.
func ContinuesField(line string) bool {
	return line == "" || strings.ContainsRune(" \t-[]}#", rune(line[0]))
}
