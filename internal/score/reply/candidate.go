package reply

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

var reasonKeys = []string{
	ReasonKey, "reason", "reasons", "explanation", "explanations", "rationale", "justification", "comment", "comments",
}

// fieldValue is a readable value for the field with that index.
type fieldValue struct {
	field int
	value float64
}

// candidate is one object of a reply, with any objects that it wraps.
type candidate struct {
	source  string
	values  []fieldValue
	reasons []string
	problem error // why it is not a verdict

	closed      bool
	garbled     bool // it is wrong, not just incomplete
	placeholder bool // it names scores and gives none, like the prompt's template
}

func (c *candidate) value(field int) float64 { return c.values[c.find(field)].value }

func (c *candidate) find(field int) int {
	return slices.IndexFunc(c.values, func(c fieldValue) bool { return c.field == field })
}

func (c *candidate) fault(err error, garbled bool) {
	if c.problem == nil {
		c.problem = err
	}
	c.garbled = c.garbled || garbled
}

// candidate reads root, and reports whether it looks at all like a verdict.
func (fs fields) candidate(root node, how outcome) (c candidate, ok bool) {
	namesScore := false
	var walk func(node)
	walk = func(n node) {
		switch i := fs.index(n.key); {
		case i >= 0:
			ok, namesScore = true, namesScore || !fs[i].flag
			c.read(n, i, fs[i])
		case slices.Contains(reasonKeys, n.key):
			ok = ok || n.key == ReasonKey
			c.reasons = texts(c.reasons, n) // any scores in here are commentary
		default:
			for _, child := range n.children {
				walk(child)
			}
		}
	}
	walk(root)

	c.closed = how == whole
	c.placeholder = namesScore && !slices.ContainsFunc(c.values, func(c fieldValue) bool { return !fs[c.field].flag })
	if how == broken {
		c.fault(errors.New("its JSON object is malformed"), true)
	}
	for i, f := range fs {
		if c.find(i) < 0 {
			c.fault(fmt.Errorf("%s is missing", f.name), false)
		}
	}
	return c, ok
}

func (c *candidate) read(n node, index int, f field) {
	value, err := number(n, f.flag)
	if err != nil {
		c.fault(fmt.Errorf("%s %w", f.name, err), !errors.Is(err, errCut))
		return
	}
	if !slices.Contains(c.values, fieldValue{index, value}) {
		c.values = append(c.values, fieldValue{index, value})
	}
	for _, child := range n.children {
		if slices.Contains(reasonKeys, child.key) {
			c.reasons = texts(c.reasons, child)
		}
	}
}

func texts(list []string, n node) []string {
	if text := strings.TrimSpace(n.text); text != "" && text != "null" && text != "None" {
		list = append(list, text)
	}
	for _, child := range n.children {
		list = texts(list, child)
	}
	return list
}
