package api

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"github.com/ragtest/ragtest/internal/base/safetext"
)

// Failure is an error that a server sent.
type Failure struct {
	Status              int // the HTTP status, or the one that an error inside a 200 stands for
	Type, Code, Message string
}

// String is safe to print, and short.
func (f *Failure) String() string {
	s := strconv.Itoa(f.Status)
	if name := cmp.Or(f.Code, f.Type); name != "" && name != s {
		s += " " + safetext.Clip(name, 60)
	}
	if f.Message != "" {
		s += ": " + safetext.Clip(f.Message, 300)
	}
	return s
}

// statusOfName serves errors that arrive after the status line has said 200.
var statusOfName = map[string]int{
	"rate_limit_error":    http.StatusTooManyRequests,
	"rate_limit_exceeded": http.StatusTooManyRequests,
	"overloaded_error":    http.StatusServiceUnavailable,
	"server_error":        http.StatusInternalServerError,
	"api_error":           http.StatusInternalServerError,
}

func parseFailure(status int, data []byte) *Failure {
	f := &Failure{Status: status}
	f.read(data)
	if f.Message == "" && f.Type == "" && f.Code == "" {
		f.Message = string(data)
	}
	if status/100 == 2 {
		if code, _ := strconv.Atoi(f.Code); code >= 400 && code < 600 {
			f.Status = code
		} else {
			f.Status = cmp.Or(statusOfName[f.Code], statusOfName[f.Type], status)
		}
	}
	return f
}

// read takes an error in any of the shapes that servers use: an object, a bare
// string, Gemini's list, and each of those under "error".
func (f *Failure) read(data []byte) {
	var list []json.RawMessage
	if json.Unmarshal(data, &list) == nil && len(list) > 0 {
		data = list[0]
	}
	if json.Unmarshal(data, &f.Message) == nil {
		return
	}
	var fields struct {
		Type, Status, Message, Detail string
		Code, Error                   json.RawMessage
	}
	_ = json.Unmarshal(data, &fields) // take what there is
	f.Type, f.Message = cmp.Or(fields.Type, fields.Status), cmp.Or(fields.Message, fields.Detail)
	if present(fields.Code) {
		f.Code = strings.Trim(string(fields.Code), `"`)
	}
	if present(fields.Error) {
		f.read(fields.Error)
	}
}

// Errorf returns an error that matches kind, one of the sentinels of package
// call, without taking on its text.
func Errorf(kind error, format string, args ...any) error {
	return &kindError{fmt.Errorf(format, args...), kind}
}

type kindError struct{ cause, kind error }

func (e *kindError) Error() string   { return e.cause.Error() }
func (e *kindError) Unwrap() []error { return []error{e.kind, e.cause} }
