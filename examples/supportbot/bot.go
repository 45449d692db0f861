// Package supportbot is the shortest gate on a system of your own: copy it,
// and put your system in place of askBot.
package supportbot

import (
	"context"
	"strings"
)

var articles = []struct{ keyword, text, answer string }{
	{"refund", "You can ask for a refund within 30 days of delivery.", "You can ask for a refund within 30 days."},
	{"shipping", "Shipping is free for orders above $50.", "Shipping is free for orders above $50."},
	{"support", "Support is open from 9:00 to 17:00 on weekdays.", "From 9:00 to 17:00 on weekdays."},
}

// askBot stands in for a RAG system. It returns an answer and the text it retrieved.
func askBot(_ context.Context, question string) (answer string, contexts []string, err error) {
	for _, a := range articles {
		if strings.Contains(strings.ToLower(question), a.keyword) {
			return a.answer, []string{a.text}, nil
		}
	}
	return "I cannot tell.", nil, nil
}
