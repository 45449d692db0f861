package offline

import (
	"fmt"
	"strings"

	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/score/offline/claims"
	"github.com/ragtest/ragtest/internal/score/offline/words"
)

const supportFeatures = 3

// Support is the evidence on whether the context backs the answer.
type Support struct {
	Features [supportFeatures]float64
	Settled  bool // a rule decides, whatever the weights
	Fault    claims.Fault

	state    supportState
	inserted bool
	backed   float64 // the share of the answer's words that the context or question has
	sound    float64 // the share of the answer in claims without a fault
	finding  string  // about the worst claim
}

type supportState uint8

const (
	checked supportState = iota
	empty
	refused
	noContext
	otherLanguage
)

func support(answer, source, question *words.Text, report claims.Report) Support {
	s := Support{Settled: true}
	switch {
	case len(answer.Words) == 0:
		s.state = empty
		return s
	case len(report.Claims) == 0 && report.Refused:
		s.state = refused
		return s
	case len(source.Words) == 0:
		s.state, s.finding = noContext, quote(answer, answer.All())
		return s
	case len(report.Claims) == 0:
		// A bare yes or no stands for the question, or its negation.
		answer = claims.Restate(answer, question)
		if report = claims.Check(answer, source, words.Read(answer.Language)); len(report.Claims) == 0 {
			s.state = empty
			return s
		}
	}
	var weight, novel, fresh, faulty, strange, copied int
	var worst, atFault *claims.Claim
	for i := range report.Claims {
		c := &report.Claims[i]
		weight, novel, fresh = weight+c.Weight, novel+c.Novel, fresh+c.Fresh
		strange, copied = strange+c.Strange, copied+c.Copied
		if c.Fault != claims.None {
			faulty += c.Weight
			if atFault == nil {
				atFault = c
			}
		}
		if worst == nil || strangeness(c) > strangeness(worst) {
			worst = c
		}
	}
	s.sound = 1 - share(faulty, weight)
	s.backed = 1 - share(novel, weight)
	tight := share(copied, weight-novel+words.Whole/2)
	s.Features = [...]float64{
		share(novel+2*strange, 3*fresh+words.Whole),
		strangeness(worst),
		// New words stand out more in an answer that otherwise copies the context.
		tight * share(strange, fresh+words.Whole/2),
	}
	// In a short answer that is copied but for one clause, that clause is no rewording.
	s.inserted = len(report.Claims) <= 3 && (report.Appended || tight >= 2.0/3 && worst.WeakestStrange == strange && strange > words.Whole*6/5)
	switch {
	case atFault != nil:
		s.Fault, s.finding = atFault.Fault, describeFault(answer, source, atFault, "the context")
	case novel > 0:
		s.Settled = false
		s.finding = fmt.Sprintf("%s (the context lacks %s).", quote(answer, worst.Range), list(answer, worst.Range, report.Novel))
	}
	return s
}

// strangeness grows with both the number and the share of novel words in a
// claim, or in its weakest clause.
func strangeness(c *claims.Claim) float64 {
	return max(root(c.Strange)*share(c.Novel, c.Weight), root(c.WeakestStrange)*share(c.WeakestNovel, c.WeakestWeight))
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
		if s.Fault != claims.None {
			return 3, true, "Unsupported: " + s.finding
		}
		return 5, false, "The answer is not in the context's language, so only its numbers were checked."
	}
	if s.finding == "" {
		return 10, false, "The context backs every claim."
	}
	// The score says how much of the answer rests on the context, the flag whether all does.
	backed := s.backed
	if s.Fault != claims.None {
		return interpolate(backed*(1+s.sound)/2, knot{0, 1}, knot{0.5, 3}, knot{1, 8}), true, "Unsupported: " + s.finding
	}
	if s.inserted || logit(weights, s.Features[:]) < 0 {
		return interpolate(backed, knot{0.2, 1}, knot{0.6, 5}, knot{1, 8}), true, "Unsupported: " + s.finding
	}
	return interpolate(backed, knot{0.4, 7}, knot{0.8, 9}, knot{1, 10}), false, "No claim conflicts with the context; least supported is " + s.finding
}

func describeFault(text, source *words.Text, c *claims.Claim, sourceName string) string {
	word := `"` + safetext.Clip(text.Spelling(c.At), 30) + `"`
	if unit := text.Words[c.At].Unit; unit != nil && c.At+1 < c.To && text.Words[c.At+1].Term == unit {
		word = quote(text, words.Range{From: c.At, To: c.At + 2})
	}
	problem := word + " is not in " + sourceName
	switch c.Fault {
	case claims.Flipped:
		problem = sourceName + " says the opposite"
	case claims.WrongSubject:
		problem = word + " belongs with something else"
	case claims.WrongChoice, claims.WrongWord:
		problem = word + " is not what " + sourceName + " says"
	}
	if c.Basis.To > c.Basis.From {
		problem += "; compare " + quote(source, c.Basis)
	}
	return fmt.Sprintf("%s (%s).", quoteAround(text, c.Range, c.At), problem)
}

// longestQuote is in code points.
const longestQuote = 120

func quote(t *words.Text, r words.Range) string {
	text := t.Quote(r)
	text = strings.ReplaceAll(text[:min(len(text), 4*longestQuote+4)], words.Separator, " ")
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

// list quotes the first few runs of marked words.
func list(t *words.Text, r words.Range, marked []bool) string {
	var runs []string
	for i := r.From; i < r.To && len(runs) < 3; i++ {
		from := i
		for i < r.To && marked[i] && i-from < 6 {
			i++
		}
		if i > from {
			runs = append(runs, quote(t, words.Range{From: from, To: i}))
		}
	}
	return strings.Join(runs, ", ")
}
