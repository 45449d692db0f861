package dataset

import (
	"regexp"
	"slices"
	"strings"

	"github.com/ragtest/ragtest/internal/load/syntax"
	"github.com/ragtest/ragtest/internal/load/textfile"
)

// escapedPath matches what JSON and YAML make of "C:\temp" or "docs\build".
var escapedPath = regexp.MustCompile(`\b[A-Za-z]:[\t\n\r]\pL|[\a\x08\f\v]`)

// phrases reads the texts that an answer must contain, or must not.
func (l *loader) phrases(values []syntax.Value) []string {
	var all []string
	for _, v := range values {
		for _, phrase := range l.phrasesIn(v) {
			if escapedPath.MatchString(phrase) {
				l.warnUnread(v, `%.70q has a control character; inside double quotes, write a backslash as \\`, phrase)
			} else {
				all = append(all, textfile.Newlines(phrase))
			}
		}
	}
	return distinct(all, "")
}

// phrasesIn never cuts at punctuation, which commands and paths are full of.
// Only a cell, which has no other way, may spell a list or give a phrase to a line.
func (l *loader) phrasesIn(v syntax.Value) []string {
	text := strings.TrimSpace(v.Text)
	list, err := spelledCollection(v)
	// A citation such as [1] is a phrase.
	spellsList := list.Kind == syntax.List && strings.HasPrefix(text, "[") &&
		(list.Blank() || slices.ContainsFunc(list.Items, func(item syntax.Value) bool { return item.Kind == syntax.String }))
	switch {
	case v.Kind == syntax.Object:
		l.warnUnread(v, "%s is not a text or a list of texts", quote(v.String()))
	case v.Kind == syntax.List, spellsList && l.fromCells:
		return l.listedTexts(v, list.Items)
	case !l.fromCells:
		// A joined phrase that is forbidden would never be noticed.
		mayBeSeveral := v.Kind == syntax.Literal || l.columns[v.Key].expectation == mustNotContain
		if spellsList || strings.Contains(text, "\n") || mayBeSeveral && strings.ContainsAny(text, listPunctuation) {
			l.warnOnePhrase(v, text)
		}
		return []string{strings.Trim(v.Text, "\n")}
	case err != nil && text[0] == '[':
		l.warnUnread(v, "%v", err)
	case isPlaceholder(text):
		l.warnUnread(v, "%s looks like an empty cell; if it is a phrase, write it as a list: [%[1]s]", quote(text))
	default:
		lines := splitTrimmed(text, "\n")
		for _, line := range lines {
			if len(lines) == 1 && strings.ContainsAny(line, listPunctuation) || strings.TrimRight(line, listPunctuation) != line {
				l.warnOnePhrase(v, line)
			}
		}
		return lines
	}
	return nil
}

// listPunctuation is what people put between the items of a list.
const listPunctuation = ",;|，；、"

func (l *loader) warnOnePhrase(v syntax.Value, text string) {
	l.warnOf(v, `%s is read as one phrase; to be clear, write a list: ["one", "another"]`, quote(text))
}
