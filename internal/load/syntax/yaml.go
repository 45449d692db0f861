package syntax

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// MaxYAML is the size of the largest YAML text, before and after its aliases
// are expanded. The parser needs many times that in memory.
const MaxYAML = 64 << 20

// YAML parses every document in text, with aliases and merge keys resolved.
func YAML(text string) ([]Value, *Error) {
	if len(text) > MaxYAML {
		return nil, &Error{Cause: fmt.Sprintf("is larger than the limit of %d MiB for YAML; use JSONL", MaxYAML>>20), Limit: true}
	}
	// The library builds a whole document before we can count its nodes.
	marks := 0
	for _, mark := range []string{",", "[", "{", ": ", ":\n", "- ", "-\n", "? ", "?\n"} {
		marks += strings.Count(text, mark)
	}
	if marks > MaxValues {
		return nil, TooManyValues(0)
	}
	var docs []Value
	c := yamlConverter{anchors: map[*yaml.Node]*anchor{}}
	for dec := yaml.NewDecoder(strings.NewReader(text)); ; {
		var doc yaml.Node
		if err := dec.Decode(&doc); errors.Is(err, io.EOF) {
			return docs, nil
		} else if err != nil {
			return nil, yamlError(err, text)
		}
		for _, n := range doc.Content {
			v, err := c.convert(n, 0)
			if err != nil {
				return nil, err
			}
			if v.Kind != Null {
				docs = append(docs, v)
			}
		}
	}
}

func yamlError(err error, text string) *Error {
	e := &Error{Cause: strings.TrimPrefix(err.Error(), "yaml: ")}
	if where, cause, ok := strings.Cut(e.Cause, ": "); ok {
		if n, err := strconv.Atoi(strings.TrimPrefix(where, "line ")); err == nil {
			e.Line, e.Cause = n, cause
		}
	}
	switch {
	case strings.Contains(e.Cause, "max depth"):
		return tooDeep(e.Line)
	case strings.Contains(text, ":\u00a0"):
		e.Cause += " (a no-break space follows a colon)"
	case strings.Contains(text, "\n\t"):
		e.Cause += " (a line is indented with a tab)"
	case strings.HasPrefix(e.Cause, "mapping values"):
		e.Cause += ` (text with ": " in it needs quotes)`
	}
	e.Cause = "invalid YAML: " + e.Cause
	return e
}

// yamlConverter shares what an alias repeats but counts it in full, so that a file
// which expands without bound is refused without being expanded.
type yamlConverter struct {
	anchors       map[*yaml.Node]*anchor
	values, bytes int
	deepest       int
}

type anchor struct {
	value                 Value
	values, bytes, height int
}

func (c *yamlConverter) convert(n *yaml.Node, depth int) (Value, *Error) {
	if n.Kind == yaml.AliasNode {
		return c.alias(n, depth)
	}
	if depth > MaxDepth {
		return Value{}, tooDeep(n.Line)
	}
	before := *c
	c.deepest = depth
	c.values++
	c.bytes += len(n.Value)
	v, err := c.node(n, depth)
	if n.Anchor != "" {
		c.anchors[n] = &anchor{v, c.values - before.values, c.bytes - before.bytes, c.deepest - depth}
	}
	c.deepest = max(c.deepest, before.deepest)
	return v, err
}

func (c *yamlConverter) alias(n *yaml.Node, depth int) (Value, *Error) {
	a := c.anchors[n.Alias]
	if a == nil {
		return Value{}, &Error{Line: n.Line, Cause: fmt.Sprintf("the alias *%.60s contains itself", n.Value)}
	}
	c.values += a.values
	c.bytes += a.bytes
	if c.values > MaxValues || c.bytes > MaxYAML {
		cause := fmt.Sprintf("aliases expand past the limit of %d million values or %d MiB", MaxValues/1_000_000, MaxYAML>>20)
		return Value{}, &Error{n.Line, cause, true}
	}
	if c.deepest = max(c.deepest, depth+a.height); c.deepest > MaxDepth {
		return Value{}, tooDeep(n.Line)
	}
	v := a.value
	v.Line = int32(n.Line)
	return v, nil
}

func (c *yamlConverter) node(n *yaml.Node, depth int) (Value, *Error) {
	switch n.Kind {
	case yaml.MappingNode:
		return c.mapping(n, depth)
	case yaml.SequenceNode:
		v := Value{Kind: List, Line: int32(n.Line), Items: make([]Value, len(n.Content))}
		for i, item := range n.Content {
			var err *Error
			if v.Items[i], err = c.convert(item, depth+1); err != nil {
				return v, err
			}
		}
		return v, nil
	default:
		return scalar(n), nil
	}
}

func scalar(n *yaml.Node) Value {
	v := Value{Kind: String, Text: n.Value, Line: int32(n.Line)}
	switch comment := n.LineComment; {
	case n.Tag == "!!null" || n.Tag == "!!float" && strings.EqualFold(n.Value, ".nan"):
		v.Kind, v.Text = Null, ""
	case n.Style&yaml.TaggedStyle != 0 && (!strings.HasPrefix(n.Tag, "!!") || n.Tag == "!!binary"):
		v.Doubt = &Doubt{fmt.Sprintf("YAML reads %.40q as a tag, not as text; put the value in quotes", n.Tag), true}
	case n.Style != 0:
	case comment != "":
		// "Issue #4" is hardly ever meant as a comment; "Paris # checked" nearly always is.
		v.Kind = Literal
		v.Doubt = &Doubt{
			Why:   fmt.Sprintf("YAML drops %.40q as a comment; put the value in quotes, with or without it", comment),
			Fatal: len(comment) > 1 && comment[1] != ' ',
		}
	default:
		v.Kind = Literal
	}
	return v
}

func (c *yamlConverter) mapping(n *yaml.Node, depth int) (Value, *Error) {
	v := Value{Kind: Object, Line: int32(n.Line), Items: make([]Value, 0, len(n.Content)/2)}
	var merged []Value
	for i := 0; i+1 < len(n.Content); i += 2 {
		key, err := c.convert(n.Content[i], depth+1)
		if err != nil {
			return v, err
		}
		member, err := c.convert(n.Content[i+1], depth+1)
		switch {
		case err != nil:
			return v, err
		case key.Kind == List || key.Kind == Object:
			return v, &Error{Line: int(key.Line), Cause: "a key is not text; a value that starts with { or [ needs quotes"}
		case n.Content[i].Tag == "!!merge" && member.Kind == List:
			merged = append(merged, member.Items...)
			continue
		case n.Content[i].Tag == "!!merge":
			merged = append(merged, member)
			continue
		}
		// In {answer: tea, coffee} the comma ends the answer and makes "coffee" a key.
		if last := len(v.Items) - 1; n.Style&yaml.FlowStyle != 0 && last >= 0 && v.Items[last].Kind == Literal &&
			member.Kind == Null && n.Content[i+1].Value == "" {
			v.Items[last].Doubt = &Doubt{fmt.Sprintf("YAML ends it at the comma before %.40q; put the value in quotes", key.Text), true}
		}
		v.Items = append(v.Items, member.WithKey(key.Text))
	}
	if err := checkDuplicateKeys(v.Items); err != nil {
		return v, err
	}
	for _, m := range merged {
		if m.Kind != Object {
			return v, &Error{Line: int(m.Line), Cause: "<< merges something that is not a mapping"}
		}
	}
	return v.WithDefaults(merged...), nil
}
