package entail

import (
	"context"
	"strings"

	"github.com/ragtest/ragtest/internal/score/offline"
)

// rank scores how well each window answers the question as it is meant.
func (j Judge) rank(ctx context.Context, m offline.Meaning, windows []string) ([]float64, error) {
	question := asQuestion(m.Question)
	if m.Own == m.Question && m.Topic != "" {
		question = plain(m.Topic+" "+m.Named) + ": " + question
	}
	return j.Models.Rank(ctx, question, windows)
}

// toSecondPerson words the user's statement as the answer would repeat it.
var toSecondPerson = strings.NewReplacer(" I am ", " you are ", " I'm ", " you are ", " I was ", " you were ", " I ", " you ", " My ", " Your ", " my ", " your ")

// rereadWithUser takes a second look at each doubted claim that repeats what the user gave in an
// earlier turn, since no context can entail that: with the user's statement, and without its particulars.
func (j Judge) rereadWithUser(ctx context.Context, s *source, claims []Claim, closest func(claim int) []int) error {
	var b batch
	again := make([][2]Inference, len(claims))
	for i, c := range claims {
		if again[i] = [2]Inference{c.Wide, c.Wide}; c.Wide.entails() >= sure {
			continue
		}
		if c.UserSaid != "" && size(c.UserSaid) < maxQuestion {
			b.ask(ended(plain(toSecondPerson.Replace(" "+c.UserSaid)))+" "+s.premise(closest(i)), c.Text, &again[i][0])
		}
		if c.General != "" {
			b.ask(s.premise(closest(i)), plain(c.General), &again[i][1])
		}
	}
	if err := b.run(ctx, j.Models); err != nil {
		return err
	}
	for i := range claims {
		for _, reading := range again[i] {
			// A contradiction stands: the user's word does not outweigh the context's.
			if c := &claims[i]; c.Wide.contradicts() < sure && reading.entails() > c.Wide.entails() {
				c.Wide = reading
			}
		}
	}
	return nil
}
