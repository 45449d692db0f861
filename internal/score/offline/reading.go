package offline

import (
	"slices"
	"strings"

	"github.com/ragtest/ragtest/internal/score/answer"
	"github.com/ragtest/ragtest/internal/score/offline/claims"
	"github.com/ragtest/ragtest/internal/score/offline/words"
)

// readAnswer reads an answer. One word such as "uncertain" or "N/A" is no refusal if a context says it.
func readAnswer(text string, contexts []string) answer.Answer {
	a := answer.Read(text)
	if word := bare(text); a.Declines() && !strings.ContainsAny(word, " _") && anyContains(contexts, word) {
		return answer.Answer{Text: word, Claims: []string{word}}
	}
	return a
}

func bare(text string) string { return strings.Trim(text, ". \t\r\n") }

func anyContains(contexts []string, text string) bool {
	return slices.ContainsFunc(contexts, func(c string) bool { return strings.Contains(c, text) })
}

// statements parts an answer's sentences so that none is taken for a wrapped line. Its Claims
// would repeat each lead-in, whose supported words would then outweigh an added item.
func statements(a answer.Answer) string { return strings.ReplaceAll(a.Text, "\n", "\n\n") }

// isQuotation reports whether an answer is copied from the contexts as both were written.
// Reading them may hide that, as it does for a table's row.
func isQuotation(language words.Language, generated string, contexts []string) bool {
	const probe = 12 // bytes; most answers are settled by these
	start, _, _ := strings.Cut(strings.TrimSpace(generated), "\n")
	if !anyContains(contexts, start[:min(len(start), probe)]) {
		return false
	}
	got, source := words.Read(language, generated), words.Read(language, contexts...)
	defer release(got, source)
	return claims.IsCopied(got, source)
}
