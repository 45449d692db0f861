package exchange

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/ragtest/ragtest/internal/base/modelcall"
)

// Failure is a provider's complaint. It matches [modelcall.ErrFatal] if no later
// request can succeed either.
type Failure struct {
	Status  int
	message string
	// subject is the message, type, code and parameter in lower case.
	subject string
}

func (f *Failure) Error() string {
	text := strings.TrimSpace(fmt.Sprintf("the server answered %d %s", f.Status, http.StatusText(f.Status)))
	switch f.Status / 100 {
	case 2:
		text = "the server reported an error"
	case 3:
		return text + ", and redirects are not followed: make the new address the base URL"
	}
	if f.message != "" {
		text += ": " + f.message
	}
	if f.unknownModel() {
		text += " (check the Model field, or RAGTEST_MODEL for a chat model that the code does not name)"
	}
	return text
}

// Is reports whether target is [modelcall.ErrFatal] and the failure is a bad key,
// spent credit or an unknown model. The last also matches [modelcall.ErrUnknownModel].
func (f *Failure) Is(target error) bool {
	if target == modelcall.ErrUnknownModel {
		return f.unknownModel()
	}
	return target == modelcall.ErrFatal &&
		(f.Status == http.StatusUnauthorized || f.Status == http.StatusPaymentRequired || f.unknownModel() ||
			f.Mentions("insufficient_quota", "credit_balance_exhausted", "spend_limit_exceeded", "invalid_api_key"))
}

// Mentions reports whether the complaint holds any of the lower-case phrases.
func (f *Failure) Mentions(phrases ...string) bool {
	return slices.ContainsFunc(phrases, func(p string) bool { return strings.Contains(f.subject, p) })
}

func (f *Failure) unknownModel() bool {
	return f.Mentions("model_not_found", "deploymentnotfound") ||
		f.Status == http.StatusGone && f.Mentions("model", "deployment") ||
		f.Status == http.StatusNotFound && f.Mentions("model") && f.Mentions("not found", "not exist", "not_found")
}

// complaint is an error object. Servers disagree on the type of each field.
type complaint struct{ Message, Type, Code, Param json.RawMessage }

func readFailure(status int, body []byte, hidden secrets) *Failure {
	c, structured := findComplaint(body)
	message := string(body)
	if structured {
		message = cmp.Or(plain(c.Message), plain(c.Code), message)
	}
	subject := strings.Join([]string{message, plain(c.Type), plain(c.Code), plain(c.Param)}, " ")
	return &Failure{
		Status:  status,
		message: hidden.quote(message),
		subject: strings.ToLower(hidden.hide(subject, minSecretInText)),
	}
}

func findComplaint(body []byte) (complaint, bool) {
	var list []json.RawMessage // Gemini wraps its error in an array
	if json.Unmarshal(body, &list) == nil && len(list) > 0 {
		body = list[0]
	}
	var outer struct {
		complaint
		Error   json.RawMessage
		Choices []struct{ Error json.RawMessage }
	}
	if json.Unmarshal(body, &outer) != nil {
		return complaint{}, false
	}
	raw := outer.Error
	if plain(raw) == "" && len(outer.Choices) > 0 {
		raw = outer.Choices[0].Error
	}
	if plain(raw) == "" {
		return outer.complaint, bytes.HasPrefix(outer.Message, []byte(`"`))
	}
	var inner complaint
	if json.Unmarshal(raw, &inner) != nil {
		inner.Message = raw
	}
	return inner, true
}

// plain returns a JSON string's text, nothing for null, and other JSON as it is.
func plain(raw json.RawMessage) string {
	var s string
	if json.Unmarshal(raw, &s) != nil {
		return string(raw)
	}
	return s
}
