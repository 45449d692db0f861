package dataset

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// jsonRow is a pair in our own format.
type jsonRow struct {
	Version        int               `json:"ragtest,omitempty"`
	ID             string            `json:"id"`
	Question       string            `json:"question"`
	History        []jsonTurn        `json:"history,omitempty"`
	Expected       string            `json:"expected_answer,omitempty"`
	Accept         []string          `json:"accept,omitempty"`
	Unanswerable   bool              `json:"unanswerable,omitempty"`
	Evidence       []jsonQuote       `json:"evidence,omitempty"`
	Sources        map[string]int    `json:"sources,omitempty"`
	MustContain    []string          `json:"must_contain,omitempty"`
	MustNotContain []string          `json:"must_not_contain,omitempty"`
	Tags           []string          `json:"tags,omitempty"`
	Meta           map[string]string `json:"meta,omitempty"`
}

type jsonTurn struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

type jsonQuote struct {
	Doc   string `json:"doc,omitempty"`
	Text  string `json:"text"`
	Start *int   `json:"start,omitempty"`
}

// jsonLinesOf writes a pair to a line. Each states the version, unless that is 0,
// since other programs would take a line with the version alone for a row.
func jsonLinesOf(pairs []Pair, version int) string {
	var b bytes.Buffer
	out := json.NewEncoder(&b)
	out.SetEscapeHTML(false)
	for _, p := range pairs {
		row := jsonRow{
			Version: version, ID: p.ID, Question: p.Question, Expected: p.Expected, Accept: p.Accept, Unanswerable: p.Unanswerable,
			Sources: p.Sources, MustContain: p.MustContain, MustNotContain: p.MustNotContain, Tags: p.Tags, Meta: p.Meta,
		}
		for _, turn := range p.History {
			row.History = append(row.History, jsonTurn(turn))
		}
		for _, e := range p.Evidence {
			row.Evidence = append(row.Evidence, jsonQuote(e))
		}
		_ = out.Encode(row) // texts and whole numbers always encode
	}
	return b.String()
}

// yamlItemsOf writes the items of a list, each after an empty line. The YAML
// library's encoder can neither space items nor wrap a long text.
func yamlItemsOf(pairs []Pair, indent string) string {
	var w yamlWriter
	for _, p := range pairs {
		w.WriteByte('\n')
		w.pair(p, indent)
	}
	return w.String()
}

type yamlWriter struct{ strings.Builder }

const yamlWidth = 100

func (w *yamlWriter) pair(p Pair, indent string) {
	in := indent + "  "
	item, inItem := in+"  - ", in+"    "
	w.text(indent+"- ", "id", p.ID)
	w.heading(in, "history", len(p.History))
	for _, turn := range p.History {
		w.text(item, "role", turn.Role)
		w.text(inItem, "content", turn.Content)
	}
	w.text(in, "question", p.Question)
	w.text(in, "expected_answer", p.Expected)
	w.list(in, "accept", p.Accept)
	if p.Unanswerable {
		w.WriteString(in + "unanswerable: true\n")
	}
	w.heading(in, "evidence", len(p.Evidence))
	for _, e := range p.Evidence {
		if e.Doc == "" {
			w.text(item, "text", e.Text)
		} else {
			w.text(item, "doc", e.Doc)
			w.text(inItem, "text", e.Text)
		}
		if e.Start != nil {
			fmt.Fprintf(w, "%sstart: %d\n", inItem, *e.Start)
		}
	}
	w.heading(in, "sources", len(p.Sources))
	for _, doc := range slices.Sorted(maps.Keys(p.Sources)) {
		fmt.Fprintf(w, "%s  %s: %d\n", in, yamlScalar(doc), p.Sources[doc])
	}
	w.list(in, "must_contain", p.MustContain)
	w.list(in, "must_not_contain", p.MustNotContain)
	w.list(in, "tags", p.Tags)
	w.heading(in, "meta", len(p.Meta))
	for _, key := range slices.Sorted(maps.Keys(p.Meta)) {
		w.text(in+"  ", yamlScalar(key), p.Meta[key])
	}
}

// heading opens a list or a map, unless it has no members.
func (w *yamlWriter) heading(indent, key string, members int) {
	if members > 0 {
		w.WriteString(indent + key + ":\n")
	}
}

// list keeps a few plain words on one line.
func (w *yamlWriter) list(indent, key string, items []string) {
	line := indent + key + ": [" + strings.Join(items, ", ") + "]\n"
	needsOwnLine := func(s string) bool { return yamlScalar(s) != s || strings.ContainsAny(s, ",[]{}:?#") }
	if len(items) > 0 && len(line) <= yamlWidth && !slices.ContainsFunc(items, needsOwnLine) {
		w.WriteString(line)
		return
	}
	w.heading(indent, key, len(items))
	for _, item := range items {
		w.WriteString(indent + "  - " + yamlScalar(item) + "\n")
	}
}

// text writes a member, unless it is empty. lead is all that stands before the key.
func (w *yamlWriter) text(lead, key, s string) {
	line := lead + key + ": " + yamlScalar(s)
	indent := strings.Repeat(" ", len(lead)+2)
	lines := strings.Split(s, "\n")
	fitsBlock := strings.TrimSpace(s) == s && !slices.ContainsFunc(lines, func(line string) bool {
		return strings.HasSuffix(line, " ") || !isPrintable(line)
	})
	switch {
	case s == "":
	case fitsBlock && len(lines) > 1:
		w.block(lead+key+": |-", indent, lines)
	case fitsBlock && utf8.RuneCountInString(line) > yamlWidth && strings.Contains(s, " ") && !strings.Contains(s, "  "):
		w.block(lead+key+": >-", indent, wrap(s, max(yamlWidth-len(indent), 40)))
	default:
		w.WriteString(line + "\n")
	}
}

func (w *yamlWriter) block(head, indent string, lines []string) {
	w.WriteString(head + "\n")
	for _, line := range lines {
		w.WriteString(strings.TrimRight(indent+line, " ") + "\n")
	}
}

// wrap breaks s at spaces into lines of at most width characters, where it can.
func wrap(s string, width int) (lines []string) {
	start, lastSpace, column := 0, -1, 0
	for i, r := range s {
		if r == ' ' {
			lastSpace = i
		}
		if column++; column > width && lastSpace > start {
			lines, start = append(lines, s[start:lastSpace]), lastSpace+1
			column = utf8.RuneCountInString(s[start : i+utf8.RuneLen(r)])
		}
	}
	return append(lines, s[start:])
}

// yamlScalar writes s on one line, in quotes only if a reader of YAML needs them.
// Every escape that Go writes for valid UTF-8 means the same in YAML.
func yamlScalar(s string) string {
	if plain, err := yaml.Marshal(s); err == nil && string(plain) == s+"\n" && isPrintable(s) && s != "<<" {
		return s
	}
	return strconv.Quote(s)
}

func isPrintable(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return !strconv.IsGraphic(r) })
}
