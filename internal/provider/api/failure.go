package api

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/ragtest/ragtest/internal/base/safetext"
)

// maxQuoted is how many code points of a server's text an error holds.
const maxQuoted = 400

// Failure is an error that a server sent.
type Failure struct {
	Status              int // the HTTP status, or the one that an error inside a 200 stands for
	Type, Code, Message string

	allText string // the message, type, code and parameter
	cause   cause
	wait    time.Duration // that the body asks for
	body    string        // only while it is classified, since it may echo a key
}

func (f *Failure) Error() string { return "the server answered " + f.Summary() }

// Summary is the status, name and message: short, and safe to print.
func (f *Failure) Summary() string {
	s := strconv.Itoa(f.Status)
	if name := cmp.Or(f.Code, f.Type); name != "" && name != s {
		s += " " + safetext.Clip(name, 60)
	}
	if f.Message != "" {
		s += ": " + safetext.Clip(f.Message, maxQuoted)
	}
	return s
}

// Wait returns how long the failure's body says to wait before another try, or 0.
func (f *Failure) Wait() time.Duration { return f.wait }

// Mentions reports whether any part of the failure holds one of the lower-case phrases.
func (f *Failure) Mentions(phrases ...string) bool { return containsAny(f.allText, phrases) }

func (f *Failure) named(phrases ...string) bool { return containsAny(f.Type+" "+f.Code, phrases) }
func (f *Failure) says(phrases ...string) bool  { return containsAny(f.Message, phrases) }

func containsAny(text string, phrases []string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(text, phrase) })
}

func parseFailure(op Operation, status int, data []byte) *Failure {
	f := &Failure{Status: status, wait: geminiRetryDelay(data), body: string(data)}
	f.read(data)
	if f.Message == "" && f.Code == "" {
		f.allText = string(data)
	}
	if f.Message == "" && f.Type == "" && f.Code == "" {
		f.Message = string(data)
	}
	if code, _ := strconv.Atoi(f.Code); status/100 == 2 && code >= 400 && code < 600 {
		f.Status = code
	} else if status/100 == 2 {
		for _, p := range providers {
			f.Status = cmp.Or(p.statuses[f.Code], p.statuses[f.Type], f.Status)
		}
	}
	f.cause, f.body = classify(f, op), ""
	return f
}

// read takes an error in any of the shapes that servers use: an object, a bare
// string, Gemini's list, and each of those under "error" or in a choice.
func (f *Failure) read(data []byte) {
	var list []json.RawMessage
	if json.Unmarshal(data, &list) == nil && len(list) > 0 {
		data = list[0]
	}
	if json.Unmarshal(data, &f.Message) == nil {
		f.allText = f.Message + " " + f.Type + " " + f.Code
		return
	}
	var o struct {
		Type, Status                        string
		Message, Detail, Code, Param, Error json.RawMessage // servers disagree on their types
		Choices                             []struct{ Error json.RawMessage }
	}
	_ = json.Unmarshal(data, &o) // take what there is
	f.Type, f.Message = cmp.Or(o.Type, o.Status), cmp.Or(jsonText(o.Message), jsonText(o.Detail))
	if present(o.Code) {
		f.Code = jsonText(o.Code)
	}
	f.allText = strings.Join([]string{f.Message, f.Type, f.Code, jsonText(o.Param)}, " ")
	if !present(o.Message) {
		f.allText = string(data) // in an unknown shape, any member may name the fault
	}
	if present(o.Error) {
		f.read(o.Error)
	} else if len(o.Choices) > 0 && present(o.Choices[0].Error) {
		f.read(o.Choices[0].Error)
	}
}

// Errorf returns an error that matches kind, such as [modelcall.ErrFatal],
// without taking on its text.
func Errorf(kind error, format string, args ...any) error {
	return fmt.Errorf("%w%.0w", fmt.Errorf(format, args...), kind)
}
