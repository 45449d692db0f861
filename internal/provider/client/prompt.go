package client

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"text/template"
	"unicode"
)

// Prompt is a text/template whose sections are XML-like tags. Untrusted text
// that it has defused cannot leave its section.
type Prompt struct {
	parsed *template.Template
	tags   []string
}

// modelTags end a turn or a thought in common chat formats. Local servers
// read them as control tokens even inside a message.
var modelTags = []string{"think", "thinking", "thought", "reasoning", "s", "eos", "bos", "start_of_turn", "end_of_turn"}

// maxPrompts bounds the cache, for a program that makes up templates without end.
const maxPrompts = 64

// prompts holds parsed templates by their text, since a judge is a plain value
// with nowhere to keep its own.
var (
	promptsMu sync.Mutex
	prompts   = map[string]*Prompt{}
)

// ParsePrompt reads a UserPrompt, once, and notes the tags that it closes.
func ParsePrompt(text string) (*Prompt, error) {
	promptsMu.Lock()
	defer promptsMu.Unlock()
	if t := prompts[text]; t != nil {
		return t, nil
	}
	parsed, err := template.New("UserPrompt").Option("missingkey=error").Parse(text)
	if err != nil {
		return nil, err
	}
	if !strings.Contains(text, "{{") {
		// Placeholders in another syntax would have every answer judged unseen.
		return nil, errors.New("UserPrompt shows no part of the data: it is a text/template, with fields such as {{.Question}}")
	}
	t := &Prompt{parsed, slices.Clone(modelTags)}
	for _, rest := range strings.Split(text, "</")[1:] {
		if tag := tagName(rest); tag != "" {
			t.tags = append(t.tags, tag)
		}
	}
	if len(prompts) == maxPrompts {
		clear(prompts)
	}
	prompts[text] = t
	return t, nil
}

// WithTags returns a prompt that also defuses tags which the caller adds around or inside the data.
func (t *Prompt) WithTags(tags ...string) *Prompt {
	return &Prompt{t.parsed, slices.Concat(t.tags, tags)}
}

// Render fills the template. Every untrusted string in data must have been
// through [Prompt.Defuse].
func (t *Prompt) Render(data any) (string, error) {
	var b strings.Builder
	err := t.parsed.Execute(&b, data)
	return b.String(), err
}

// Shows reports whether t shows the text that fill puts into its data, by
// rendering two texts that differ in every character but not in length.
func Shows[Data any](t *Prompt, fill func(text string) Data) bool {
	const length = 32
	a, errA := t.Render(fill(strings.Repeat("a", length)))
	b, errB := t.Render(fill(strings.Repeat("b", length)))
	// A template that fails on these texts, as by slicing them, reads them.
	return a != b || errA != nil || errB != nil
}

// ShowsPassages is [Shows] for n retrieved texts, which fill gets as
// [Prompt.Passages] returns them.
func ShowsPassages[Data any](t *Prompt, n int, fill func(texts []string, joined string) Data) bool {
	return Shows(t, func(text string) Data { return fill(t.Passages(slices.Repeat([]string{text}, n))) })
}

// Defuse changes the first character of anything in s that looks like one of
// the template's tags or a chat control token. The text never grows.
func (t *Prompt) Defuse(s string) string {
	var b strings.Builder
	done := 0
	for i, r := range s {
		var replacement byte
		switch r {
		case '<', '＜':
			if t.isTag(s[i+len(string(r)):]) {
				replacement = '['
			}
		case '[':
			if isBracketToken(s[i+1:]) {
				replacement = '('
			}
		}
		if replacement != 0 {
			b.WriteString(s[done:i])
			b.WriteByte(replacement)
			done = i + len(string(r))
		}
	}
	if done == 0 {
		return s
	}
	return b.String() + s[done:]
}

func (t *Prompt) isTag(rest string) bool {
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

// Passages defuses retrieved texts, and joins them: numbered, so that they can
// be cited, or one to a line if there are very many.
func (t *Prompt) Passages(texts []string) (defused []string, joined string) {
	var numbered []string
	for i, text := range texts {
		defused = append(defused, t.Defuse(text))
		numbered = append(numbered, fmt.Sprintf("[%d] %s", i+1, defused[i]))
	}
	joined = strings.Join(numbered, "\n\n")
	if len(texts) > maxNumbered {
		joined = strings.Join(defused, "\n")
	}
	return defused, t.Defuse(joined) // again, because two passages could each hold half of a tag
}
