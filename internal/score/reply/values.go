package reply

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ragtest/ragtest/internal/base/safetext"
)

var errCut = errors.New("is cut off")

// number reads a field's node: a score, or 1 and 0 for a flag that is true and false.
func number(n node, flag bool) (float64, error) {
	if n.kind == object {
		inner, err := unwrap(n, flag)
		if err != nil {
			return 0, err
		}
		n = inner
	}
	switch {
	case n.kind != scalar:
		return 0, errors.New("holds no single value")
	case n.cut:
		return 0, errCut
	}
	if value, ok := literal(n.text, flag); ok {
		return value, nil
	}
	want := "a score from 1 to 10"
	if flag {
		want = "true or false"
	}
	return 0, fmt.Errorf("is %q, not %s", safetext.Clip(n.text, 40), want)
}

// unwrap finds the value in an object such as {"score": 8, "reason": "..."}.
func unwrap(n node, flag bool) (node, error) {
	names := []string{"score", "value", "rating"}
	if flag {
		names = append(names, "detected", "present", "verdict", "result", "flag")
	}
	var found []node
	for _, child := range n.children {
		switch {
		case slices.Contains(names, child.key):
			found = append(found, child)
		case slices.Contains([]string{"max", "maximum", "maxscore", "outof", "scale"}, child.key):
			if !slices.Contains([]string{"10", "10.0", "1-10", "1 to 10"}, child.text) {
				return node{}, errors.New("is on another scale")
			}
		}
	}
	if len(found) != 1 {
		return node{}, errors.New("holds no single value")
	}
	return found[0], nil
}

func literal(text string, flag bool) (float64, bool) {
	text = strings.ToLower(strings.Trim(text, " \t\r\n*"))
	if flag {
		switch strings.TrimSuffix(text, ".") {
		case "true", "yes":
			return 1, true
		case "false", "no":
			return 0, true
		}
		return 0, false
	}
	if score, scale, ok := strings.Cut(strings.Replace(text, "out of", "/", 1), "/"); ok {
		if top, _ := decimal(scale); top != 10 {
			return 0, false
		}
		text = score
	}
	return decimal(text)
}

// decimal refuses the NaN, infinities and hexadecimals that ParseFloat takes.
func decimal(s string) (float64, bool) {
	s = strings.TrimSpace(s)
	value, err := strconv.ParseFloat(s, 64)
	return value, err == nil && strings.Trim(s, "0123456789+-.e") == ""
}
