package judge

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"
)

// Offline is a deterministic judge that needs no model, key or network. It
// compares the words of the sample's texts.
type Offline struct {
	_ [0]func()
}

// ID names the judge and the version of its scoring.
func (Offline) ID() string { return "offline/v0" }

// Judge scores one sample. It fails only if ctx is done.
func (Offline) Judge(ctx context.Context, s Sample) (Verdict, error) {
	if err := ctx.Err(); err != nil {
		return Verdict{}, err
	}
	passages := offlineWords(strings.Join(s.Contexts, "\n"))
	answer := offlineWords(s.Generated)
	v := Verdict{Faithfulness: 1, Reasoning: "The answer is empty."}
	if len(answer) > 0 {
		v.Faithfulness = offlineScore(answer, passages)
		v.Hallucination = v.Faithfulness < 7
		v.Reasoning = fmt.Sprintf("The context holds %.0f%% of the answer's words.", (v.Faithfulness-1)/9*100)
	}
	if expected := offlineWords(s.Expected); len(expected) > 0 {
		v.AnswerSimilarity = offlineScore(expected, answer)
		v.ContextRelevance = offlineScore(expected, passages)
	} else if question := offlineWords(s.Question); len(question) > 0 {
		v.ContextRelevance = offlineScore(question, passages)
	}
	return v, nil
}

func offlineWords(text string) []string {
	var spaced strings.Builder
	for _, r := range strings.ToLower(text) {
		if unicode.Is(unicode.Han, r) {
			spaced.WriteString(" " + string(r) + " ")
		} else {
			spaced.WriteRune(r)
		}
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func offlineScore(want, have []string) float64 {
	found := 0
	for _, w := range want {
		if slices.Contains(have, w) {
			found++
		}
	}
	return math.Round(10+90*float64(found)/float64(len(want))) / 10
}
