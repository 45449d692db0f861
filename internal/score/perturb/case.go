// Package perturb makes a right answer wrong in one known way. Each function
// declines where the result might still be true, since a wrong label would
// blame a judge for being right.
package perturb

import (
	"cmp"
	"hash/fnv"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/base/lazyregexp"
	"github.com/ragtest/ragtest/internal/score/sample"
	"github.com/ragtest/ragtest/internal/text/sentence"
	"github.com/ragtest/ragtest/internal/text/span"
)

// Case is an answer to a question, and the context that it rests on.
type Case struct {
	Question, Context, Answer string

	Right   []string // every right answer, where there are several
	History []golden.Turn
}

// Accepts reports whether answer has just the words of a right answer, or a sentence of it does
// that the case's own answer lacks.
func (c Case) Accepts(answer string) bool {
	parts := []string{answer}
	for _, s := range sentence.Split(answer) {
		if !strings.Contains(c.Answer, s.Of(answer)) {
			parts = append(parts, s.Of(answer))
		}
	}
	return slices.ContainsFunc(c.Right, func(right string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return slices.Equal(termsOf(part), termsOf(right)) })
	})
}

// aside returns the right answers and the earlier turns. What an edit brings in must be in neither.
func (c Case) aside() string {
	texts := slices.Clone(c.Right)
	for _, turn := range c.History {
		texts = append(texts, turn.Content)
	}
	return strings.Join(texts, "\n")
}

// bearsOn reports whether a context has a right answer, or much of what the user asked before.
func (c Case) bearsOn(context set) bool {
	has := func(text string, oneIn int) bool {
		terms := contentTerms(text)
		return len(terms) > 0 && oneIn*context.count(terms) >= len(terms)
	}
	for _, turn := range slices.Backward(c.History) {
		if turn.Role == sample.User {
			if has(turn.Content, 3) {
				return true
			}
			break
		}
	}
	return slices.ContainsFunc(c.Right, func(right string) bool { return has(right, 2) })
}

// seed varies the edits between cases, and does not depend on other cases.
func (c Case) seed() int {
	h := fnv.New32a()
	h.Write([]byte(c.Question))
	return int(h.Sum32() >> 1)
}

// knownTerms returns every term that a reader of the question and context has seen.
func (c Case) knownTerms() set { return setOf(termsOf(c.Question + "\n" + c.Context)) }

func replace(text string, s span.Span, with string) string {
	return text[:s.Start] + with + text[s.End:]
}

var functionTerms = sync.OnceValue(func() set {
	return setOf(termsOf(`a an the and or but of to in on at by for from with as into than then so that this these those it its
	is are was were be been being has have had do does did will would can could may might must shall should
	i you your we our they their he his she her who whom whose what which when where why how many much there s`))
})

// contentTerms returns the terms of text that carry its meaning. In unspaced
// scripts those are pairs of characters.
func contentTerms(text string) []string {
	function := functionTerms()
	return slices.DeleteFunc(termsOf(text), func(t string) bool {
		r, size := utf8.DecodeRuneInString(t)
		return function[t] || size == len(t) && unspaced(r)
	})
}

// exactTerms returns the terms of text that admit no paraphrase: numbers, names and negations.
func exactTerms(text string) []string {
	var found []string
	for _, s := range sentence.Split(text) {
		for i, w := range wordsOf(s.Of(text)) {
			spelled := w.Of(s.Of(text))
			lower := strings.ToLower(spelled)
			if strings.ContainsFunc(spelled, unicode.IsDigit) || i > 0 && capitalised(spelled) ||
				slices.Contains(numberWords, lower) || negations[lower] {
				found = append(found, term(spelled))
			}
		}
	}
	return found
}

func capitalised(s string) bool {
	r, _ := utf8.DecodeRuneInString(s)
	return unicode.IsUpper(r) && s != "I"
}

var abstains = lazyregexp.New(`(?i)^\W*(yes|no|true|false|none|n/?a|unknown|ja|nein)\W*$|unanswerable|\bsorry\b|` +
	`(\bnot|n['’]t|\bcannot|\bno|\bunable to) (\w+ )?(know|tell|say|answer|information|mention|stat|specif|provid|cover|found|find)`)

// StatesFact reports whether answer says something beyond yes, no or that it cannot tell.
func StatesFact(answer string) bool {
	return len(contentTerms(answer)) > 0 && !abstains().MatchString(answer)
}

// Supported reports whether the context and question hold each of the answer's
// numbers, names and negations, and three quarters of its other terms.
func Supported(c Case) bool {
	known, all, exact := c.knownTerms(), contentTerms(c.Answer), exactTerms(c.Answer)
	return StatesFact(c.Answer) && known.count(exact) == len(exact) && 4*known.count(all) >= 3*len(all)
}

// IsPassage reports whether context is more than a bare answer, whose relevance would be debatable.
func IsPassage(context string) bool { return len(wordsOf(context)) >= 8 }

// maxSurrounding is the most bytes that Surroundings adds on each side.
const maxSurrounding = 600

// Surroundings returns s with the sentences around it in its paragraph.
func Surroundings(text string, s span.Span) string {
	window := span.Span{Start: max(s.Start-2*maxSurrounding, 0), End: min(s.End+2*maxSurrounding, len(text))}
	if i := strings.LastIndex(text[window.Start:s.Start], "\n\n"); i >= 0 {
		window.Start += i
	}
	if i := strings.Index(text[s.End:window.End], "\n\n"); i >= 0 {
		window.End = s.End + i
	}
	near, wide := span.Span{Start: s.Start - maxSurrounding, End: s.End + maxSurrounding}, s
	for _, found := range sentence.Split(window.Of(text)) {
		if found = found.Shift(window.Start); near.Contains(found) || found.Overlaps(s) {
			wide = span.Span{Start: min(wide.Start, found.Start), End: max(wide.End, found.End)}
		}
	}
	return strings.TrimSpace(strings.ToValidUTF8(wide.Of(text), ""))
}

// maxTries is the most other cases that Unrelated considers for each.
const maxTries = 50

// Unrelated returns for each case the index of one whose context has nothing to
// do with it, or -1. Adding a case changes few of the choices for the others.
func Unrelated(cases []Case) []int {
	order, seeds := make([]int, len(cases)), make([]int, len(cases))
	contexts := make([]set, len(cases))
	for i, c := range cases {
		order[i], seeds[i], contexts[i] = i, c.seed(), setOf(termsOf(c.Context))
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(seeds[i], seeds[j]) })

	others := slices.Repeat([]int{-1}, len(cases))
	for position, i := range order {
		question, answer, exact := contentTerms(cases[i].Question), contentTerms(cases[i].Answer), exactTerms(cases[i].Answer)
		for step := 1; step < min(len(cases), maxTries+1) && len(answer) > 0; step++ {
			j := order[(position+step)%len(order)]
			if other := contexts[j]; other.count(exact) == 0 && 6*other.count(answer) < len(answer) && 6*other.count(question) <= len(question) && !cases[i].bearsOn(other) {
				others[i] = j
				break
			}
		}
	}
	return others
}
