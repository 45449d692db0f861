package client

import "strings"

// thoughtMarkers pairs what opens and what closes the thinking that reasoning
// models leave in their text.
var thoughtMarkers = [][2]string{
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

// ThoughtBlock returns the length of the block of thinking that s starts with, or 0.
// A block that is never closed takes the rest of s.
func ThoughtBlock(s string) (n int, closed bool) {
	for _, m := range thoughtMarkers {
		if !hasMarker(s, m[0]) {
			continue
		}
		for i := len(m[0]); i < len(s); i++ {
			if hasMarker(s[i:], m[1]) {
				return i + len(m[1]), true
			}
		}
		return len(s), false
	}
	return 0, false
}

// ThoughtEnd returns the length of the closing marker that s starts with, or 0. Some
// servers put the opening marker in the prompt, so the reply has only this one.
func ThoughtEnd(s string) int {
	for _, m := range thoughtMarkers {
		if hasMarker(s, m[1]) {
			return len(m[1])
		}
	}
	return 0
}

// StripThought removes the thinking in front of an answer. A marker inside a sentence
// is left alone, since the answer may be about it.
func StripThought(s string) string {
	s = strings.TrimSpace(s)
	if n, _ := ThoughtBlock(s); n > 0 {
		for ; n > 0; n, _ = ThoughtBlock(s) {
			s = strings.TrimSpace(s[n:])
		}
		return s
	}
	for i := range len(s) {
		if n, _ := ThoughtBlock(s[i:]); n > 0 {
			break
		}
		if n := ThoughtEnd(s[i:]); n > 0 && (i == 0 || s[i-1] == '\n' || strings.HasPrefix(s[i+n:], "\n")) {
			return strings.TrimSpace(s[i+n:])
		}
	}
	return s
}

func hasMarker(s, marker string) bool {
	return len(s) >= len(marker) && s[0] == marker[0] && strings.EqualFold(s[:len(marker)], marker)
}
