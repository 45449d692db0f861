package offline

import (
	"slices"

	"github.com/ragtest/ragtest/internal/score/answer"
	"github.com/ragtest/ragtest/internal/score/offline/claims"
	"github.com/ragtest/ragtest/internal/score/offline/words"
	"github.com/ragtest/ragtest/internal/score/sample"
)

// Wording is what the word rules find in one claim, for a judge that also reads its meaning.
// Weights count in plain words.
type Wording struct {
	Weight, UnsupportedWeight, NewFactWeight float64

	Fault     claims.Fault
	Problem   string // describes the fault
	NewAmount bool   // it has a number that no context has, nor the expected answer, and that the user did not give
	Foreign   bool   // it shares so few words with the contexts that it may be a translation

	// Where it repeats what the user gave in an earlier turn:
	UserSaid string // the user's statement of their own case that has such a word, if any
	General  string // the claim without such names and numbers, if it has any
}

// ExamineClaims checks each claim by itself. With translations allowed, only the numbers
// of a foreign claim are checked.
func ExamineClaims(s sample.Sample, texts []string, translations bool) []Wording {
	question, contexts, expected := s.Question, s.Contexts, s.Expected
	if len(s.Accept) > 0 {
		// A number of some other alternative excuses nothing.
		expected = s.RightAnswers()[Examine(s).Closest]
	}
	passages := answer.Contexts(contexts)
	language := words.Detect(slices.Concat([]string{question}, texts[:min(len(texts), 2)], contexts[:min(len(contexts), 2)])...)
	own := words.Detect(contexts...)
	if translations && own != words.Unknown {
		language = own
	}
	q, source, want := words.Read(language, question), words.Read(language, passages...), words.Read(language, expected)
	earlier, given := readEarlier(language, s.History), words.Read(language, GivenEarlier(s.History)...)
	defer release(q, source, want, given)
	words.ReadAsAsked(q, want, source)

	found := make([]Wording, len(texts))
	for i, text := range texts {
		got := words.PartLists(words.Read(language, text), source)
		words.ReadAsAsked(q, got)
		if translations && isForeign(got, source) {
			found[i] = examineForeignClaim(text, source, q, want, given)
			found[i].Weight = share(got.Weight(got.All()), words.OneWord)
		} else {
			found[i] = examineClaim(got, source, q, want, given, earlier)
		}
		got.Release()
		// A context in an unknown language may have the number spelled out.
		found[i].NewAmount = found[i].NewAmount && (!translations || own != words.Unknown)
	}
	return found
}

func examineClaim(got, source, question, want, given *words.Text, earlier *claims.Earlier) Wording {
	var w Wording
	var repeated []int
	for _, c := range claims.Check(got, source, question, earlier).Claims {
		repeated = append(repeated, c.GivenEarlier...)
		w.Weight += share(c.Weight, words.OneWord)
		w.UnsupportedWeight += share(c.UnsupportedWeight, words.OneWord)
		w.NewFactWeight += share(c.NewFactWeight, words.OneWord)
		if c.Fault == claims.NoFault || w.NewAmount {
			continue
		}
		w.Fault, w.Problem = c.Fault, describeProblem(got, &c, "the context")
		w.NewAmount = isAmountFault(got, &c) && !question.Supports(question.All(), got, c.At) && !want.Supports(want.All(), got, c.At)
		// Only a claim's first fault is reported, and a new number may follow it.
		if later := claims.CheckNumbers(got, source, question, want, given); !w.NewAmount && later != nil {
			w.Fault, w.Problem, w.NewAmount = later.Fault, describeProblem(got, later, "the context"), true
		}
	}
	if len(repeated) > 0 {
		w.UserSaid, w.General = statementWith(earlier.Own, got, repeated), withoutParticulars(got, repeated)
	}
	return w
}

// isAmountFault reports whether a claim's fault is a number, or the unit after one.
func isAmountFault(t *words.Text, c *claims.Claim) bool {
	return c.Fault == claims.WrongNumber || c.Fault == claims.WrongChoice && c.At > 0 && t.Words[c.At-1].Unit == t.Words[c.At].Term
}

// isForeign reports whether the source has under a quarter of a text's words, apart
// from the numbers and names that survive a translation.
func isForeign(text, source *words.Text) bool {
	shared, all := 0, 0
	for i := range text.Words {
		switch w := &text.Words[i]; {
		case w.Kind == words.Number:
		case !source.Has(w.Key):
			all++
		case !w.Capital:
			shared, all = shared+1, all+1
		}
	}
	return 4*shared < all
}

// examineForeignClaim accepts a number with a decimal point or a decimal comma, since
// the claim's language may be one that is not known.
func examineForeignClaim(text string, sources ...*words.Text) Wording {
	w := Wording{Foreign: true}
	readings := []words.Language{words.Detect(text)}
	if readings[0] == words.Unknown {
		readings = append(readings, words.German)
	}
	for _, language := range readings {
		got := words.Read(language, text)
		defer got.Release()
		c := claims.CheckNumbers(got, sources...)
		if c == nil {
			return Wording{Foreign: true}
		}
		w.Fault, w.Problem, w.NewAmount = c.Fault, describeProblem(got, c, "the context"), true
	}
	return w
}
