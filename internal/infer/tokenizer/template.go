package tokenizer

import (
	"errors"
	"fmt"
	"math"

	"github.com/tidwall/gjson"
)

// A template frames one text or two with special tokens.
type template []slot

// A slot is a special token, or the place of a text.
type slot struct{ id, tokenType int32 }

// These stand for the texts in a slot's id.
const (
	firstText  = -1
	secondText = -2
)

// room returns how many of maxTokens are left for text.
func (t template) room(maxTokens int) int {
	room := min(max(maxTokens, 0), math.MaxInt-1)
	for _, s := range t {
		if s.id >= 0 {
			room--
		}
	}
	return max(room, 0)
}

func (t template) fill(first, second []int32) Encoding {
	size := len(t) + len(first) + len(second)
	e := Encoding{IDs: make([]int32, 0, size), Types: make([]int32, 0, size)}
	for _, s := range t {
		switch s.id {
		case firstText:
			e.IDs = append(e.IDs, first...)
		case secondText:
			e.IDs = append(e.IDs, second...)
		default:
			e.IDs = append(e.IDs, s.id)
		}
		for len(e.Types) < len(e.IDs) {
			e.Types = append(e.Types, s.tokenType)
		}
	}
	return e
}

func parsePostProcessor(node gjson.Result) (single, pair template, err error) {
	if node.Type == gjson.Null {
		return template{{firstText, 0}}, template{{firstText, 0}, {secondText, 1}}, nil
	}
	switch kind := node.Get("type").Str; kind {
	case "BertProcessing":
		cls, clsOK := parseID(node.Get("cls.1"))
		sep, sepOK := parseID(node.Get("sep.1"))
		if !clsOK || !sepOK {
			return nil, nil, errors.New("BertProcessing needs the IDs of cls and sep")
		}
		pair = template{{cls, 0}, {firstText, 0}, {sep, 0}, {secondText, 1}, {sep, 1}}
		return pair[:3], pair, nil
	case "TemplateProcessing":
		special := node.Get("special_tokens").Map()
		if single, err = parseTemplate(node.Get("single"), special, 1); err != nil {
			return nil, nil, fmt.Errorf("the template for a single text: %w", err)
		}
		if pair, err = parseTemplate(node.Get("pair"), special, 2); err != nil {
			return nil, nil, fmt.Errorf("the template for a pair: %w", err)
		}
		return single, pair, nil
	default:
		return nil, nil, unsupported("post-processor", kind, "TemplateProcessing or BertProcessing")
	}
}

func parseTemplate(node gjson.Result, special map[string]gjson.Result, texts int) (template, error) {
	var t template
	var places string
	for _, item := range node.Array() {
		name := item.Get("*.id").Str
		tokenType, ok := parseID(item.Get("*.type_id"))
		if !ok {
			return nil, fmt.Errorf("%.80q has no type_id", name)
		}
		if item.Get("Sequence").Exists() {
			id := int32(firstText)
			if name == "B" {
				id = secondText
			}
			t, places = append(t, slot{id, tokenType}), places+name
			continue
		}
		ids := special[name].Get("ids").Array()
		if len(ids) == 0 {
			return nil, fmt.Errorf("%.80q is not among the special_tokens", name)
		}
		for _, value := range ids {
			id, ok := parseID(value)
			if !ok {
				return nil, fmt.Errorf("%.80q has the ID %.80q; want a whole number from 0", name, value.Raw)
			}
			t = append(t, slot{id, tokenType})
		}
	}
	if want := "AB"[:texts]; places != want && (texts == 1 || places != "BA") {
		return nil, fmt.Errorf("it places the texts %.80q; want %q", places, want)
	}
	return t, nil
}
