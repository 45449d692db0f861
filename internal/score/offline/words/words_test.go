package words

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestNumbersAreReadByValue(t *testing.T) {
	for language, cases := range map[Language]map[string]float64{
		English: {"1,200": 1200, "1 200": 1200, "1.200": 1.2, "twelve hundred": 1200, "2.5 million": 2.5e6, "$2m": 2e6, "40k": 4e4,
			"two hundred and five": 205, "twenty-first": 21, "-4": -4, "minus 4": -4, "5 pm": 17, "17:30": 17.5, "3/4": 0.75},
		German:  {"1.200": 1200, "8,50": 8.5, "1.200.000": 1.2e6, "fünfundzwanzig": 25, "zweihundert": 200, "3 Mio": 3e6},
		Chinese: {"一千二百": 1200, "50万": 5e5, "二十五": 25, "１２": 12, "1.5亿": 1.5e8},
	} {
		for written, want := range cases {
			var got []float64
			for _, w := range Read(language, written).Words {
				if w.Kind == Number {
					got = append(got, w.Value)
				}
			}
			assert.Equal(t, []float64{want}, got, written)
		}
	}
}

func TestListNumbersAndCitationsStateNothing(t *testing.T) {
	for _, text := range []string{"1. Mix\n2. Bake", "Causes: 1. Stress 2. Drugs 3. Age", "It melts [2].", "See passage 3."} {
		for _, w := range Read(English, text).Words {
			assert.NotEqual(t, Number, w.Kind, text)
		}
	}
}

func TestSentences(t *testing.T) {
	for text, want := range map[string]int{
		"Dr. Lee lives in the U.S. now. She is 40.": 2,
		"A line that was\nonly wrapped.":            1,
		"Prices\nThe fee is 2.50 euros.":            2,
		"今天下雨。明天晴。":                                 2,
	} {
		assert.Len(t, Read(English, text).Sentences, want, text)
	}
}

func TestDetect(t *testing.T) {
	for text, want := range map[string]Language{"It is on the table.": English, "Es liegt auf dem Tisch.": German, "它在桌子上。": Chinese, "42": Unknown} {
		assert.Equal(t, want, Detect(text), text)
	}
}

// A stem that stands in two lines silently leaves the first.
func TestSynonymsShareAKey(t *testing.T) {
	for language, list := range map[Language]string{English: englishList + chineseList, German: germanList} {
		x := language.lexicon()
		for line := range strings.Lines(list) {
			if entries, ok := strings.CutPrefix(line, "same: "); ok {
				forms := strings.Fields(strings.ReplaceAll(entries, "<>", ""))
				for _, form := range forms {
					assert.Equal(t, x.entry(forms[0], false).Key, x.entry(form, false).Key, "%s and %s", forms[0], form)
				}
			}
		}
	}
}
