package fit

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/ragtest/ragtest/internal/score/answer"
	"github.com/ragtest/ragtest/internal/score/entail"
	"github.com/ragtest/ragtest/internal/score/labelled"
	"github.com/ragtest/ragtest/internal/score/linear"
)

// ReadTalk reads lines of "talk: text" and "claim: text".
func ReadTalk(path string, englishOnly bool) (talk, claims []string, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, nil, err
	}
	for line := range strings.Lines(string(data)) {
		switch label, text, _ := strings.Cut(strings.TrimSpace(line), ": "); {
		case label == "" || label[0] == '#' || englishOnly && !answer.IsEnglish(text):
		case label == "talk":
			talk = append(talk, text)
		case label == "claim":
			claims = append(claims, text)
		default:
			return nil, nil, fmt.Errorf("%s: unknown label %q", path, label)
		}
	}
	return talk, claims, nil
}

// TalkExamples returns the sentences' features.
func TalkExamples(ctx context.Context, models entail.Models, talk, claims []string) ([]linear.Example, error) {
	vectors, err := models.Features(ctx, slices.Concat(talk, claims))
	examples := make([]linear.Example, len(vectors))
	for i, vector := range vectors {
		examples[i] = linear.Example{Features: entail.Widen(vector), Good: i < len(talk), Weight: 1}
	}
	return examples, err
}

// Talk fits [entail.Weights.Talk].
func Talk(examples []linear.Example) []float64 {
	const ridge = 1.2e-5 // the vectors have unit length, so the weights are large
	// The vectors share most of their direction. Without it the fit settles in a few rounds.
	mean := make([]float64, len(examples[0].Features))
	for _, e := range examples {
		for k, x := range e.Features {
			mean[k] += x / float64(len(examples))
		}
	}
	centred := make([]linear.Example, len(examples))
	for i, e := range examples {
		centred[i] = linear.Example{Features: make([]float64, len(mean)), Good: e.Good, Weight: e.Weight}
		for k, x := range e.Features {
			centred[i].Features[k] = x - mean[k]
		}
	}
	weights := linear.Fit(centred, ridge)
	weights[0] = linear.Round(2*weights[0] - linear.Logit(weights, mean))
	return weights
}

// MeasureTalk counts, by cross-validation, the small talk and the claims that are dropped.
func MeasureTalk(examples []linear.Example) (talk, claims int) {
	for fold := range labelled.Folds {
		var rest []linear.Example
		for i, e := range examples {
			if i%labelled.Folds != fold {
				rest = append(rest, e)
			}
		}
		w := entail.Weights{Talk: Talk(rest)}
		for i := fold; i < len(examples); i += labelled.Folds {
			switch {
			case !w.IsTalk(examples[i].Features):
			case examples[i].Good:
				talk++
			default:
				claims++
			}
		}
	}
	return talk, claims
}
