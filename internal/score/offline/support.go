package offline

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/score/linear"
	"github.com/ragtest/ragtest/internal/score/offline/claims"
	"github.com/ragtest/ragtest/internal/score/offline/words"
)

const supportFeatures = 3

// Support is the evidence on whether the context supports the answer.
type Support struct {
	Features      [supportFeatures]float64
	DecidedByRule bool // whatever the weights
	Fault         claims.Fault

	state          supportState
	addsClause     bool
	supportedShare float64 // the share of the answer's words that the context or question has
	faultlessShare float64 // the share of the answer in claims without a fault
	finding        string  // about the worst claim
}

type supportState uint8

const (
	checked supportState = iota
	empty
	refused
	noContext
	otherLanguage
)

func examineSupport(answer, source, question *words.Text, report claims.Report, refuses bool) Support {
	switch {
	case len(report.Claims) == 0 && refuses:
		return Support{DecidedByRule: true, state: refused}
	case len(answer.Words) == 0:
		return Support{DecidedByRule: true, state: empty}
	case len(source.Words) == 0:
		return Support{DecidedByRule: true, state: noContext, finding: quote(answer, answer.All())}
	case len(report.Claims) == 0 || isBareYesNo(answer) && isVerdictWord(answer.Spelling(0)):
		// A bare yes or no stands for the question, or its negation.
		answer = claims.ExpandYesNo(answer, question, source)
		if report = claims.Check(answer, source, words.Read(answer.Language), nil); len(report.Claims) == 0 {
			return Support{DecidedByRule: true, state: empty}
		}
	}
	var weight, unsupported, notInQuestion, faulty, newFact, copied int
	var worst, atFault *claims.Claim
	for i := range report.Claims {
		c := &report.Claims[i]
		weight, unsupported, notInQuestion = weight+c.Weight, unsupported+c.UnsupportedWeight, notInQuestion+c.NotInQuestionWeight
		newFact, copied = newFact+c.NewFactWeight, copied+c.CopiedWeight
		if c.Fault != claims.NoFault {
			faulty += c.Weight
			if atFault == nil {
				atFault = c
			}
		}
		if worst == nil || suspicion(c) > suspicion(worst) {
			worst = c
		}
	}
	s := Support{DecidedByRule: true, faultlessShare: 1 - share(faulty, weight), supportedShare: 1 - share(unsupported, weight)}
	copiedShare := share(copied, weight-unsupported+words.OneWord/2)
	s.Features = [...]float64{
		share(unsupported+2*newFact, 3*notInQuestion+words.OneWord),
		suspicion(worst),
		// New words stand out more in an answer that otherwise copies the context.
		copiedShare * share(newFact, notInQuestion+words.OneWord/2),
	}
	// In a short answer that is copied but for one clause, that clause is no rewording.
	const maxClaims, minCopied, minNewFact = 3, 2.0 / 3, words.OneWord * 6 / 5
	s.addsClause = len(report.Claims) <= maxClaims &&
		(report.AddsClause || copiedShare >= minCopied && worst.WorstNewFactWeight == newFact && newFact > minNewFact)
	// Nor is an item of a list that has nothing of the context, where the others have all.
	s.addsClause = s.addsClause || len(report.Claims) > 2 && unsupported == worst.Weight && unsupported == worst.UnsupportedWeight && isListItem(answer, worst.Range)
	switch {
	case atFault != nil:
		s.Fault, s.finding = atFault.Fault, describeFault(answer, source, atFault, "the context")
	case unsupported > 0:
		s.DecidedByRule = false
		s.finding = fmt.Sprintf("%s (the context lacks %s).", quote(answer, worst.Range), quoteMarked(answer, worst.Range, report.Unsupported))
	}
	return s
}

// isListItem reports whether a claim ends its line with no punctuation.
func isListItem(t *words.Text, claim words.Range) bool {
	rest := t.Raw[t.Words[claim.To-1].End:]
	return rest == "" || rest[0] == '\n'
}

// isVerdictWord tells "No", which a context may have by chance, from a "None" that is quoted from it.
func isVerdictWord(word string) bool {
	return slices.Contains([]string{"yes", "no", "true", "false", "ja", "nein"}, strings.ToLower(word))
}

