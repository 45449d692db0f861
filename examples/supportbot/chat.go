package supportbot

import (
	"context"
	"strings"
)

// chatReplies are the same answers as a language model words them, by keyword.
var chatReplies = map[string]string{
	"refund":   "Sorry the order didn't work out! Once your parcel arrives, you've got 30 days to request your money back [1]. Is there anything else I can help with?",
	"shipping": "Great question! Spend more than $50 and we won't charge you for shipping (Source: shipping.md). Happy shopping!",
	"support":  "Hi there! According to our help page, you can reach the team Monday to Friday, between 9 am and 5 pm.\n\nSources:\n[1] Contact page",
}

// askChatBot retrieves as askBot does, but it chats, paraphrases and cites.
func askChatBot(ctx context.Context, question string) (answer string, contexts []string, err error) {
	answer, contexts, err = askBot(ctx, question)
	for _, a := range articles {
		if strings.Contains(strings.ToLower(question), a.keyword) {
			return chatReplies[a.keyword], contexts, err
		}
	}
	return answer, contexts, err
}
