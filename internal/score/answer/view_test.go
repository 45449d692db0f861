package answer

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestClausesKeepTheirOrderAndPurpose(t *testing.T) {
	type seen struct {
		words, topic string
		purpose      Purpose
		sentence     int
	}
	var got []seen
	for _, c := range Clauses("<think>Hm.</think>Sorry, I don't know, but the **X200** weighs 9 kg [1]. Please contact support.") {
		var all, topic []string
		for _, w := range c.Words {
			all = append(all, w.Text)
			if w.Topical {
				topic = append(topic, w.Text)
			}
		}
		got = append(got, seen{strings.Join(all, " "), strings.Join(topic, " "), c.Purpose, c.Sentence})
	}
	require.Equal(t, []seen{
		{"Sorry", "", Chatting, 0},
		{"I do not know", "", Refusing, 0},
		{"but the X200 weighs 9 kg", "X200 weighs 9", Stating, 0},
		{"Please contact support", "contact support", Redirecting, 1},
	}, got)
}
