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

// randomText joins parts at random. Each # becomes a number.
func randomText(r *rand.Rand, parts []string) *Text {
	var text strings.Builder
	for range 1 + r.IntN(80) {
		number := strconv.Itoa(r.IntN(130) * []int{1, 1, 10, -1}[r.IntN(4)])
		text.WriteString(strings.ReplaceAll(parts[r.IntN(len(parts))], "#", number) + " ")
	}
	return Read(English, text.String())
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
