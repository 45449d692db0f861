package dataset

import (
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/ragtest/ragtest/internal/load/syntax"
)

// unanswerable reads the columns that say whether a question can be answered.
func (l *loader) unanswerable(values []syntax.Value) bool {
	var result, known bool
	for _, v := range values {
		is, ok := l.unanswerableFlag(v)
		switch {
		case !ok:
		case known && is != result:
			l.warnUnread(v, "another column says the opposite")
			return false
		default:
			result, known = is, true
		}
	}
	return result
}

func (l *loader) unanswerableFlag(v syntax.Value) (is, ok bool) {
	label, _ := spelledCollection(v) // what cannot be read is no flag either
	if label.Kind == syntax.List && len(label.Items) == 1 {
		label = label.Items[0] // MTRAG's ["UNANSWERABLE"]
	}
	word := keyOf(label.Text)
	switch word {
	case "unanswerable", "notanswerable":
		return true, true
	case "answerable", "partial", "partiallyanswerable", "conversational":
		return false, true
	}
	key := l.columns[v.Key].key
	inverted := key == "answerable" || key == "isanswerable" || key == "answerability" || key == "hasanswer"
	switch flag, isFlag := parseFlag(label.Text); {
	case inverted && word == "x":
		l.warnUnread(v, "%s could be a tick or a cross; write yes or no", quote(label.Text))
	case isFlag:
		return flag != inverted, true
	case !isPlaceholder(label.Text):
		l.warnUnread(v, "%s is neither yes nor no", quote(v.String()))
	}
	return false, false
}

// parseFlag reads yes or no as people type it, and as spreadsheets show it in their language.
func parseFlag(text string) (flag, ok bool) {
	switch strings.ToLower(strings.Trim(norm.NFKC.String(text), " \t\n\u200b\ufe0f.")) {
	case "true", "t", "yes", "y", "x", "1", "1.0", "1,0", "✓", "✔", "☑", "✅", "wahr", "ja", "j", "vrai", "oui", "verdadero", "sí", "si", "sì",
		"vero", "verdadeiro", "sim", "waar", "sant", "sann", "sand", "tosi", "prawda", "pravda", "истина", "да", "是", "はい":
		return true, true
	case "false", "f", "no", "n", "0", "0.0", "0,0", "☐", "falsch", "nein", "faux", "non", "falso", "não", "onwaar", "nee",
		"falskt", "usann", "falsk", "nej", "epätosi", "fałsz", "nepravda", "ложь", "нет", "否", "いいえ":
		return false, true
	}
	return false, false
}
