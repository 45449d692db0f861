package dataset

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ragtest/ragtest/internal/load/syntax"
	"github.com/ragtest/ragtest/internal/load/textfile"
)

// Turn is one message of a conversation.
type Turn struct{ Role, Content string }

const (
	userRole      = "user"
	assistantRole = "assistant"
	machineRole   = "system or tool" // never seen by the user, so no part of a history
)

// speakerRole returns the role of a speaker's name, or "".
func speakerRole(name string) string {
	switch strings.TrimSuffix(keyOf(name), "message") { // LangChain's HumanMessage
	case "user", "human", "customer", "client", "caller", "visitor", "question", "query", "q", "input":
		return userRole
	case "assistant", "agent", "ai", "bot", "chatbot", "model", "gpt", "chatgpt", "support", "answer", "response", "a", "output":
		return assistantRole
	case "system", "developer", "tool", "function":
		return machineRole
	}
	return ""
}

// isConversationKey reports whether such a column may hold a whole conversation, or only its ID or length.
func isConversationKey(key string) bool {
	return key == "conversation" || key == "messages" || key == "turns"
}

// history reads the turns before a question.
func (l *loader) history(values []syntax.Value, asked, answer string) (result []Turn) {
	for _, v := range values {
		whole := isConversationKey(l.columns[v.Key].key)
		turns, err := turnsIn(v)
		if err == nil {
			turns, err = turnsBefore(l.spokenTurns(v, turns), asked, answer, whole)
		}
		switch {
		case errors.Is(err, errNoSpeaker) && whole && v.Scalar() && l.vocab.namedExpectations[history] == "": // an ID or a count
		case err != nil:
			l.warnUnread(v, "%v", err)
			return nil
		case len(turns) == 0:
		case result != nil && !slices.Equal(result, turns):
			l.warnUnread(v, "another column holds another conversation")
			return nil
		default:
			result = turns
		}
	}
	return result
}

// spokenTurns leaves out what the user never saw. v is the row's value.
func (l *loader) spokenTurns(v syntax.Value, turns []Turn) []Turn {
	c := l.columns[v.Key]
	return slices.DeleteFunc(turns, func(t Turn) bool {
		if t.Role == machineRole && !c.hasMachineTurns {
			c.hasMachineTurns = true
			l.warn(v.Line, "%s: system and tool messages are left out of History, here and in later rows", quote(c.name))
		}
		return t.isUnseen()
	})
}

// turnsBefore cuts off the question itself, which logs end with, and the answer to
// it, which the system must not see. A question that is asked again stays.
// A whole conversation may go on after the question.
func turnsBefore(turns []Turn, asked, answer string, whole bool) ([]Turn, error) {
	asked = normalizeQuestion(asked)
	for i, t := range slices.Backward(turns) {
		if t.Role != userRole || normalizeQuestion(t.Content) != asked {
			continue
		}
		if after := turns[i+1:]; whole || len(after) == 0 || len(after) == 1 && after[0] == (Turn{assistantRole, answer}) {
			return turns[:i], nil
		}
		break
	}
	if last := len(turns) - 1; whole && last >= 0 && (turns[last].Role == userRole || turns[last].Content == answer) {
		return nil, errors.New(`the conversation may hold the question in other words; put the turns before it under "history"`)
	}
	return turns, nil
}

// conversationQuestion reads a question that is given as the last turn of a conversation.
func (l *loader) conversationQuestion(v syntax.Value) (asked string, before []Turn, ok bool) {
	if v.Kind != syntax.List || len(v.Items) == 0 || v.Items[0].Kind != syntax.Object {
		return "", nil, false
	}
	turns, err := turnsIn(v)
	if turns = l.spokenTurns(v, turns); err != nil || len(turns) == 0 || turns[len(turns)-1].Role != userRole {
		return "", nil, false
	}
	if last := len(turns) - 1; last > 0 && l.vocab.namedExpectations[history] != None {
		before = turns[:last:last]
	}
	return turns[len(turns)-1].Content, before, true
}

// HistoryInJSON reads one JSON value as a golden set's history is read. No text is no history.
func HistoryInJSON(text string) ([]Turn, error) {
	values, errs := syntax.JSON(text)
	if len(errs) > 0 {
		return nil, errors.New(errs[0].Cause)
	} else if len(values) == 0 || values[0].Blank() {
		return nil, nil
	}
	turns, err := turnsIn(values[0])
	return slices.DeleteFunc(turns, Turn.isUnseen), err
}

func (t Turn) isUnseen() bool { return t.Role == machineRole || t.Content == "" }

