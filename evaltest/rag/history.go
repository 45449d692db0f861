package rag

import (
	"slices"

	"github.com/ragtest/ragtest/internal/score/sample"
	"github.com/ragtest/ragtest/internal/search/conversation"
)

// userWeights are what the user's turns count in retrieval, the latest first.
var userWeights = [...]float32{1, 0.5, 0.25}

// replyWeight is what the assistant's last reply counts. It may name the
// subject, but most of it is the last answer over again.
const replyWeight = 0.25

// historyWeight is what a model's score for the history counts beside that for the question.
const historyWeight = 0.4

// earlierTurns returns the turns that help to tell what q is about: the user's,
// the latest first, and then the assistant's last. It skips those like "Thanks!".
func earlierTurns(q Query) ([]conversation.Turn, error) {
	history, _, err := sample.RecentTurns(q.History)
	var asked, replied []conversation.Turn
	for _, turn := range slices.Backward(history) {
		user := turn.Role == sample.User
		switch {
		case user && len(asked) == len(userWeights), !user && len(replied) > 0, len(conversation.TellingTerms(turn.Content)) == 0:
		case user:
			asked = append(asked, conversation.Turn{Text: turn.Content, Weight: userWeights[len(asked)]})
		default:
			replied = append(replied, conversation.Turn{Text: turn.Content, Weight: replyWeight})
		}
	}
	return append(asked, replied...), err
}
