package claims

import (
	"slices"
	"strings"

	"github.com/ragtest/ragtest/internal/score/offline/words"
)

// IsShort reports whether an expected answer is a name or phrase, not a sentence.
func IsShort(want *words.Text) bool { return want.Weight(want.All()) <= 4*words.OneWord }

// YesNo reports whether a text opens with a plain yes or no, or is just "true" or "false".
func YesNo(t *words.Text) (yes, no bool) {
	if len(t.Words) == 0 || t.Clauses[0].To > 1 {
		return false, false
	}
	if len(t.Words) == 1 {
		if word := strings.ToLower(t.Spelling(0)); word == "true" || word == "false" {
			return word == "true", word == "false"
		}
	}
	return t.Words[0].Is(words.Yes), t.Words[0].Kind == words.Negation
}

// ExpandYesNo turns a bare yes or no into the statement that it stands for, worded for
// comparison with source. Any other answer comes back as it is.
func ExpandYesNo(answer, question, source *words.Text) *words.Text {
	yes, no := YesNo(answer)
	if !yes && !no || len(question.Words) == 0 {
		return answer
	}
	// A no negates the last word: it is in the predicate, wherever that starts.
	statement, at := strings.TrimRight(question.Raw, "?？ \n"), question.Words[len(question.Words)-1].Start
	if tag := question.Sentences[len(question.Sentences)-1]; tag.From > 0 && isTagQuestion(question, tag) {
		// "Dogs are allowed. Is that correct?" asks about the sentence before.
		asked := question.SentenceOf(tag.From - 1)
		statement, at = statement[:question.Words[asked.To-1].End], question.Words[asked.To-1].Start
		if verb := slices.IndexFunc(question.In(words.Range{From: asked.From, To: asked.To - 1}), func(w words.Word) bool { return w.Is(words.Copula) }); verb >= 0 {
			at = question.Words[asked.From+verb+1].Start
		}
	} else if asksPermission(question) && speaksOfPermission(source) {
		statement = statement[question.Words[2].Start:] + " is allowed"
		at = len(statement) - len("allowed")
	}
	if no {
		not := "not "
		if question.Language == words.German {
			not = "nicht "
		}
		statement = statement[:at] + not + statement[at:]
	}
	return words.Read(question.Language, statement)
}

func isTagQuestion(question *words.Text, sentence words.Range) bool {
	last := strings.ToLower(question.Spelling(sentence.To - 1))
	return question.Weight(sentence) <= 2*words.OneWord && sentence.To-sentence.From <= 3 &&
		slices.Contains([]string{"correct", "right", "true", "false", "richtig"}, last)
}

// asksPermission recognises "Can I ...?" and "May we ...?".
func asksPermission(question *words.Text) bool {
	return len(question.Words) > 2 && question.Words[1].Is(words.Self|words.Addressee) &&
		(strings.EqualFold(question.Spelling(0), "can") || strings.EqualFold(question.Spelling(0), "may"))
}

func speaksOfPermission(source *words.Text) bool {
	allowed := words.Read(source.Language, "allowed")
	defer allowed.Release()
	return source.Has(allowed.Words[0].Key)
}

// Contradiction returns a claim of text that reverses what source says, or
// says it of something else. It returns nil if there is none.
func Contradiction(text, source, question *words.Text) *Claim {
	for _, claim := range check(text, source, question, nil, true).Claims {
		if claim.Fault != NoFault {
			return new(claim)
		}
	}
	return nil
}

// Denies reports whether got has the words of a short, affirmative expected
// answer only behind a negation, as in "It is not Paris".
func Denies(got, want, question *words.Text) bool {
	if hasNegation(want.Words) || hasRole(want.Words, words.Denial) || hasNegation(question.Words) || !IsShort(want) {
		return false
	}
	denied := false
	for i := range want.Words {
		if w := &want.Words[i]; w.Weight() > 0 && !question.Has(w.Key) {
			for at := got.First(w.Key); at >= 0; at = got.Next(at) {
				o := &got.Words[at]
				if o.Negated == (o.Opposed != w.Opposed) || hasRole(got.In(got.ClauseOf(at)), words.Condition) {
					return false
				}
				denied = denied || o.Opposed != w.Opposed || directlyNegated(got, at, question)
			}
		}
	}
	return denied
}

