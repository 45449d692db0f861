package dataset

import (
	"strings"

	"github.com/ragtest/ragtest/internal/load/syntax"
)

// The columns that hold the phrases taken from promptfoo's assertions. The
// assertions themselves go to Meta, so these do not.
const (
	requiredPhrasesKey  = "promptfoo contains"
	forbiddenPhrasesKey = "promptfoo not-contains"
)

func isPhrasesKey(name string) bool { return name == requiredPhrasesKey || name == forbiddenPhrasesKey }

// assertedPhrases returns the phrases of those assertions that must each hold.
func (l *loader) assertedPhrases(asserts []syntax.Value, vars map[string]syntax.Value, inTemplate bool) (fields []syntax.Value) {
	for _, a := range asserts {
		switch kind, ref := a.Get("type").Text, a.Get("$ref"); {
		case l.work > maxWork: // the file is refused
		case ref.Scalar() && !inTemplate:
			template := l.assertionTemplates[strings.TrimPrefix(ref.Text, "#/assertionTemplates/")]
			fields = append(fields, l.assertedPhrases([]syntax.Value{template}, vars, true)...)
		case kind == "assert-set":
			fields = append(fields, withScoringDoubt(l.assertedPhrases(a.Get("assert").Items, vars, inTemplate), a)...)
		default:
			fields = append(fields, withScoringDoubt(l.phraseAssertion(kind, a.Get("value"), vars), a)...)
		}
	}
	return fields
}

// withScoringDoubt marks phrases that the settings of an assertion or a test make
// optional, or check against something else than the answer.
func withScoringDoubt(fields []syntax.Value, settings syntax.Value) []syntax.Value {
	if !settings.Get("transform").Blank() || !settings.Get("options").Get("transform").Blank() ||
		!settings.Get("threshold").Blank() || settings.Get("weight").Text == "0" {
		for i := range fields {
			fields[i].Doubt = &syntax.Doubt{Why: "a transform, threshold or weight changes what the assertion means", Fatal: true}
		}
	}
	return fields
}

// phraseAssertion returns the field for an assertion of the contains family.
// Phrases that promptfoo would match otherwise than ragtest get a doubt.
func (l *loader) phraseAssertion(kind string, value syntax.Value, vars map[string]syntax.Value) []syntax.Value {
	base, forbidden := strings.CutPrefix(kind, "not-")
	base, ignoresCase := strings.CutPrefix(base, "i")
	if base != "contains" && base != "contains-all" && base != "contains-any" || value.Blank() {
		return nil
	}
	field := syntax.Value{Kind: syntax.List, Key: requiredPhrasesKey, Line: value.Line, Items: []syntax.Value{value}}
	wanted := "contains-all"
	if forbidden {
		field.Key, wanted = forbiddenPhrasesKey, "contains-any"
	}
	switch {
	case base == "contains":
	case value.Kind == syntax.List:
		field.Items = value.Items
	default:
		field.Items = listValue("", splitTrimmed(value.Text, ","), value.Line).Items
	}
	if base != "contains" && base != wanted && len(field.Items) > 1 {
		field.Doubt = &syntax.Doubt{Why: kind + " does not ask the same of every phrase", Fatal: true}
	}
	phrases := make([]syntax.Value, len(field.Items))
	for i, phrase := range field.Items {
		phrases[i] = withSameCase(l.fillTemplate(l.include(phrase), vars), forbidden, ignoresCase)
	}
	field.Items = phrases
	return []syntax.Value{field}
}

// withSameCase keeps what an assertion means by case. ragtest matches a phrase as it
// is written, except that a forbidden one with no capitals is found in any case.
func withSameCase(phrase syntax.Value, forbidden, ignoresCase bool) syntax.Value {
	lower := strings.ToLower(phrase.Text)
	switch {
	case phrase.Doubt != nil && phrase.Doubt.Fatal, lower == strings.ToUpper(phrase.Text):
	case ignoresCase && forbidden:
		phrase.Text = lower
	case ignoresCase:
		phrase.Doubt = &syntax.Doubt{Why: "icontains ignores the case of " + quote(phrase.Text) + ", and MustContain does not; use contains", Fatal: true}
	case forbidden && phrase.Text == lower:
		phrase.Doubt = &syntax.Doubt{Why: quote(phrase.Text) + " has no capitals, so it is forbidden in any case, as by not-icontains"}
	}
	return phrase
}
