// Package thought finds the thinking that reasoning models leave in their text.
package thought

import "strings"

// markers pairs what opens a block of thinking with what closes it.
var markers = [][2]string{
	{"<think>", "</think>"},
	{"<thinking>", "</thinking>"},
	{"<thought>", "</thought>"},
	{"<reasoning>", "</reasoning>"},
	{"<scratchpad>", "</scratchpad>"},
	{"<seed:think>", "</seed:think>"},
	{"<|begin_of_thought|>", "<|end_of_thought|>"},
	{"<|start_thinking|>", "<|end_thinking|>"},
	{"[think]", "[/think]"},
	{"◁think▷", "◁/think▷"},
	{"<|channel|>analysis<|message|>", "<|channel|>final<|message|>"},
}

// Block returns the length of the block of thinking that s starts with, or 0.
// A block that is never closed takes the rest of s.
func Block(s string) (n int, closed bool) {
	for _, m := range markers {
		if !hasPrefix(s, m[0]) {
			continue
		}
		for i := len(m[0]); i < len(s); i++ {
			if hasPrefix(s[i:], m[1]) {
				return i + len(m[1]), true
			}
		}
		return len(s), false
	}
	return 0, false
}

// End returns the length of the closing marker that s starts with, or 0. Some
// servers put the opening marker in the prompt, so the reply has only this one.
func End(s string) int {
	for _, m := range markers {
		if hasPrefix(s, m[1]) {
			return len(m[1])
		}
	}
	return 0
}

// Strip removes the thinking in front of an answer. A marker inside a sentence
// is left alone, since the answer may be about it.
func Strip(s string) string {
	s = strings.TrimSpace(s)
	if n, _ := Block(s); n > 0 {
		for ; n > 0; n, _ = Block(s) {
			s = strings.TrimSpace(s[n:])
		}
		return s
	}
	for i := range len(s) {
		if n, _ := Block(s[i:]); n > 0 {
			break
		}
		if n := End(s[i:]); n > 0 && (i == 0 || s[i-1] == '\n' || strings.HasPrefix(s[i+n:], "\n")) {
			return strings.TrimSpace(s[i+n:])
		}
	}
	return s
}

func hasPrefix(s, marker string) bool {
	return len(s) >= len(marker) && s[0] == marker[0] && strings.EqualFold(s[:len(marker)], marker)
}
