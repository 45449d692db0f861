package bm25

import (
	"math"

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
	Related  float32 // to a related term, times their relatedness
	Minor    float32 // if it is a minor word of the question
}

// Default returns the weights in use. docs/retrieval.md measures each.
func Default() Weights {
	return Weights{Next: 0.3, Previous: 0.15, Fade: 0.6, Related: 0.5, Minor: 0.1}
}

// A queryTerm is one term of a question, with the terms related to it.
type queryTerm struct {
	own           []posting
	related       []relatedPostings
	weight        float32 // the term's idf
	relatedWeight float32 // the idf of the term and its related ones together
	size          int     // postings in all
}

type relatedPostings struct {
	postings []posting
	share    float32
}

// parse returns the terms that match anything, and then those that names add.
func (x *Index) parse(question []terms.QuestionTerm, names askedNames, w Weights) []queryTerm {
	var parsed []queryTerm
	for _, asked := range question {
		c := queryTerm{own: x.postingsFor(&names, asked.Term)}
		c.size = len(c.own)
		passages := float32(len(c.own))
		if !asked.Minor && w.Related > 0 {
			for _, r := range x.lexicon.RelatedTo(asked.Term) {
				list := relatedPostings{x.postingsOf(x.ids[r.Term]), w.Related * r.Relatedness}
				c.related, c.size = append(c.related, list), c.size+len(list.postings)
				passages += float32(list.share * float32(len(list.postings)))
			}
		}
		c.weight, c.relatedWeight = x.idf(float32(len(c.own))), x.idf(passages)
		switch {
		case asked.Minor:
			c.weight *= w.Minor
		case len(c.own) == 0:
			c.weight = c.relatedWeight
		}
		if c.size > 0 && c.weight > 0 {
			parsed = append(parsed, c)
		}
	}
	return append(parsed, names.added...)
}

// idf is the inverse document frequency of a term in that many passages. It
// is always positive.
func (x *Index) idf(passages float32) float32 {
	n := float64(len(x.scale))
	return float32(math.Log((n + 1) / (min(float64(passages), n) + 0.5)))
}

// score is what a term of some weight earns by a count already scaled for
// length. Here and elsewhere, a product is converted before it is added, which
// stops processors with fused multiply-add from breaking ties another way.
func score(weight, count float32) float32 { return weight * count / (count + saturation) }
