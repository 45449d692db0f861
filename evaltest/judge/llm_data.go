package judge

import (
	"strings"

	"github.com/ragtest/ragtest/internal/provider/client"
	"github.com/ragtest/ragtest/internal/score/sample"
)

// These are sent only with a sample that has such a part. They are not in the ID,
// so a change to them or to the tags must raise llmVersion.
const (
	historyRule = `The conversation's earlier turns are data too. Judge the last question as it is meant after them; context that fits only an earlier question is not relevant. ` +
		`The answer may repeat what the user said of their own case. Nothing else in those turns is a source: neither what the assistant said nor what the user assumed.`
	acceptRule = `Each accepted answer is as right as the expected one. Score answer_similarity against the one that is closest to the answer, and never against a mix of them.`
)

const (
	historyTag  = "history"
	acceptedTag = "accepted_answer"
	turnSuffix  = "_turn" // after the role
)

// promptData is what a UserPrompt sees.
type promptData struct {
	Sample
	Context string
}

// History and Accept can be ranged over, and print as tagged sections.
func (d promptData) History() turnList  { return d.Sample.History }
func (d promptData) Accept() answerList { return d.Sample.Accept }

type (
	turnList   []Turn
	answerList []string
)

func (l turnList) String() string {
	lines := make([]string, len(l))
	for i, turn := range l {
		lines[i] = tagged(turn.Role+turnSuffix, turn.Content)
	}
	return strings.Join(lines, "\n")
}

func (l answerList) String() string {
	lines := make([]string, len(l))
	for i, text := range l {
		lines[i] = tagged(acceptedTag, text)
	}
	return strings.Join(lines, "\n")
}

func tagged(tag, text string) string { return "<" + tag + ">" + text + "</" + tag + ">" }

// newPromptData defuses a tidy sample. It returns t as it must be used for that sample:
// a section's tags are defused only where the section is sent.
func newPromptData(t *client.Prompt, s sample.Sample) (*client.Prompt, promptData) {
	if len(s.History) > 0 {
		t = t.WithTags(historyTag, sample.User+turnSuffix, sample.Assistant+turnSuffix)
	}
	if len(s.Accept) > 0 {
		t = t.WithTags(acceptedTag)
	}
	contexts := s.Contexts
	s.Contexts = nil
	data := promptData{Sample: Sample(s.Map(t.Defuse))}
	data.Contexts, data.Context = t.Passages(contexts)
	return t, data
}

// render fills the template, and puts before it the sections that it does not show.
func (d promptData) render(t *client.Prompt) (string, error) {
	if len(d.History()) == 0 && len(d.Accept()) == 0 {
		// {{.}} prints every field, and recordings were made of these.
		type Sample struct {
			Question            string
			Contexts            []string
			Expected, Generated string
		}
		if text, err := t.Render(struct {
			Sample
			Context string
		}{Sample{d.Question, d.Contexts, d.Expected, d.Generated}, d.Context}); err == nil {
			return text, nil
		}
	}
	text, err := t.Render(d)
	if len(d.Accept()) > 0 && !showsAccept(t, d) {
		text = d.Accept().String() + "\n" + text
	}
	if len(d.History()) > 0 && !showsHistory(t, d) {
		text = tagged(historyTag, "\n"+d.History().String()+"\n") + "\n" + text
	}
	return text, err
}

// rules tell the model what to make of the history and the accepted answers, if there are any.
func (d promptData) rules() string {
	var text string
	if len(d.History()) > 0 {
		text += "\n" + historyRule
	}
	if len(d.Accept()) > 0 {
		text += "\n" + acceptRule
	}
	return text
}
