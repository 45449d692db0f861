package words

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func randomText(r *rand.Rand, parts []string) *Text {
	return Read(English, randomParts(r, parts, 1+r.IntN(80)))
}

// randomParts joins n parts at random. Each # becomes a number.
func randomParts(r *rand.Rand, parts []string, n int) string {
	var text strings.Builder
	for range n {
		number := strconv.Itoa(r.IntN(130) * []int{1, 1, 10, -1}[r.IntN(4)])
		text.WriteString(strings.ReplaceAll(parts[r.IntN(len(parts))], "#", number) + " ")
	}
	return text.String()
}

func randomRange(r *rand.Rand, t *Text) Range {
	return Range{r.IntN(len(t.Words)/4 + 1), len(t.Words) - r.IntN(len(t.Words)/4+1)}
}

func TestAmountIndexAgreesWithScan(t *testing.T) {
	parts := strings.Split("#,|#,|about #,|over #,|under #,|not over #,|# km|# miles|about # km|# months|# years|$#|# euros|# pm|#k,|"+
		"a year|a day|March|May 2|2024-03-05,|the 1980s|the early 1980s|the late 1980s|1983,|1987,|1990,|about 2000,|12345678901234567890,", "|")
	r, found, missed := rand.New(rand.NewPCG(1, 1)), 0, 0
	for range 500 {
		source, other := randomText(r, parts), randomText(r, parts)
		within := randomRange(r, source)
		for i := range other.Words {
			if other.Words[i].Kind != Number {
				continue
			}
			a := other.amountAt(i)
			want := source.scanForAmount(within, &a)
			require.Equal(t, want, source.amountsIn(within).find(&a), "%s in %s", other.Quote(other.ClauseOf(i)), source.Quote(within))
			if want >= 0 {
				found++
			} else {
				missed++
			}
		}
	}
	assert.Greater(t, min(found, missed), 1000)
}

func TestNeighbourIndexAgreesWithScan(t *testing.T) {
	parts := strings.Split("王|华|河|湖|船|桥|。|in French.|in French.|French wine|France|ferry", "|")
	r := rand.New(rand.NewPCG(2, 2))
	for range 500 {
		source, other := randomText(r, parts), randomText(r, parts)
		within := randomRange(r, source)
		for i := range other.Words {
			want := false
			for at := within.From; at < within.To; at++ {
				want = want || source.Words[at].Key == other.Words[i].Key && source.isSameUse(at, other, i)
			}
			require.Equal(t, want, source.hasSameWord(within, other, i), "word %d of %s in %s", i, other.Raw, source.Raw)
			require.Equal(t, want, source.neighboursIn(within).has(other, i), "word %d of %s in %s", i, other.Raw, source.Raw)
		}
	}
}

func TestPassageIndexAgreesWithScan(t *testing.T) {
	for name, c := range map[string]struct {
		language Language
		parts    string
	}{
		"amounts": {English, "#,|about #,|over #,|not over #,|under #,|# km|# miles|about # km|# months|# years|$#|# pm|#k,|a year|12 months|a day|24 hours|March|" +
			"3,|2024-03-05,|the 1980s|the early 1980s|1983,|1987,|1980,|about 2000,|12345678901234567890,|0 km|0 miles|-0 miles|1.1 million,|1,100,000,"},
		"stems": {English, "Italy|Italian|italian|Austria|Australia|Roma|Roman|Polish|port|portal|portable|nation|national|natural|photograph|" +
			"photosynthesis|plant|planet|plane|big|large|unknown|known|in French.|French wine|France|the|."},
		"acronyms": {English, "UN|Un|US|us|WHO|BOE|BE|BOTE|United|Nations|United Nations|united|World Health Organization|world health organization|" +
			"Bank of England|Bank Of The England|Bank of the of the England|Bank|of|plan A|."},
		"compounds": {German, "Hafen|Hafenmeister|Meister|Flughafen|Flug|Dampfschiff|Schiff|Schifffahrt|Fahrt|Donaudampfschifffahrt|Haus|Rathaus|der|1.200|1200|1,2|."},
		"Chinese":   {Chinese, "王|华|河|湖|船|桥|王华|河船|。|的|没|三|3|三月|公里|法国|ferry"},
	} {
		t.Run(name, func(t *testing.T) {
			r, parts, found, missed := rand.New(rand.NewPCG(3, 3)), strings.Split(c.parts, "|"), 0, 0
			for range 300 {
				passages := make([]string, 1+r.IntN(12))
				for p := range passages {
					passages[p] = randomParts(r, parts, r.IntN(5))
				}
				source, other := Read(c.language, passages...), Read(c.language, randomParts(r, parts, 60))
				weights := make([]int, len(other.Words))
				for i := range weights {
					weights[i] = r.IntN(8)
				}
				wantSums, wantMissing := source.scanPassages(other, weights)
				sums, missing := newPassageIndex(source, other).support(weights)
				require.Equal(t, wantSums, sums, "%s in %q", other.Raw, passages)
				require.Equal(t, wantMissing, missing, "%s in %q", other.Raw, passages)
				for i := range missing {
					if missing[i] {
						missed++
					} else if weights[i] > 0 {
						found++
					}
				}
			}
			assert.Greater(t, min(found, missed), 1000)
		})
	}
}

func TestReusedTextForgetsItsIndexes(t *testing.T) {
	question := Read(English, "ferry 12")
	twelve := question.amountAt(1)
	for range 10 { // the pool may drop a text
		for raw, want := range map[string]int{"ferry 12": 1, "12 ferries": 0, "late 13": -1} {
			text := Read(English, raw)
			assert.Equal(t, want, text.amountsIn(text.All()).find(&twelve), raw)
			assert.Equal(t, want >= 0, text.neighboursIn(text.All()).has(question, 0), raw)
			assert.Equal(t, want >= 0, slices.Equal([]int32{int32(want)}, text.Places(twelve.Key, 5)), raw)
			text.Release()
		}
	}
}
