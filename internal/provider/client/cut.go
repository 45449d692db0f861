package client

import "unicode"

// promptWasCut reports whether a server counted too few tokens to have
// read all of prompt. Ollama drops what does not fit, and tells only its log.
func promptWasCut(prompt string, counted int) bool {
	const smallestContext = 1024
	estimate := estimateTokens(prompt)
	if counted <= 0 || estimate < smallestContext {
		return false
	}
	// A count just at a usual context length needs less proof.
	for window := smallestContext; window < estimate; window *= 2 {
		if window-8 <= counted && counted <= window {
			return true
		}
	}
	return counted < estimate*2/3
}

// estimateTokens errs low, and loads no tokenizer. Padding and rules of one
// repeated character cost few tokens, so repeats count once.
func estimateTokens(s string) int {
	fifths, last := 0, rune(-1)
	for _, r := range s {
		switch {
		case r == last:
		case r >= 0x2e80 && unicode.IsLetter(r): // Chinese, Japanese and Korean
			fifths += 3
		default:
			fifths++
		}
		last = r
	}
	return fifths / 5
}
