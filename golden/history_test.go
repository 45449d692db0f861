package golden_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/load/dataset"
)

func user(text string) golden.Turn      { return golden.Turn{Role: "user", Content: text} }
func assistant(text string) golden.Turn { return golden.Turn{Role: "assistant", Content: text} }

func TestHistoryColumn(t *testing.T) {
	type turns = []golden.Turn
	field := func(p golden.Pair) turns { return p.History }
	want := turns{user("When?"), assistant("At 9.")}
	checkReadings(t, "history", field, []reading[turns]{
		{`yaml:[{role: user, content: "When?"}, {role: assistant, content: At 9.}]`, want, ""},
		{`yaml:[{Speaker: CUSTOMER, Text: "When?"}, {speaker: Agent, text: At 9., at: noon}]`, want, ""},
		{`yaml:[{type: human, data: {content: "When?"}}, {type: ai, content: At 9.}]`, want, ""},
		{`yaml:[{role: user, content: [{type: text, text: "When?"}]}, {role: model, parts: [text: At 9.]}]`, want, ""},
		{`yaml:[user: "When?", bot: At 9.]`, want, ""},
		{`yaml:[{answer: At 9., question: "When?"}]`, want, ""},
		{`yaml:["User: When?", "AI: At 9."]`, want, ""},
		{`yaml:{messages: [{from: human, value: "When?"}, {from: gpt, value: At 9.}]}`, want, ""},
		{`[{'role': 'user', 'content': 'When?'} {'role': 'assistant', 'content': 'At 9.'}]`, want, ""},
		{`[('human', 'When?'), ('ai', 'At 9.')]`, want, ""},
		{`[["When?", "At 9."]]`, want, ""},
		{"User: When?\nAssistant: At 9.", want, ""},
		{"**Human:** When?\n\n**AI**: At 9.", want, ""},
		{"Q: When?\nA: At 9.", want, ""},
		{"User: Which?\nModel: X200\nBot: Pick one.\nA: red\nNote: soon", turns{user("Which?\nModel: X200"), assistant("Pick one.\nA: red\nNote: soon")}, ""},
		{"User: When?\nBot: At 9.\nUser: And  then?", want, ""},
		{"User: When?\nBot: At 9.\nUser: And then?\nBot: Mumbai", want, ""},
		{"User: And then?\nBot: Pune", turns{user("And then?"), assistant("Pune")}, ""},
		{"System: Be brief.\nUser: When?\nBot: At 9.", want, "system and tool messages are left out"},
		{`yaml:[user: "When?", {role: assistant, content: null, tool_calls: [x]}, {role: tool, content: "9"}, ai: At 9.]`, want, "left out"},
		{"edited by QA in May", nil, "does not say who speaks"},
		{`["When?", "At 9."]`, nil, "does not say who speaks"},
		{`[["Ann", "When?"], ["Bob", "At 9."]]`, nil, "does not say who speaks"},
		{"User: When? Assistant: At 9.", nil, "where the turns"},
		{"User: When?\nBob: At 9.", nil, "where the turns"},
		{"yaml:[{role: moderator, content: Hi}]", nil, `the speaker "moderator"`},
		{"yaml:[{role: user, contnet: Hi}]", nil, "has no content"},
		{"yaml:[{role: user, content: Hi, there}]", nil, "at the comma"},
		{"yaml:[{role: user, content: [{type: image_url, image_url: x}]}]", nil, "not text"},
		{`[{"role": "user", "con`, nil, "starts as JSON"},
		{"[]", nil, ""},
	})
	checkReadings(t, "conversation", field, []reading[turns]{
		{"User: When?\nBot: At 9.\nUser: And then?\nBot: Pune\nUser: Thanks", want, ""},
		{"User: When?\nBot: At 9.", want, ""},
		{"User: Answer this: And then?\nBot: Mumbai", nil, "in other words"},
		{"17", nil, ""},
	})
}

func TestAQuestionMayEndAConversation(t *testing.T) {
	p := golden.Pairs(t, write(t, "MTRAG q.jsonl", `{"input":[{"speaker":"user","text":"When?"},{"speaker":"agent","text":"At 9."},{"speaker":"user","text":"Why?"}],`+
		`"targets":[{"speaker":"agent","text":"I do not know."}],"Answerability":["UNANSWERABLE"]}`))[0]
	assert.Equal(t, "Why?=I do not know.", brief([]golden.Pair{p}))
	assert.Equal(t, []golden.Turn{user("When?"), assistant("At 9.")}, p.History)
	assert.True(t, p.Unanswerable)
}

const (
	poolRow = `{"question":"And on weekends?","history":"User: When does the pool open?","answer":"At 9."}` + "\n"
	gymRow  = `{"question":"And on weekends?","history":"User: When does the gym open?","answer":"At 8."}` + "\n"
	bareRow = `{"question":"And on weekends?","answer":"Closed."}` + "\n"
)

func TestOneQuestionInSeveralConversations(t *testing.T) {
	plain := dataset.DeriveID("And on weekends?")
	assert.Equal(t, plain, golden.Pairs(t, write(t, "q.jsonl", poolRow))[0].ID)

	pairs := golden.Pairs(t, write(t, "q.jsonl", poolRow+gymRow+bareRow))
	ids := []string{pairs[0].ID, pairs[1].ID, pairs[2].ID}
	assert.Equal(t, []string{plain + "-200935ee", plain + "-c7da2fe7", plain}, ids, "baselines hang on these")
	reordered := golden.Pairs(t, write(t, "q.jsonl", gymRow+poolRow))
	assert.Equal(t, ids[:2], []string{reordered[1].ID, reordered[0].ID})

	for i := range pairs {
		pairs[i].ID = ""
	}
	dataset.FillIDs(pairs, func(p *golden.Pair) (*string, string, []golden.Turn) { return &p.ID, p.Question, p.History })
	assert.Equal(t, ids, []string{pairs[0].ID, pairs[1].ID, pairs[2].ID})

	_, err := golden.Load(write(t, "q.jsonl", poolRow+poolRow))
	assert.ErrorContains(t, err, "duplicate question")
}

func TestSavedAnswersStayInTheirConversation(t *testing.T) {
	derived := golden.Pairs(t, write(t, "q.jsonl", poolRow+gymRow))
	named := []golden.Pair{derived[0], derived[1]}
	named[0].ID, named[1].ID = "pool", "gym"
	const withID = `{"id":"gym","question":"And on weekends?","answer":"At 8."}`
	for name, c := range map[string]struct {
		pairs []golden.Pair
		saved string
		want  []string // "" for an error
	}{
		"by history":                     {derived, gymRow + poolRow, []string{"At 9.", "At 8."}},
		"only the other's history":       {named, gymRow, []string{"", "At 8."}},
		"only the other's ID":            {named, withID, []string{"", "At 8."}},
		"no history, derived IDs":        {derived, bareRow, []string{"", ""}},
		"no history, one for two":        {named, bareRow, []string{"Closed.", ""}},
		"no history, a question's alone": {named[:1], bareRow, []string{"Closed."}},
		"the pair has no history":        {[]golden.Pair{{ID: "a", Question: "And on weekends?"}}, gymRow, []string{"At 8."}},
	} {
		saved, err := dataset.LoadAnswers(write(t, "a.jsonl", c.saved))
		require.NoError(t, err)
		for i, p := range c.pairs {
			got, err := saved.Find(p.ID, p.Question, dataset.Turns(p.History)...)
			assert.Equal(t, c.want[i], got.Text, name)
			assert.Equal(t, c.want[i] == "", err != nil, name)
		}
	}
}