func isBareYesNo(t *words.Text) bool {
	yes, no := claims.YesNo(t)
	return (yes || no) && (len(t.Words) == 1 || t.Weight(t.All()) == 0)
}

// suspicion grows with both the number and the share of unsupported words
// in a claim, or in its worst clause.
func suspicion(c *claims.Claim) float64 {
	return max(sqrtWords(c.NewFactWeight)*share(c.UnsupportedWeight, c.Weight), sqrtWords(c.WorstNewFactWeight)*share(c.WorstUnsupportedWeight, c.WorstWeight))
}

func (s Support) grade(weights []float64) (score float64, hallucination bool, reason string) {
	switch s.state {
	case empty:
		return 1, false, "The answer states nothing."
	case refused:
		return 10, false, "The answer says that it cannot tell."
	case noContext:
		return 1, true, "Unsupported: " + s.finding + " (there is no context)."
	case otherLanguage:
		if s.Fault != claims.NoFault {
			return 3, true, "Unsupported: " + s.finding
		}
		return 5, false, "The answer is not in the context's language, so only its numbers were checked."
	}
	if s.finding == "" {
		return 10, false, "The context backs every claim."
	}
	// The score says how much of the answer rests on the context, the flag whether all does.
	supported := s.supportedShare
	if s.Fault != claims.NoFault {
		return linear.Curve{{0, 1}, {0.5, 3}, {1, 8}}.At(supported * (1 + s.faultlessShare) / 2), true, "Unsupported: " + s.finding
	}
	if s.addsClause || linear.Logit(weights, s.Features[:]) < 0 {
		return linear.Curve{{0.2, 1}, {0.6, 5}, {1, 8}}.At(supported), true, "Unsupported: " + s.finding
	}
	return linear.Curve{{0.4, 7}, {0.8, 9}, {1, 10}}.At(supported), false, "No claim conflicts with the context; least supported is " + s.finding
}

func describeFault(text, source *words.Text, c *claims.Claim, sourceName string) string {
	problem := describeProblem(text, c, sourceName)
	if !c.Basis.Empty() {
		problem += "; compare " + quote(source, c.Basis)
	}
	return fmt.Sprintf("%s (%s).", quoteAround(text, c.Range, c.At), problem)
}

func describeProblem(text *words.Text, c *claims.Claim, sourceName string) string {
	word := `"` + safetext.Clip(text.Spelling(c.At), 30) + `"`
	if unit := text.Words[c.At].Unit; unit != nil && c.At+1 < c.To && text.Words[c.At+1].Term == unit {
		word = quote(text, words.Range{From: c.At, To: c.At + 2})
	}
	switch c.Fault {
	case claims.Opposite:
		return sourceName + " says the opposite"
	case claims.WrongSubject:
		return word + " belongs with something else"
	case claims.WrongChoice, claims.WrongWord:
		return word + " is not what " + sourceName + " says"
	}
	return word + " is not in " + sourceName
}

// longestQuote is in code points.
const longestQuote = 120

func quote(t *words.Text, r words.Range) string {
	text := t.Quote(r)
	text = strings.ReplaceAll(text[:min(len(text), utf8.UTFMax*(longestQuote+1))], words.Separator, " ")
	return `"` + safetext.Clip(strings.ToValidUTF8(text, ""), longestQuote) + `"`
}

// quoteAround quotes a range from late enough to show the word at i.
func quoteAround(t *words.Text, r words.Range, i int) string {
	from := r.From
	for from < i && t.Words[i].End-t.Words[from].Start > longestQuote-20 {
		from++
	}
	if from == r.From {
		return quote(t, r)
	}
	return `"…` + quote(t, words.Range{From: from, To: r.To})[1:]
}

// quoteMarked quotes the first few runs of marked words.
func quoteMarked(t *words.Text, r words.Range, marked []bool) string {
	const maxRuns, maxWords = 3, 6
	var runs []string
	for i := r.From; i < r.To && len(runs) < maxRuns; i++ {
		from := i
		for i < r.To && marked[i] && i-from < maxWords {
			i++
		}
		if i > from {
			runs = append(runs, quote(t, words.Range{From: from, To: i}))
		}
	}
	return strings.Join(runs, ", ")
}
