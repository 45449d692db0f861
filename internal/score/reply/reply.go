// Package reply reads a judge's scores out of a model's reply. It forgives
// any slip that leaves one reading, and guesses at nothing.
package reply

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ragtest/ragtest/internal/provider/client"
)

// The keys that every reply has besides its scores.
const (
	FlagKey   = "hallucination"
	ReasonKey = "reasoning"
)

// RawVerdict is a reply as it was read. Its scores may be off the scale: the
// judge clamps them when it makes a judge.Verdict of it.
type RawVerdict struct {
	Scores        map[string]float64 // finite, not clamped
	Hallucination bool
	Reasoning     string
}

// Parse returns the one verdict in reply, which must have every one of scores
// and the flag. A verdict that only repeats the judged text in data is not the
// model's own and does not count.
func Parse(reply string, scores, data []string) (RawVerdict, error) {
	var inner string
	if strings.HasPrefix(reply, `"`) && json.Unmarshal([]byte(reply), &inner) == nil {
		reply = inner // encoded twice
	}
	fields := fieldsOf(scores)
	found, err := fields.scan(reply)
	if err != nil {
		return RawVerdict{}, err
	}
	if len(found) == 0 {
		return RawVerdict{}, errors.New("it holds no JSON object with the scores")
	}
	planted := fields.plantedIn(data)
	if found = slices.DeleteFunc(found, planted.quotedBy); len(found) == 0 {
		return RawVerdict{}, errors.New("its only verdict is copied from the text being judged")
	}

	var chosen *candidate
	for i := range found {
		if found[i].problem == nil {
			chosen = &found[i]
		}
	}
	if chosen == nil {
		return RawVerdict{}, found[len(found)-1].problem
	}
	for _, other := range found {
		if other.placeholder {
			continue
		}
		for _, c := range other.values {
			if c.value != chosen.value(c.field) {
				return RawVerdict{}, fmt.Errorf("it holds verdicts that disagree on %s", fields[c.field].name)
			}
		}
		if other.garbled {
			return RawVerdict{}, other.problem // it may be the verdict that was meant
		}
	}

	v := RawVerdict{Scores: map[string]float64{}, Reasoning: strings.Join(chosen.reasons, " ")}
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

// scan returns the objects outside the model's thinking that name a field or a reason.
func (fs fields) scan(reply string) ([]candidate, error) {
	var found []candidate
	isField := func(key string) bool { return fs.index(key) >= 0 }
	// A broken object is read again from its next brace. The allowance keeps that linear.
	allowance := 2 * maxDepth * len(reply)
	for rest := reply; rest != ""; {
		if n, closed := client.ThoughtBlock(rest); n > 0 {
			if !closed && len(found) == 0 {
				return nil, errors.New("it ends while the model is still thinking")
			}
			rest = rest[n:]
			continue
		}
		if n := client.ThoughtEnd(rest); n > 0 {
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
			c.source = rest[:len(rest)-len(p.rest)]
			found = append(found, c)
		}
		if how == whole || how == ended && ok {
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
