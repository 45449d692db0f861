// Package prompt puts untrusted text into a prompt template so that it cannot
// leave its section.
package prompt

import (
	"fmt"
	"slices"
	"strings"
	"text/template"
	"unicode"
)

// Template is a text/template whose sections are XML-like tags.
type Template struct {
	parsed *template.Template
	tags   []string
}

// modelTags end a turn or a thought in common chat formats. Local servers
// read them as control tokens even inside a message.
var modelTags = []string{"think", "thinking", "thought", "reasoning", "s", "eos", "bos", "start_of_turn", "end_of_turn"}

// Parse reads a template and notes the tags that it closes. Errors call it name.
func Parse(name, text string) (*Template, error) {
	parsed, err := template.New(name).Option("missingkey=error").Parse(text)
	if err != nil {
		return nil, err
	}
	if !strings.Contains(text, "{{") {
		// Placeholders in another syntax would have every answer judged unseen.
		return nil, fmt.Errorf("%s shows no part of the data: it is a text/template, with fields such as {{.Question}}", name)
	}
	t := &Template{parsed, slices.Clone(modelTags)}
	for _, rest := range strings.Split(text, "</")[1:] {
		if tag := tagName(rest); tag != "" {
			t.tags = append(t.tags, tag)
		}
	}
	return t, nil
}

// Render fills the template. Every untrusted string in data must have been
// through [Template.Defuse].
func (t *Template) Render(data any) (string, error) {
	var b strings.Builder
	err := t.parsed.Execute(&b, data)
	return b.String(), err
}

// Defuse changes the first character of anything in s that looks like one of
// the template's tags or a chat control token. The text never grows.
func (t *Template) Defuse(s string) string {
	var b strings.Builder
	done := 0
	for i, r := range s {
		var stand byte
		switch r {
		case '<', '＜':
			if t.isTag(s[i+len(string(r)):]) {
				stand = '['
			}
		case '[':
			if isBracketToken(s[i+1:]) {
				stand = '('
			}
		}
		if stand != 0 {
			b.WriteString(s[done:i])
			b.WriteByte(stand)
			done = i + len(string(r))
		}
	}
	if done == 0 {
		return s
	}
	return b.String() + s[done:]
}

func (t *Template) isTag(rest string) bool {
	if strings.HasPrefix(rest, "|") || strings.HasPrefix(rest, "｜") {
		return true
	}
	name := strings.TrimLeftFunc(rest, func(r rune) bool { return r == '/' || r == '\\' || unicode.IsSpace(r) || invisible(r) })
	if !slices.Contains(t.tags, tagName(name)) {
		return false
	}
	// "a < s" and "limit < answer" are comparisons, not tags.
	if gap := rest[:len(rest)-len(name)]; gap != "" && strings.TrimSpace(gap) == "" {
		return strings.HasPrefix(strings.TrimLeftFunc(name, func(r rune) bool { return inName(r) || r == ' ' }), ">")
	}
	return true
}

func isBracketToken(rest string) bool {
	rest = strings.TrimPrefix(rest, "/")
	return slices.ContainsFunc([]string{"INST]", "THINK]", "SYSTEM_PROMPT]"}, func(token string) bool { return strings.HasPrefix(rest, token) })
}

func tagName(s string) string {
	var name []rune
	for _, r := range s {
		if inName(r) {
			name = append(name, unicode.ToLower(r))
		} else if !invisible(r) {
			break
		}
	}
	return string(name)
}

func inName(r rune) bool    { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r == '-' }
func invisible(r rune) bool { return unicode.Is(unicode.Cf, r) }

// maxNumbered keeps the bytes spent on numbering from growing with the list.
const maxNumbered = 20

// Passages joins retrieved texts: numbered, so that they can be cited, or one
// to a line if there are very many.
func Passages(texts []string) string {
	if len(texts) > maxNumbered {
		return strings.Join(texts, "\n")
	}
	numbered := make([]string, len(texts))
	for i, text := range texts {
		numbered[i] = fmt.Sprintf("[%d] %s", i+1, text)
	}
	return strings.Join(numbered, "\n\n")
}
