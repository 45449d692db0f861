package entail

import (
	"context"
	"strings"

	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/score/offline"
)

// rank scores how well each window answers the question as it is meant.
func (j Judge) rank(ctx context.Context, m offline.Meaning, windows []string) ([]float64, error) {
	question := asQuestion(m.Question)
	if m.Topic != "" && m.Own == m.Question {
		question = safetext.Clip(plain(m.Topic+" "+m.Named), maxQuestion) + ": " + question
	}
	if m.Before == "" {
		return j.Models.Rank(ctx, question, windows)
	}
	var ranks [3][]float64
	for i, text := range []string{question, asQuestion(m.Own), asQuestion(m.Before)} {
		var err error
		if ranks[i], err = j.Models.Rank(ctx, text, windows); err != nil {
			return nil, err
		}
	}
	meant, alone, before := ranks[0], ranks[1], ranks[2]
	for i := range meant {
		// One that fits the earlier question better owes its rank to that question's words.
		if before[i] > meant[i] {
			meant[i] = min(meant[i], alone[i])
		}
	}
	return meant, nil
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
