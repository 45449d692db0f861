package dataset

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/ragtest/ragtest/internal/load/textfile"
)

var (
	// speakerLabel matches "User:", "**User:**" and "- User:" at the start of a line.
	speakerLabel = regexp.MustCompile(`(?m)^[-*> \t]*(\pL+)\** ?[:：](?:\*\*)?`)
	// strayLabel matches a speaker within a line, or an unknown one at the start of a later line.
	strayLabel = regexp.MustCompile(`(?i)(\W|\\n)(user|assistant|agent|bot|ai|a) ?:|\n\pL[\pL ]{0,20}: `)
)

// transcript reads lines that start with their speaker. Other lines go on with the turn above.
func transcript(text string) (turns []Turn, err error) {
	text = textfile.Newlines(strings.TrimSpace(text))
	labels := speakerLabels(text)
	if len(labels) == 0 || labels[0].start > 0 {
		return nil, fmt.Errorf("%s %w", quote(text), errNoSpeaker)
	}
	for i, label := range labels {
		end := len(text)
		if i+1 < len(labels) {
			end = labels[i+1].start
		}
		turns = append(turns, Turn{label.role, strings.TrimSpace(text[label.end:end])})
	}
	hasReply := slices.ContainsFunc(turns, func(t Turn) bool { return t.Role == assistantRole })
	if !hasReply && slices.ContainsFunc(turns, func(t Turn) bool { return strayLabel.MatchString(t.Content) }) {
		return nil, fmt.Errorf(`cannot tell where the turns of %s end; start a line with "User:" or "Assistant:" for each`, quote(text))
	}
	return turns, nil
}

// label is where a transcript names a speaker.
type label struct {
	start, end int
	name, role string
}

// speakerLabels finds where turns start. Once a role is called by a plain name such
// as "Assistant", a line that starts with "A:" or "Output:" is part of a message.
func speakerLabels(text string) (labels []label) {
	isPlain := func(l label) bool {
		return slices.Contains([]string{"user", "human", "customer", "assistant", "agent", "ai", "bot", "chatbot"}, l.name)
	}
	hasPlainName := map[string]bool{}
	for _, m := range speakerLabel.FindAllStringSubmatchIndex(text, -1) {
		name := keyOf(text[m[2]:m[3]])
		if l := (label{m[0], m[1], name, speakerRole(name)}); l.role != "" {
			labels = append(labels, l)
			hasPlainName[l.role] = hasPlainName[l.role] || isPlain(l)
		}
	}
	return slices.DeleteFunc(labels, func(l label) bool { return hasPlainName[l.role] && !isPlain(l) })
}
