package bm25

import (
	"cmp"
	"math"
	"slices"

	"github.com/ragtest/ragtest/internal/text/terms"
)

// BM25's usual constants, k1 and b.
const (
	saturation   = 1.2
	lengthEffect = 0.75
)

// Weights say what else an occurrence of a term is worth. With all at zero the
// ranking is plain BM25 on the terms that are not minor.
type Weights struct {
	Next     float32 // to the next passage
	Previous float32 // to the previous passage
	Fade     float32 // the share of those left with each further passage
	Kin      float32 // to a term of which it is kin, times their kinship
	Minor    float32 // if it is a minor word of the question
}

// Default returns the weights in use. docs/retrieval.md measures each.
func Default() Weights { return Weights{Next: 0.3, Previous: 0.15, Fade: 0.6, Kin: 0.5, Minor: 0.1} }

// A clause is one term of a question, with its kin.
type clause struct {
	own       []posting
	kin       []kinList
	weight    float32 // the term's rarity
	kinWeight float32 // the rarity of the term and its kin together
	size      int     // postings in all
}

type kinList struct {
	postings []posting
	share    float32
}

// parse returns the clauses that match anything, those of most weight first.
func (x *Index) parse(question string, w Weights) []clause {
	var clauses []clause
	for _, asked := range terms.Question(question) {
		var c clause
		if id, ok := x.ids[asked.Term]; ok {
			c.own = x.postingsOf(id)
		}
		c.size = len(c.own)
		holders := float32(len(c.own))
		if !asked.Minor && w.Kin > 0 {
			for _, kin := range x.lexicon.KinOf(asked.Term) {
				list := kinList{x.postingsOf(x.ids[kin.Term]), w.Kin * kin.Kinship}
				c.kin, c.size = append(c.kin, list), c.size+len(list.postings)
				holders += float32(list.share * float32(len(list.postings)))
			}
		}
		c.weight, c.kinWeight = x.rarity(float32(len(c.own))), x.rarity(holders)
		switch {
		case asked.Minor:
			c.weight *= w.Minor
		case len(c.own) == 0:
			c.weight = c.kinWeight
		}
		if c.size > 0 && c.weight > 0 {
			clauses = append(clauses, c)
		}
	}
	slices.SortStableFunc(clauses, func(a, b clause) int { return cmp.Compare(b.weight, a.weight) })
	return clauses
}

// rarity is the inverse document frequency of a term in that many passages. It
// is always positive.
func (x *Index) rarity(holders float32) float32 {
	n := float64(len(x.scale))
	return float32(math.Log((n + 1) / (min(float64(holders), n) + 0.5)))
}

// score is what a term of some weight earns by a count already scaled for
// length. Here and elsewhere, a product is converted before it is added, which
// stops processors with fused multiply-add from breaking ties another way.
func score(weight, count float32) float32 { return weight * count / (count + saturation) }
