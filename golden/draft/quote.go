package draft

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/score/refusal"
	"github.com/ragtest/ragtest/internal/text/span"
)

// A quote is one or two sentences of a document. It is cut from the document,
// and not copied by the model, so it cannot be misquoted.
type quote struct {
	*source
	at span.Span
}

func (q quote) text() string { return q.at.Of(q.Text) }

// withHead puts a table's head over a row, which says little without it.
func (q quote) withHead() string { return q.headOver(q.at) + q.text() }

// isCopiedIn reports whether another document says the same of the same subject.
func (q quote) isCopiedIn(other *source) bool {
	at := strings.Index(other.Text, q.text())
	return other != q.source && at >= 0 && (other.Text == q.Text || other.subjectAt(at) == q.subjectAt(q.at.Start))
}

// isLike reports whether two sentences say the same kind of thing, as rows of a table or two prices in a row do.
func (q quote) isLike(other quote) bool {
	return q.headOver(q.at) != "" && other.headOver(other.at) != "" || termsOf(q.text()).overlap(termsOf(other.text())) >= minLikeOverlap
}

// goesOnFrom reports whether q may be read with the sentence before it: in one paragraph, or as the answer to it.
func (q quote) goesOnFrom(before quote) bool {
	return isQuestion(before.text()) || strings.Count(q.Text[before.at.End:q.at.Start], "\n") < 2 && !q.isLike(before)
}

const (
	// minAnswerShare is how much of what an answer adds to its question the quotes must hold.
	minAnswerShare = 0.75
	// minOwnShare is how much of it each of two passages must supply alone, to be needed.
	minOwnShare    = 0.2
	minLikeOverlap = 0.4
	// rivalReach is how many sentences on each side of a fact may be what a question is really about.
	rivalReach = 8
	// secondSentenceCost is the share of a question that a second sentence must add, to be quoted.
	secondSentenceCost = 0.3
)

// quotesFor returns the sentences, among those that the model saw, that bear out
// an answer. They come from two facts only if the pair draws on both.
func quotesFor(ctx context.Context, question, answer string, facts []fact) ([]quote, error) {
	asked := termsOf(question)
	told := termsOf(answer).without(asked)
	switch {
	case answer == "" || safetext.HoldsKey(answer) || refusal.Classify(question, answer).Refuses():
		return nil, notBorneOut
	case len(told) == 0:
		return nil, givenAway
	}
	var choices [][]quote
	for _, f := range facts {
		choices = append(choices, []quote{bestQuote(f, asked, told)})
	}
	slices.SortStableFunc(choices, func(a, b []quote) int { return cmp.Compare(fit(b[0], asked, told), fit(a[0], asked, told)) })
	if both, needed := quotesFromBoth(facts, asked, told); needed {
		choices = [][]quote{both}
	}
	for _, choice := range choices {
		if len(choice) == 1 && isAboutAnother(asked, choice[0], facts) {
			continue
		}
		if ok, err := bearsOut(ctx, choice, question, answer, told); ok || err != nil {
			return choice, err
		}
	}
	return nil, notBorneOut
}

// bestQuote looks at the background too, since a model often asks about that.
func bestQuote(f fact, asked, told termSet) quote {
	shown := f.shown()
	best, bestFit := quote{}, -1.0
	for i, last := range slices.Backward(shown) {
		for extra := range min(i+1, 2) {
			q := quote{f.source, span.Span{Start: shown[i-extra].Start, End: last.End}}
			if extra > 0 && !(quote{f.source, last}).goesOnFrom(quote{f.source, shown[i-1]}) {
				continue
			}
			if fit := fit(q, asked, told) - secondSentenceCost*float64(extra); fit > bestFit {
				best, bestFit = q, fit
			}
		}
	}
	return best
}

// fit puts the answer first, and tells the quotes that hold it apart by the question.
func fit(q quote, asked, told termSet) float64 {
	held := termsOf(q.withHead())
	return 3*told.shareIn(held) + asked.shareIn(held)
}

// isAboutAnother reports whether a sentence outside the quote has all that the quote
// has of the question, and more. The answer then belongs to another subject.
// One word more is enough between sentences that are alike.
func isAboutAnother(asked termSet, q quote, facts []fact) bool {
	missing := asked.without(termsOf(q.withHead()))
	held := asked.without(missing)
	for _, f := range facts {
		for _, s := range f.around(rivalReach) {
			rival := quote{f.source, s}
			theirs := termsOf(rival.withHead())
			if more := missing.countIn(theirs); held.countIn(theirs) == len(held) && (more > 0 && q.isLike(rival) || more > 1 && slices.Contains(f.shown(), s)) {
				return true
			}
		}
	}
	return false
}

// quotesFromBoth returns for each of two facts the quote with what the other lacks, if the answer
// needs both. The question does not count: it may borrow words from a passage that it does not need.
func quotesFromBoth(facts []fact, asked, told termSet) (quotes []quote, needed bool) {
	if len(facts) != 2 {
		return nil, false
	}
	for i, f := range facts {
		other := facts[1-i]
		theirs := termsOf(other.text())
		q := bestQuote(f, asked.without(theirs), told.without(theirs))
		if own := told.without(termsOf(other.withContext())).countIn(termsOf(q.text())); float64(own) < minOwnShare*float64(len(told)) {
			return nil, false
		}
		quotes = append(quotes, q)
	}
	return quotes, true
}

// bearsOut asks for the answer's words in the quotes, and for the offline judge
// to find no changed number, name or negation among them.
func bearsOut(ctx context.Context, quotes []quote, question, answer string, told termSet) (bool, error) {
	var contexts []string
	var all string
	for _, q := range quotes {
		contexts, all = append(contexts, q.withHead()), all+q.withHead()+"\n"
	}
	if told.shareIn(termsOf(all)) < minAnswerShare {
		return false, nil
	}
	verdict, err := judge.Offline{}.Judge(ctx, judge.Sample{Question: question, Contexts: contexts, Generated: answer})
	return !verdict.Hallucination, err
}