var errNoSpeaker = errors.New(`does not say who speaks; write turns as {role, content}, or as lines that start with "User:" and "Assistant:"`)

func turnsIn(v syntax.Value) (turns []Turn, err error) {
	if v, err = spelledCollection(v); err != nil {
		return nil, err
	}
	if inner := member(v, "messages", "turns"); inner.Kind == syntax.List {
		v = inner
	}
	if v.Kind != syntax.List {
		if isPlaceholder(v.Text) {
			return nil, nil
		}
		return turnsInItem(v)
	}
	for _, item := range v.Items {
		more, err := turnsInItem(item)
		if err != nil {
			return nil, err
		}
		turns = append(turns, more...)
	}
	return turns, nil
}

func turnsInItem(v syntax.Value) (turns []Turn, err error) {
	speaker := member(v, "role", "speaker", "from", "sender", "author", "type")
	switch {
	case v.Doubt != nil && v.Doubt.Fatal:
		return nil, errors.New(v.Doubt.Why)
	case v.Blank():
		return nil, nil
	case v.Scalar():
		return transcript(v.Text)
	case speaker.Scalar():
		if data := v.Get("data"); data.Kind == syntax.Object { // LangChain's messages_to_dict
			v = data
		}
		return turn(speaker.Text, v)
	case v.Kind == syntax.List && len(v.Items) == 2 && len(v.Items[0].Text) > 1 && speakerRole(v.Items[0].Text) != "":
		v.Items = []syntax.Value{v.Items[1].WithKey(v.Items[0].Text)} // ("human", "Hello")
	case v.Kind == syntax.List && len(v.Items) == 2 && !isSpeakerName(v.Items[0].Text):
		v.Items = []syntax.Value{v.Items[0].WithKey(userRole), v.Items[1].WithKey(assistantRole)} // Gradio's pairs
	}
	// {user: Hello, assistant: Hi}. Some writers sort the keys, so the user comes first whatever their order.
	for _, m := range v.Items {
		role := speakerRole(m.Key)
		if role == "" {
			return nil, fmt.Errorf("%s %w", quote(v.String()), errNoSpeaker)
		}
		content, err := messageText(m)
		if err != nil {
			return nil, err
		}
		if role == userRole && len(v.Items) == 2 {
			turns = slices.Insert(turns, 0, Turn{role, content})
		} else {
			turns = append(turns, Turn{role, content})
		}
	}
	return turns, nil
}

// isSpeakerName reports whether a text is one word of letters, which may name a speaker as well as be a message.
func isSpeakerName(text string) bool {
	return text != "" && keyOf(text) == strings.ToLower(text) && len(text) < 12 && !slices.Contains([]string{"hi", "hello", "hey"}, keyOf(text))
}

// turn reads a message that names its speaker.
func turn(speaker string, message syntax.Value) ([]Turn, error) {
	role := speakerRole(speaker)
	body := member(message, "content", "text", "message", "value", "utterance", "parts")
	switch {
	case role == "":
		return nil, fmt.Errorf("the speaker %s is neither the user nor the assistant", quote(speaker))
	case role == machineRole, body.Blank() && !member(message, "toolcalls", "functioncall").Blank():
		return []Turn{{Role: machineRole}}, nil
	case body.Kind == syntax.Null && body.Key == "":
		return nil, fmt.Errorf("the turn %s has no content", quote(message.String()))
	case len(body.Items) > 0 && !slices.ContainsFunc(body.Items, func(part syntax.Value) bool { return !isToolPart(part) }):
		return []Turn{{Role: machineRole}}, nil
	}
	content, err := messageText(body)
	return []Turn{{role, content}}, err
}

func isToolPart(part syntax.Value) bool {
	return slices.Contains([]string{"tool_use", "tool_result", "thinking"}, part.Get("type").Text)
}

// messageText reads a text, or the parts that chat APIs divide one into.
func messageText(v syntax.Value) (string, error) {
	parts := []syntax.Value{v}
	if v.Kind == syntax.List {
		parts = v.Items
	}
	var texts []string
	for _, part := range parts {
		if text := part.Get("text"); text.Scalar() {
			part = text
		}
		switch {
		case part.Doubt != nil && part.Doubt.Fatal:
			return "", errors.New(part.Doubt.Why)
		case isToolPart(part):
		case len(part.Items) > 0:
			return "", fmt.Errorf("a turn holds %s, which is not text", quote(part.String()))
		default:
			texts = append(texts, part.Text)
		}
	}
	return textfile.Newlines(strings.TrimSpace(strings.Join(texts, "\n"))), nil
}
