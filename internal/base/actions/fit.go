package actions

import (
	"sort"
	"strings"
	"unicode/utf16"
)

// The runner drops what follows this many UTF-16 units of an annotation's message.
const messageLimit = 4096

// fit joins message and commands within the limit, by cutting the longest lines
// of message. That keeps a quarter of the room, however long the commands are.
func fit(message string, commands []string) string {
	var tail string
	for _, command := range commands {
		tail += "\n" + command
	}
	room := max(messageLimit-units(tail), messageLimit/4)
	if units(message) <= room {
		return message + tail
	}
	withLinesOf := func(width int) string {
		lines := strings.Split(message, "\n")
		for i, line := range lines {
			lines[i] = clip(line, width)
		}
		return strings.Join(lines, "\n")
	}
	const narrowest = 80 // any less says nothing, so the last lines go instead
	tooWide := sort.Search(room+1, func(width int) bool { return units(withLinesOf(width)) > room })
	return clip(withLinesOf(max(tooWide-1, narrowest)), room) + tail
}

func units(s string) (n int) {
	for _, r := range s {
		n += utf16.RuneLen(r)
	}
	return n
}

// clip cuts s to at most limit units, the last being an ellipsis.
func clip(s string, limit int) string {
	if units(s) <= limit {
		return s
	}
	for i, r := range s {
		if limit -= utf16.RuneLen(r); limit < 1 {
			return s[:i] + "…"
		}
	}
	return s
}
