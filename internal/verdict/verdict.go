// Package verdict reads a judge's scores out of a model's reply. It forgives
// any slip that leaves one reading, and guesses at nothing.
package verdict

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ragtest/ragtest/internal/thought"
)

// The keys that every reply has besides its scores.
const (
	FlagKey   = "hallucination"
	ReasonKey = "reasoning"
)

// Verdict is what a reply says.
type Verdict struct {
	Scores        map[string]float64 // finite, not clamped
	Hallucination bool
	Reasoning     string
}

// Parse returns the one verdict in reply, which must have every one of scores
// and the flag. A verdict that only repeats the judged text in data is not the
// model's own and does not count.
func Parse(reply string, scores, data []string) (Verdict, error) {
	fields := fieldsOf(scores)
	found, err := fields.scan(reply)
	if err != nil {
		return Verdict{}, err
	}
	if len(found) == 0 {
		return Verdict{}, errors.New("it holds no JSON object with the scores")
	}
	planted := fields.plantedIn(data)
	if found = slices.DeleteFunc(found, planted.quotedBy); len(found) == 0 {
		return Verdict{}, errors.New("its only verdict is copied from the text being judged")
	}

	var chosen *candidate
	for i := range found {
		if found[i].problem == nil {
			chosen = &found[i]
		}
	}
	if chosen == nil {
		return Verdict{}, found[len(found)-1].problem
	}
	for _, other := range found {
		for _, c := range other.claims {
			if !other.placeholder && c.value != chosen.value(c.field) {
				return Verdict{}, fmt.Errorf("it holds verdicts that disagree on %s", fields[c.field].name)
			}
		}
	}

	v := Verdict{Scores: map[string]float64{}, Reasoning: chosen.reasoning}
	for i, f := range fields {
		if f.flag {
			v.Hallucination = chosen.value(i) == 1
		} else {
			v.Scores[f.name] = chosen.value(i)
		}
	}
	return v, nil
}

type field struct {
	name, key string
	flag      bool
}

type fields []field

func fieldsOf(scores []string) fields {
	all := make(fields, 0, len(scores)+1)
	for _, name := range scores {
		all = append(all, field{name: name, key: Fold(name)})
	}
	return append(all, field{name: FlagKey, key: FlagKey, flag: true})
}

func (fs fields) index(key string) int {
	return slices.IndexFunc(fs, func(f field) bool { return f.key == key })
}

// scan returns the objects outside the model's thinking that name any field.
func (fs fields) scan(reply string) ([]candidate, error) {
	var found []candidate
	isField := func(key string) bool { return fs.index(key) >= 0 }
	// A broken object is read again from its next brace. The allowance keeps that linear.
	allowance := 4 * maxDepth * len(reply)
	for rest := reply; rest != ""; {
		if n, closed := thought.Block(rest); n > 0 {
			if !closed && len(found) == 0 {
				return nil, errors.New("it ends while the model is still thinking")
			}
			rest = rest[n:]
			continue
		}
		if n := thought.End(rest); n > 0 {
			found, rest = nil, rest[n:]
			continue
		}
		if rest[0] != '{' {
			rest = rest[1:]
			continue
		}

		p := parser{rest: rest, isField: isField}
		root, how := p.value(0, false)
		c, ok := fs.candidate(root, how)
		if ok {
			found = append(found, c)
		}
		if how == whole || how == ended && ok && c.problem == nil {
			rest = p.rest
			continue
		}
		if allowance -= len(rest) - len(p.rest); allowance < 0 {
			return nil, errors.New("it is too far from JSON")
		}
		rest = rest[1:]
	}
	return found, nil
}

// claim is a readable value for the field with that index.
type claim struct {
	field int
	value float64
}

// candidate is one object of a reply, with any objects that it wraps.
type candidate struct {
	claims      []claim
	reasoning   string
	problem     error // why it is not a verdict
	placeholder bool  // it names scores and gives none, like the prompt's template
	closed      bool
}

func (c *candidate) value(field int) float64 { return c.claims[c.find(field)].value }

func (c *candidate) find(field int) int {
	return slices.IndexFunc(c.claims, func(c claim) bool { return c.field == field })
}

var reasonKeys = []string{ReasonKey, "reason", "reasons", "explanation", "explanations", "rationale", "justification"}

func (fs fields) candidate(root node, how outcome) (c candidate, namesAny bool) {
	var reasons []string
	var named, scored int
	var walk func(node)
	walk = func(n node) {
		switch i := fs.index(n.key); {
		case i >= 0:
			namesAny = true
			value, err := number(n, fs[i].flag)
			if !fs[i].flag {
				named++
			}
			if err != nil {
				if c.problem == nil {
					c.problem = fmt.Errorf("%s %w", fs[i].name, err)
				}
				return
			}
			if !fs[i].flag {
				scored++
			}
			if !slices.Contains(c.claims, claim{i, value}) {
				c.claims = append(c.claims, claim{i, value})
			}
			for _, child := range n.children {
				if slices.Contains(reasonKeys, child.key) {
					reasons = texts(reasons, child)
				}
			}
		case slices.Contains(reasonKeys, n.key):
			reasons = texts(reasons, n) // scores in here are commentary
		default:
			for _, child := range n.children {
				walk(child)
			}
		}
	}
	walk(root)

	c.reasoning = strings.Join(reasons, " ")
	c.placeholder = named > 0 && scored == 0
	c.closed = how == whole
	if c.problem == nil && how == broken {
		c.problem = errors.New("its JSON object is malformed")
	}
	for i, f := range fs {
		if c.problem == nil && c.find(i) < 0 {
			c.problem = fmt.Errorf("%s is missing", f.name)
		}
	}
	return c, namesAny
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
