package entail

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/ragtest/ragtest/internal/text/sentence"
)

var (
	// confirmation matches "Dogs are allowed. Is that right?" and "True or false: dogs are allowed."
	confirmation = regexp.MustCompile(`(?i)^(?:(.+?)[.,;!] (?:(?:is|isn't) (?:that|this|it) )?(?:correct|right|true|so|true or false|yes or no)\?|true or false[:?,] (.+?)[.?]?)$`)
	yesOrNo      = regexp.MustCompile(`(?i)^(?:am|is|are|was|were|do|does|did|can|could|may|must|should|shall|will|would|has|have)(?:n['’]t|['’]t)? `)
)

// asQuestion returns the end of a question, to stand before a reply that leans on it.
func asQuestion(question string) string {
	question = plain(question)
	if m := confirmation.FindStringSubmatch(question); m != nil {
		// The model would take the statement for the reply's own.
		question = "Is it true that " + m[1] + m[2] + "?"
	}
	for _, s := range sentence.Split(question) {
		if rest := question[s.Start:]; len(rest) <= utf8.UTFMax*maxQuestion && size(rest) <= maxQuestion {
			if !isEnded(rest) {
				rest += "?"
			}
			return rest
		}
	}
	// Its last sentence is too long alone.
	start := len(question)
	for n := 0; start > 0 && n < maxQuestion; {
		r, width := utf8.DecodeLastRuneInString(question[:start])
		start, n = start-width, n+sizeOf(r)
	}
	return question[start:]
}

// inReply puts a reply after its question, which tells what "No." or "Two days." says.
func inReply(question, reply string) string { return strings.TrimSpace(question + " " + reply) }

func inReplies(question string, replies []string) []string {
	all := make([]string, len(replies))
	for i, reply := range replies {
		all[i] = inReply(question, reply)
	}
	return all
}

// lastSentence leaves out what the asker says before asking, which no passage could entail.
func lastSentence(question string) string {
	if spans := sentence.Split(question); len(spans) > 1 && strings.HasSuffix(question, "?") {
		return spans[len(spans)-1].Of(question)
	}
	return question
}
