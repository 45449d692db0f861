package refusal

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/ragtest/ragtest/internal/load/htmltext"
	"github.com/ragtest/ragtest/internal/provider/client"
)

// unwrap returns the text of a reply that came as JSON, as a page or in brackets.
// flagged tells that a field of it says that there is no answer.
func unwrap(reply string) (text string, flagged bool) {
	text = strings.TrimSpace(strings.TrimPrefix(reply, "\ufeff"))
	if n, closed := client.ThoughtBlock(text); n > 0 {
		if !closed {
			return "", false // it was cut off before it answered
		}
		text = strings.TrimSpace(text[n:])
	}
	body := withoutFence(text)
	switch start := strings.ToLower(body[:min(len(body), len("<!doctype"))]); {
	case (strings.HasPrefix(body, "{") || strings.HasPrefix(body, "[{") || strings.HasPrefix(body, `["`) || strings.HasPrefix(body, `"`)) && json.Valid([]byte(body)):
		var f fields
		f.read(gjson.Parse(body), 0)
		return strings.Join(f.texts, "\n\n"), f.flagged
	case start == "<!doctype" || strings.HasPrefix(start, "<html"):
		return htmltext.Parse(body).Text, false
	case figureFirstPattern.MatchString(text) && !strings.Contains(text, "\n"):
		return strings.Replace(text, " ", "\n", 1), false
	case placeholderPattern.MatchString(body), isToolCall(body):
		return "", false
	case sentinelPattern.MatchString(body):
		return strings.Trim(body, "<>[]/ "), false
	}
	return text, false
}

// figureFirstPattern matches the start of "25. I know no more.", which would pass for the number of a list.
var figureFirstPattern = regexp.MustCompile(`^(?:[02-9]|\d\d)\. `)

// sentinelPattern matches "[NO ANSWER]" and "<no_answer/>", which would pass for a citation or markup.
var sentinelPattern = regexp.MustCompile(`^[<\[]+(?i:no|not|un|cannot|insufficient)[a-zA-Z_ ]{2,30}/?[>\]]+$`)

// placeholderPattern matches a template that was not filled in: "{{answer}}", "${response}".
var placeholderPattern = regexp.MustCompile(`^\$?\{+[ .]*(?i:` + strings.Join(answerFields, "|") + `) *\}+$`)

// exceptionPattern matches the start of an error as Python, Java or Go's HTTP client prints it.
var exceptionPattern = regexp.MustCompile(`^(?:[\w.]+(?:Error|Exception)|(?:Post|Get) "http\S+"): `)

// isToolCall recognises an agent's step that was returned in place of its answer.
func isToolCall(text string) bool {
	return strings.HasPrefix(text, "<tool_call>") && strings.HasSuffix(text, "</tool_call>") ||
		strings.HasPrefix(text[strings.LastIndexByte(text, '\n')+1:], "Action Input:")
}

// withoutFence returns the content of a text that is one block of code, or else the text.
func withoutFence(text string) string {
	first, rest, _ := strings.Cut(text, "\n")
	if body, closed := strings.CutSuffix(rest, "```"); closed && strings.HasPrefix(first, "```") && !strings.Contains(body, "```") {
		return strings.TrimSpace(body)
	}
	return text
}

// The names of JSON fields, in lower case and without "_" or "-".
var (
	answerFields   = strings.Fields("answer finalanswer answertext response reply output outputtext result text content choices message data")
	errorFields    = strings.Fields("error errors errormessage exception")
	answeredFields = strings.Fields("answerable isanswerable answered hasanswer cananswer found answerfound")
	refusedFields  = strings.Fields("unanswerable isunanswerable isimpossible noanswer refused refusal declined")
	sideFields     = strings.Fields("sources source citations references contexts context documents confidence score id model usage question query reasoning thought role")
)

// fields collects what a JSON value says.
type fields struct {
	texts   []string
	flagged bool
}

func (f *fields) read(value gjson.Result, depth int) {
	const deepest = 8 // each level is parsed anew
	switch {
	case depth > deepest || value.Type != gjson.JSON:
		f.texts = append(f.texts, value.String())
	case value.IsArray():
		for _, item := range value.Array() {
			f.read(item, depth+1)
		}
	default:
		for _, field := range f.answering(value) {
			f.read(field, depth+1)
		}
	}
}

// answering returns the fields of an object that hold its answer, and notes its flags.
func (f *fields) answering(object gjson.Result) []gjson.Result {
	var named gjson.Result
	var others []gjson.Result
	best, failed := len(answerFields), false
	for key, value := range object.ForEach {
		name := strings.ToLower(nameCleaner.Replace(key.Str))
		isSet := value.Type != gjson.False && value.String() != "" && value.Raw != "[]"
		switch rank := slices.Index(answerFields, name); {
		case rank >= 0:
			if rank < best {
				named, best = value, rank
			}
		case slices.Contains(errorFields, name):
			failed = failed || isSet
		case name == "arguments", name == "toolcalls":
			failed = true // a call of a tool that was never made
		case slices.Contains(answeredFields, name):
			f.flagged = f.flagged || value.Type == gjson.False
		case slices.Contains(refusedFields, name):
			f.flagged = f.flagged || isSet
		case !slices.Contains(sideFields, name):
			others = append(others, value)
		}
	}
	switch {
	case failed && (!named.Exists() || answerFields[best] == "message"):
		return nil
	case named.Exists():
		return []gjson.Result{named}
	}
	return others
}

var nameCleaner = strings.NewReplacer("_", "", "-", "")
