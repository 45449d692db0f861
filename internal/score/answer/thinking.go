package answer

import (
	"strings"

	"github.com/ragtest/ragtest/internal/provider/client"
)

// withoutThinking removes the blocks of thinking that start a line or a sentence. Of one that is
// never closed only the marker goes: the reader sees the rest, and it may hold the answer.
func withoutThinking(text string) string {
	if !strings.ContainsAny(text, "<[") && !strings.Contains(text, "◁") {
		return text
	}
	var out strings.Builder
	copied, opened := 0, false
	for at := 0; at < len(text); at++ {
		if c := text[at]; c != '<' && c != '[' && c != "◁"[0] {
			continue
		}
		before := strings.TrimRight(text[max(copied, at-8):at], " \t")
		starts := before == "" || strings.ContainsRune("\n.!?。", lastRune(before))
		if n := client.ThoughtEnd(text[at:]); n > 0 && !opened && (starts || strings.HasPrefix(text[at+n:], "\n")) {
			// The opening marker was in the prompt.
			copied, opened, at = at+n, true, at+n-1
			continue
		}
		if !starts {
			n, _ := client.ThoughtBlock(text[at:min(len(text), at+longestMarker)])
			opened = opened || n > 0
			continue
		}
		n, closed := client.ThoughtBlock(text[at:])
		if n == 0 {
			continue
		}
		out.WriteString(text[copied:at])
		if !closed {
			return out.String() + text[at+markerLength(text[at:]):]
		}
		copied, opened, at = at+n, true, at+n-1
	}
	return out.String() + text[copied:]
}

const longestMarker = 40

// markerLength returns the length of the opening marker that text starts with.
func markerLength(text string) int {
	n := 1
	for found, _ := client.ThoughtBlock(text[:n]); found == 0; found, _ = client.ThoughtBlock(text[:n]) {
		n++
	}
	return n
}
