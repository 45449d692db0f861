package bm25

import (
	"strings"

	"github.com/ragtest/ragtest/internal/text/terms"
)

// Names such as getUserById and C# have postings of their own, beside those of
// their words. They add nothing to a passage's length or to a word's counts, so
// a question that touches no name scores as if there were none.

// partsShare is what the parts of a name are worth together, beside the name itself.
const partsShare = 0.25

// askedNames is how the names that a question touches change its search.
type askedNames struct {
	postings map[string][]posting // for some of its terms, in place of the index's
	added    []queryTerm
}

// namesIn finds the names that a question holds or spells out.
func (x *Index) namesIn(question string) askedNames {
	n := askedNames{postings: map[string][]posting{}}
	x.matchPhrases(&n, question)
	x.matchSigns(&n, question)
	x.matchParts(&n, question)
	return n
}

// matchPhrases lets getUserById count for "user" and "id" where the question has them in a row.
func (x *Index) matchPhrases(n *askedNames, question string) {
	if len(x.pairs) == 0 {
		return
	}
	inNames, seen := map[string][]posting{}, map[terms.Pair]bool{}
	for pair := range terms.PhrasePairs(question) {
		if list := lookUp(x, x.pairs, pair); len(list) > 0 && !seen[pair] {
			seen[pair] = true
			for _, term := range pair {
				inNames[term] = combine(inNames[term], list, either) // two pairs may be of one name
			}
		}
	}
	for term, list := range inNames {
		n.postings[term] = combine(lookUp(x, x.ids, term), list, sum)
	}
}

// matchSigns tells C from C# and C++, and prefers max_retries to its words.
func (x *Index) matchSigns(n *askedNames, question string) {
	plainUses, seen := map[string]int{}, map[terms.SignedName]bool{}
	for word := range terms.Words(question) {
		plainUses[terms.Fold(word)]++
	}
	// "C sharp" keeps its words, since a passage may spell it so too.
	for name := range terms.SpokenNames(question) {
		plainUses[name.First]--
		if list := lookUp(x, x.signed, name); !seen[name] {
			seen[name] = true
			n.add(list, x.idf(float32(len(list))))
		}
	}
	// Only C loses what its namesakes hold. "Net income", "5 g" and "I" do not
	// ask about .NET, g++ or i++, and so keep their ranking.
	if plainUses["c"] > strings.Count(question, "°C") {
		for _, sign := range []string{"#", "++"} {
			n.postings["c"] = combine(x.postingsFor(n, "c"), lookUp(x, x.signed, terms.SignedName{First: "c", Sign: sign}), difference)
		}
	}
	for name := range terms.SignedNames(question) {
		if word := name.First + name.Second; name.Distinct() {
			if plainUses[word]--; plainUses[word] == 0 {
				n.postings[word] = nil
			}
		}
		if seen[name] {
			continue
		}
		seen[name] = true
		// If no other passage has its words, they find the name as it is.
		if list := lookUp(x, x.signed, name); name.Distinct() || len(x.withWordsOf(n, name)) > len(list) {
			n.add(list, x.idf(float32(len(list))))
		}
	}
}

// withWordsOf returns the passages that hold each word of a name.
func (x *Index) withWordsOf(n *askedNames, name terms.SignedName) []posting {
	list := x.postingsFor(n, terms.Stem(name.First))
	if name.Second == "" {
		return list
	}
	return combine(list, x.postingsFor(n, terms.Stem(name.Second)), both)
}

// matchParts lets getUserById in the question find the passages that lack it and
// have "user" and "id". One part alone would let McDonald find every Donald.
func (x *Index) matchParts(n *askedNames, question string) {
	seen := map[terms.Pair]bool{}
	for word := range terms.Words(question) {
		pairs := terms.NamePairs(word)
		if len(pairs) == 0 {
			continue
		}
		exact := lookUp(x, x.ids, terms.Term(word))
		for _, pair := range pairs {
			if seen[pair] {
				continue
			}
			seen[pair] = true
			list := combine(lookUp(x, x.ids, pair[0]), lookUp(x, x.ids, pair[1]), both)
			list = combine(list, lookUp(x, x.pairs, pair), sum)
			if len(list) <= len(exact) { // no other passage has the parts
				continue
			}
			weight := x.idf(float32(len(list)))
			if len(exact) > 0 {
				weight = min(weight, partsShare*x.idf(float32(len(exact)))/float32(len(pairs)))
			}
			n.add(combine(list, exact, fullIfSecond), weight)
		}
	}
}

func (n *askedNames) add(list []posting, weight float32) {
	if len(list) > 0 {
		n.added = append(n.added, queryTerm{own: list, weight: weight, relatedWeight: weight, size: len(list)})
	}
}

// postingsFor returns the postings that count for a term of the question.
func (x *Index) postingsFor(n *askedNames, term string) []posting {
	if list, changed := n.postings[term]; changed {
		return list
	}
	return lookUp(x, x.ids, term)
}

// combine merges two lists, with a count made of their two. It leaves out a passage whose count is not positive.
func combine(a, b []posting, count func(a, b int) int) []posting {
	var merged []posting
	for len(a) > 0 || len(b) > 0 {
		var p, q posting
		fromA := len(b) == 0 || len(a) > 0 && a[0].passage() <= b[0].passage()
		fromB := len(a) == 0 || len(b) > 0 && b[0].passage() <= a[0].passage()
		if fromA {
			p, a = a[0], a[1:]
		}
		if fromB {
			q, b = b[0], b[1:]
		}
		if n := count(int(p&maxCount), int(q&maxCount)); n > 0 {
			merged = append(merged, (p|q)&^maxCount|posting(min(n, maxCount)))
		}
	}
	return merged
}

func sum(a, b int) int        { return a + b }
func difference(a, b int) int { return a - b }
func either(a, b int) int     { return max(a, b) }
func both(a, b int) int       { return min(a, b) }

// fullIfSecond gives the passages with a name all that its parts can earn, so that none is overtaken.
func fullIfSecond(a, b int) int {
	if b > 0 {
		return maxCount
	}
	return a
}