// directlyNegated reports whether only the question's words stand between a word
// and the negation before it.
func directlyNegated(t *words.Text, at int, question *words.Text) bool {
	for i := at - 1; i >= t.ClauseOf(at).From; i-- {
		if w := &t.Words[i]; w.Kind == words.Negation {
			return true
		} else if w.Weight() > 0 && !question.Has(w.Key) {
			break
		}
	}
	return false
}

// FindSubstitute finds a number, name or choice of want that is missing from got,
// where got has another in its stead. It returns both places, or -1 twice.
func FindSubstitute(want, got, question *words.Text, missing []bool) (at, instead int) {
	tried := 0
	for i := range want.Words {
		w := &want.Words[i]
		if !missing[i] || isVagueCount(w) && want.Weight(want.All()) > 2*words.OneWord || w.Len() == 1 && w.Kind != words.Number && !w.Name {
			continue
		}
		if w.Kind != words.Number && w.Family == 0 && !w.Capital && !w.Is(words.Ideograph) {
			continue
		}
		if tried++; tried > maxOccurrences {
			break
		}
		couldReplace := replacementTest(got, want, i)
		for j := range got.Words {
			if couldReplace(j) && !want.Supports(want.All(), got, j) && (!question.Has(got.Words[j].Key) || got.Words[j].Kind == words.Number && shareNeighbour(got, j, want, i)) {
				return i, j
			}
		}
	}
	return -1, -1
}

// replacementTest returns a test of whether got's word at j is of a kind to replace
// want's at i. What does not depend on j is found once, as it may read all of got.
func replacementTest(got, want *words.Text, i int) func(j int) bool {
	switch w := &want.Words[i]; {
	case w.Kind == words.Number:
		return func(j int) bool {
			g := &got.Words[j]
			return g.Kind == words.Number && g.IsYear() == w.IsYear() &&
				(shareNeighbour(got, j, want, i) || !isVagueCount(g) && (g.Unit == nil || w.Unit == nil || g.Unit.Family == w.Unit.Family))
		}
	case w.Family != 0:
		converted := followsNumber(want, i) && want.Words[i-1].Kind == words.Number && got.Supports(got.All(), want, i-1)
		return func(j int) bool { return got.Words[j].Family == w.Family && !converted }
	case w.Is(words.Ideograph):
		isName := looksLikeName(want, unsharedIdeographs(want, i, got))
		return func(j int) bool {
			return isName && got.Words[j].Is(words.Ideograph) && shareNeighbour(got, j, want, i) && looksLikeName(got, unsharedIdeographs(got, j, want))
		}
	}
	return nameReplacementTest(got, want, i)
}

func nameReplacementTest(got, want *words.Text, i int) func(j int) bool {
	w, name := &want.Words[i], nameAround(want, i)
	if !w.Capital || !looksLikeName(want, words.Single(i)) || got.Resembles(want, i) {
		return func(int) bool { return false }
	}
	partlyThere := sharedWeight(want, name, got, got.All()) > 0
	anywhere := !IsShort(want) || sharedWeight(want, want.All(), got, got.All()) == 0
	return func(j int) bool {
		if g := &got.Words[j]; !g.Capital || g.Kind != words.Content || g.Len() == 1 && w.Len() > 1 || !looksLikeName(got, words.Single(j)) {
			return false
		}
		if partlyThere { // part of a name may be left out, but not exchanged
			return shareNeighbour(got, j, want, i) && name.To-name.From == nameAround(got, j).To-nameAround(got, j).From
		}
		return anywhere || shareNeighbour(got, j, want, i)
	}
}

// unsharedIdeographs returns the run of characters from i on that other lacks.
func unsharedIdeographs(t *words.Text, i int, other *words.Text) words.Range {
	r := words.Single(i)
	for r.To < t.ClauseOf(i).To && t.Words[r.To].Is(words.Ideograph) && !other.Has(t.Words[r.To].Key) {
		r.To++
	}
	return r
}

func startsContentRun(t *words.Text, i int) bool { return i == 0 || t.Words[i-1].Weight() == 0 }

// shareNeighbour reports whether two words follow, or precede, the same word.
func shareNeighbour(a *words.Text, i int, b *words.Text, j int) bool {
	return i > 0 && j > 0 && a.Words[i-1].Key == b.Words[j-1].Key || a.Words[i].Is(words.Ideograph) && startsContentRun(a, i) && startsContentRun(b, j) ||
		i+1 < len(a.Words) && j+1 < len(b.Words) && a.Words[i+1].Key == b.Words[j+1].Key
}
