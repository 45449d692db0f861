package refusal

import (
	"slices"
	"strings"

	"github.com/ragtest/ragtest/internal/score/answer"
	"github.com/ragtest/ragtest/internal/text/terms"
)

// clause is a clause of a question or reply, with its cues.
type clause struct {
	answer.Clause
	forms []string // its words, folded
	cues  cue
}

func (c clause) has(cues cue) bool { return c.cues&cues != 0 }

func (c clause) isTopical() bool {
	return slices.ContainsFunc(c.Words, func(w answer.Word) bool { return w.Topical })
}

// contractions lowers the end of "DON'T", which package answer reads only in lower case.
var contractions = func() *strings.Replacer {
	var pairs []string
	for end := range strings.FieldsSeq("N'T 'S 'M 'D 'RE 'VE 'LL") {
		pairs = append(pairs, end, strings.ToLower(end), strings.ReplaceAll(end, "'", "’"), strings.ToLower(end))
	}
	return strings.NewReplacer(pairs...)
}()

func readClauses(text string) []clause {
	found := answer.Clauses(contractions.Replace(text))
	clauses := make([]clause, len(found))
	for i, c := range found {
		forms := make([]string, len(c.Words))
		for j, w := range c.Words {
			forms[j] = terms.Fold(w.Text)
		}
		clauses[i] = clause{c, forms, cuesOf(c.Words, forms)}
	}
	return clauses
}
