// Package claims checks a text, sentence by sentence, against a source.
package claims

import (
	"slices"

	"github.com/ragtest/ragtest/internal/score/offline/words"
)

// Fault is a definite way in which a claim departs from its source.
type Fault uint8

// The faults.
const (
	None         Fault = iota
	WrongNumber        // a number or date that the source lacks
	WrongName          // a name that the source lacks
	WrongChoice        // another weekday, unit, colour or the like
	WrongWord          // another thing in a sentence that is otherwise copied
	Flipped            // a negation added or dropped, or an opposite
	WrongSubject       // the source says this of something else
)

// Claim is one sentence that states something.
type Claim struct {
	words.Range
	Weight int // of its words
	Novel  int // of the words in neither the source nor the question
	Fresh  int // of the words not in the question

	Strange        int // of the novel words, by how much each tells of a new fact
	Copied         int // of the words that have the same neighbour in the source
	WeakestStrange int

	// The clause with the most novel words, and their weight.
	Weakest                     words.Range
	WeakestNovel, WeakestWeight int

	Fault Fault
	At    int         // the word at fault
	Basis words.Range // the source's sentence that supports the claim best; may be empty
}

// Report is the outcome of [Check].
type Report struct {
	Claims  []Claim
	Refused bool   // the text says somewhere that it cannot answer
	Novel   []bool // by word

	Appended bool // its one novel word carries a clause of its own
}

// checker holds what the checks of one claim share.
type checker struct {
	text, source, question *words.Text

	skip, backed []bool // by word of text
	scores       []int  // by sentence of source: the weight it shares with the clause at hand
	claim        words.Range
	clues        []clue // of the claim; empty until needed
	mayAdd       bool   // numbers and names that the source lacks are no fault
}

// Check compares text with source. Words of the question need no source.
func Check(text, source, question *words.Text) Report { return check(text, source, question, false) }

func check(text, source, question *words.Text, mayAdd bool) Report {
	n := len(text.Words)
	flags := make([]bool, 3*n)
	c := checker{text: text, source: source, question: question, skip: flags[:n], backed: flags[n : 2*n],
		scores: make([]int, len(source.Sentences)), clues: make([]clue, 0, 16), mayAdd: mayAdd}
	report := Report{Claims: make([]Claim, 0, len(text.Sentences)), Novel: flags[2*n:], Refused: markRefusals(text, c.skip)}
	quoted := 0 // the end of the bytes known to be copied
	for _, sentence := range text.Sentences {
		c.turnTo(sentence)
		if text.Words[sentence.To-1].End > quoted {
			quoted = c.quotedUpTo(max(quoted, text.Words[sentence.From].Start))
		}
		if text.Words[sentence.To-1].End <= quoted {
			weight := max(text.Weight(sentence), words.Whole)
			report.Claims = append(report.Claims, Claim{Range: sentence, Weight: weight, Fresh: weight, Copied: weight})
			continue
		}
		quoted = 0
		if claim := c.weigh(report.Novel); claim.Weight > 0 {
			c.inspect(&claim, report.Novel)
			report.Claims = append(report.Claims, claim)
		}
	}
	// Only where the text has no other word of its own is one no mere rewording.
	if at := slices.Index(report.Novel, true); at >= 0 && !slices.Contains(report.Novel[at+1:], true) {
		for i := range report.Claims {
			claim := &report.Claims[i]
			if claim.Holds(at) && claim.Fault == None {
				c.turnTo(claim.Range)
				if basis := c.basis(text.ClauseOf(at)); c.exchanged(at, basis) {
					claim.Fault, claim.At, claim.Basis = WrongWord, at, basis
				}
				report.Appended = c.appended(at)
			}
		}
	}
	return report
}

// turnTo makes a sentence the claim at hand.
func (c *checker) turnTo(sentence words.Range) { c.claim, c.clues = sentence, c.clues[:0] }

// states reports whether the word at i carries a fact.
func (c *checker) states(i int) bool {
	w := &c.text.Words[i]
	return w.Weight() > 0 && !c.skip[i] && !w.Is(words.Source)
}

// weigh finds the claim's words that nothing backs.
func (c *checker) weigh(novel []bool) Claim {
	claim := Claim{Range: c.claim}
	for from := c.claim.From; from < c.claim.To; {
		clause := c.text.ClauseOf(from)
		weight, lacking := 0, 0
		for i := clause.From; i < clause.To; i++ {
			if !c.states(i) {
				continue
			}
			w := &c.text.Words[i]
			weight += w.Weight()
			c.backed[i] = c.source.Backs(c.source.All(), c.text, i) || c.isConverted(i)
			if c.backed[i] && c.copied(i) {
				claim.Copied += w.Weight()
			}
			if c.question.Backs(c.question.All(), c.text, i) && len(c.source.Words) > 0 {
				continue
			}
			claim.Fresh += w.Weight()
			if !c.backed[i] && !isVagueCount(w) {
				novel[i] = true
				lacking += w.Weight()
			}
		}
		claim.Weight += weight
		claim.Novel += lacking
		if 2*lacking-weight > 2*claim.WeakestNovel-claim.WeakestWeight || claim.WeakestNovel == 0 {
			claim.Weakest, claim.WeakestNovel, claim.WeakestWeight = clause, lacking, weight
		}
		from = clause.To
	}
	return claim
}

// isVagueCount reports whether a number may be mere phrasing: "one way", "first".
func isVagueCount(w *words.Word) bool {
	return w.Kind == words.Number && w.Is(words.Spelled) && w.Unit == nil && (w.Value == 1 || w.Value <= 3 && w.Is(words.Ordinal))
}

// inspect looks for the claim's first fault.
func (c *checker) inspect(claim *Claim, novel []bool) {
	for from := c.claim.From; from < c.claim.To; {
		clause := c.text.ClauseOf(from)
		from = clause.To
		if c.mayAdd && !slices.Contains(c.backed[clause.From:clause.To], true) {
			continue
		}
		basis := c.basis(clause)
		if clause.From == c.claim.From {
			claim.Basis = basis
		}
		for i := clause.From; i < clause.To; i++ {
			if novel[i] && !c.mayAdd {
				weight := c.novelty(i, basis)
				claim.Strange += weight
				if clause == claim.Weakest {
					claim.WeakestStrange += weight
				}
			}
			if c.skip[i] || claim.Fault != None {
				continue
			}
			if fault, against := c.faultAt(i, basis, c.isClose(claim)); fault != None {
				claim.Fault, claim.At, claim.Basis = fault, i, against
			}
		}
	}
}

// isClose reports whether a claim keeps close enough to the source for word
// order to prove a fault. A long text gives chance many tries, so there it takes more.
func (c *checker) isClose(claim *Claim) bool {
	return len(c.text.Sentences) <= 3 || 8*claim.Novel <= claim.Weight && 3*claim.Copied >= 2*claim.Weight
}

// shared returns the weight of the words of a that b has too.
func shared(a *words.Text, ra words.Range, b *words.Text, rb words.Range) int {
	sum := 0
	for i := ra.From; i < ra.To; i++ {
		if w := &a.Words[i]; w.Weight() > 0 && b.Find(rb, w.Key) >= 0 {
			sum += w.Weight()
		}
	}
	return sum
}

func hasRole(ws []words.Word, role words.Role) bool {
	for i := range ws {
		if ws[i].Is(role) {
			return true
		}
	}
	return false
}
