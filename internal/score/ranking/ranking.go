// Package ranking scores the order in which documents or chunks were retrieved.
package ranking

import (
	"maps"
	"math"
	"slices"
)

// cutoff is the last rank that counts toward MRR and NDCG.
const cutoff = 10

// Scores are from 0 to 1, and all 0 if nothing relevant was retrieved.
type Scores struct {
	Hit  float64 // 1 if anything relevant was retrieved, at any rank
	MRR  float64 // 1 over the first relevant rank, cut at 10
	NDCG float64 // as trec_eval's ndcg_cut.10: the gain is the grade itself
}

// OfDocuments ranks the distinct documents retrieved, in order of first
// appearance. A document with no grade, or one of 0 or less, is not relevant.
func OfDocuments(retrieved []string, grades map[string]int) Scores {
	gains := map[int]int{}
	seen := make(map[string]bool, len(retrieved))
	for _, id := range retrieved {
		if seen[id] {
			continue
		}
		seen[id] = true
		if grades[id] > 0 {
			gains[len(seen)] = grades[id]
		}
	}
	ideal := slices.DeleteFunc(slices.Sorted(maps.Values(grades)), func(grade int) bool { return grade <= 0 })
	slices.Reverse(ideal)
	return score(gains, ideal)
}

// OfQuotes ranks chunks. It takes for each quote the rank, from 1, of the first
// chunk that holds any of it, or 0 if none does.
//
// Such a chunk has a gain of 1, however many quotes it holds. The ideal ranking
// starts with those chunks and one more for each missed quote.
func OfQuotes(ranks []int) Scores {
	gains, missed := map[int]int{}, 0
	for _, rank := range ranks {
		if rank > 0 {
			gains[rank] = 1
		} else {
			missed++
		}
	}
	return score(gains, slices.Repeat([]int{1}, len(gains)+missed))
}

// score takes the gain at each relevant rank, and the gains of the best ranking in order.
func score(gains map[int]int, ideal []int) Scores {
	if len(gains) == 0 {
		return Scores{}
	}
	s := Scores{Hit: 1}
	var dcg, idealDCG float64
	for rank := 1; rank <= cutoff; rank++ {
		if s.MRR == 0 && gains[rank] > 0 {
			s.MRR = 1 / float64(rank)
		}
		discount := math.Log2(float64(rank + 1))
		dcg += float64(gains[rank]) / discount
		if rank <= len(ideal) {
			idealDCG += float64(ideal[rank-1]) / discount
		}
	}
	s.NDCG = min(dcg/idealDCG, 1) // huge grades can round the wrong way
	return s
}
