package claims

import "github.com/ragtest/ragtest/internal/score/offline/words"

// quantity is all that [words.SameNumber] reads of a number.
type quantity struct {
	key, unit, family         uint64
	value, altValue, unitSize float64
}

// ownPlaces returns where the source has a word, and a number only in a unit that
// fits. It stops at one more than [maxRivals].
func (c *checker) ownPlaces(w *words.Word) []int32 {
	places := c.source.Places(w.Key, maxRivals+1)
	if w.Kind != words.Number || len(places) == 0 {
		return places
	}
	q := quantity{key: w.Key, value: w.Value, altValue: w.AltValue}
	if w.Unit != nil {
		q.unit, q.family, q.unitSize = w.Unit.Key, w.Unit.Family, w.Unit.Value
	}
	own, known := c.quantityPlaces[q]
	if known {
		return own
	}
	for at := int(places[0]); at >= 0 && len(own) <= maxRivals; at = c.source.Next(at) {
		if words.SameNumber(w, &c.source.Words[at]) {
			own = append(own, int32(at))
		}
	}
	if len(places) > maxRivals { // many may have been passed over
		if c.quantityPlaces == nil {
			c.quantityPlaces = map[quantity][]int32{}
		}
		c.quantityPlaces[q] = own
	}
	return own
}
