package judge

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/provider/client"
)

// checkShown refuses a UserPrompt that hides the answer, since a wrong answer
// would then replay a right one's verdict. Other parts of a sample may be left
// out on purpose, so they get a warning.
func (j LLM) checkShown(ctx context.Context, t *client.Prompt, data promptData) error {
	warn := func(text string) { modelcall.MeterOf(ctx).Warn("judge.LLM's UserPrompt does not show " + text) }
	if !showsAnswer(t, data) {
		withContext := data
		withContext.Contexts, withContext.Context = t.Passages([]string{"A passage."})
		if len(data.Contexts) > 0 || !showsAnswer(t, withContext) {
			return j.hiddenAnswerError(t, data)
		}
		warn("the answer where nothing was retrieved, so such answers are judged unseen")
	} else if hidesThisAnswer(t, data) {
		return errors.New("UserPrompt does not show the answer when it has this length, so right and wrong answers would get the same verdict: " +
			"take {{.Generated}} out of its condition")
	}
	if data.Question != "" && !client.Shows(t, func(text string) promptData { d := data; d.Question = text; return d }) {
		warn("the question, so context_relevance is judged without it: add {{.Question}}")
	}
	if n := len(data.Contexts); n > 0 && !client.ShowsPassages(t, n, func(texts []string, joined string) promptData {
		d := data
		d.Contexts, d.Context = texts, joined
		return d
	}) {
		warn("the contexts, so context_relevance, faithfulness and hallucination are judged without them: add {{.Context}}")
	}
	if data.Expected != "" && !slices.Contains(data.Accept(), data.Expected) && !client.Shows(t, func(text string) promptData { d := data; d.Expected = text; return d }) {
		warn("the expected answer, so answer_similarity is judged without it: add {{.Expected}}")
	}
	return nil
}

func showsAnswer(t *client.Prompt, data promptData) bool {
	return client.Shows(t, func(text string) promptData { data.Generated = text; return data })
}

// showsAccept reports whether t shows the first and the last of the accepted answers.
func showsAccept(t *client.Prompt, data promptData) bool {
	shows := func(i int) bool {
		return client.Shows(t, func(text string) promptData {
			d := data
			d.Sample.Accept = slices.Clone(d.Sample.Accept)
			d.Sample.Accept[i] = text
			return d
		})
	}
	return shows(0) && shows(len(data.Accept())-1)
}

// showsHistory reports whether t shows any turn. It may pick among them on purpose.
func showsHistory(t *client.Prompt, data promptData) bool {
	return client.Shows(t, func(text string) promptData {
		data.Sample.History = slices.Clone(data.Sample.History)
		for i := range data.Sample.History {
			data.Sample.History[i].Content = text
		}
		return data
	})
}

// hidesThisAnswer tries texts of the answer's own length, on which a template may branch.
func hidesThisAnswer(t *client.Prompt, data promptData) bool {
	answer := data.Generated
	return strings.TrimSpace(answer) != "" && !client.Shows(t, func(text string) promptData {
		data.Generated = strings.Repeat(text[:1], len(answer))
		return data
	})
}

func (j LLM) hiddenAnswerError(t *client.Prompt, data promptData) error {
	message := "UserPrompt does not show the answer, so right and wrong answers would get the same verdict: "
	data.Expected = "An expected answer."
	switch {
	case showsAnswer(t, data):
		message += "it shows {{.Generated}} only beside an expected answer, and this sample has no expected answer"
	case strings.Contains(j.SystemPrompt, "{{"):
		message += "put {{.Generated}} in it; SystemPrompt is sent as written, and is not a template"
	default:
		message += "it is a text/template, so write {{.Generated}} where the answer goes"
	}
	return errors.New(message)
}
