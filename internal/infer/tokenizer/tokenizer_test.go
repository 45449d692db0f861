package tokenizer

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var (
	tinyWordPiece = variant{Name: "WordPiece", Tiny: "tiny-bert-reranker"}
	tinyUnigram   = variant{Name: "Unigram", Tiny: "tiny-deberta-nli"}
)

// letters has a token for each of a, b and c, and frames them with 8 and 9.
const letters = `{
	"pre_tokenizer": {"type": "WhitespaceSplit"},
	"post_processor": {"type": "BertProcessing", "cls": ["[CLS]", 8], "sep": ["[SEP]", 9]},
	"model": {"unk_token": "?", "continuing_subword_prefix": "##", "max_input_chars_per_word": 100, "vocab": {"?": 0, "a": 1, "b": 2, "c": 3}}
}`

func TestLimits(t *testing.T) {
	tok, err := parse([]byte(letters))
	require.NoError(t, err)
	many := func(word string, n int) string { return strings.Repeat(word+" ", n) }
	for name, c := range map[string]struct {
		got       Encoding
		want      []int32
		truncated bool
	}{
		"just fits":                        {tok.Encode("a b c", 5), []int32{8, 1, 2, 3, 9}, false},
		"one too many":                     {tok.Encode("a b c", 4), []int32{8, 1, 2, 9}, true},
		"the frame always stays":           {tok.Encode("a", math.MinInt), []int32{8, 9}, true},
		"nothing to cut":                   {tok.Encode(" ", 0), []int32{8, 9}, false},
		"the largest limit":                {tok.EncodePair("a", "b", math.MaxInt), []int32{8, 1, 9, 2, 9}, false},
		"no room for a pair":               {tok.EncodePair("a", "b", 1), []int32{8, 9, 9}, true},
		"a short text is kept whole":       {tok.EncodePair(many("a", 9), "b", 7), []int32{8, 1, 1, 1, 9, 2, 9}, true},
		"the odd token is the longer's":    {tok.EncodePair(many("a", 901), many("b", 900), 6), []int32{8, 1, 1, 9, 2, 9}, true},
		"or the second's, if they're tied": {tok.EncodePair(many("a", 900), many("b", 900), 6), []int32{8, 1, 9, 2, 2, 9}, true},
	} {
		assert.Equal(t, c.want, c.got.IDs, name)
		assert.Len(t, c.got.Types, len(c.want), name)
		assert.Equal(t, c.truncated, c.got.Truncated, name)
	}
}

func TestEveryCutGivesTheFirstTokens(t *testing.T) {
	texts := fixtureTexts(t)
	for _, v := range variants(t, false) {
		tok, random := v.load(t), rand.New(rand.NewPCG(1, 2))
		for range 150 {
			var text string
			for range 4 {
				piece := texts[random.IntN(len(texts))]
				text += piece[:min(len(piece), 40)] + []string{"", " ", "\n", ",", "。"}[random.IntN(5)]
			}
			whole := tok.tokens(text, noLimit)
			for end := tok.cutAfter(text, 0); end < len(text); end = tok.cutAfter(text, end+1) {
				head := tok.tokens(text[:end], noLimit)
				require.Equal(t, whole[:min(len(head), len(whole))], head, "%s: %+q cut at %d", v.Name, text, end)
			}
		}
	}
}

func TestALongTextIsReadOnlyAsFarAsNeeded(t *testing.T) {
	for _, v := range []variant{tinyWordPiece, tinyUnigram} {
		for _, sentence := range []string{"A refund takes five days. ", "退款需要五个工作日。\n"} {
			tok, read := v.load(t), 0
			normalize := tok.normalize
			tok.normalize = func(text string) string {
				read += len(text)
				return normalize(text)
			}
			text := strings.Repeat(sentence, 50_000)
			assert.Len(t, tok.Encode(text, 128).IDs, 128)
			assert.Len(t, tok.EncodePair(text, "How long?", 128).IDs, 128)
			assert.Less(t, read, len(text)/100, "%s: %q", v.Name, sentence)
		}
	}
}

func TestInvalidUTF8IsTheReplacementCharacter(t *testing.T) {
	for _, v := range variants(t, false) {
		tok := v.load(t)
		assert.Equal(t, tok.Encode("\ufffda b\ufffdc \ufffd", 64), tok.Encode("\x80a b\xffc \xe2\x96", 64), v.Name)
	}
}

func TestConcurrentUse(t *testing.T) {
	texts := fixtureTexts(t)
	for _, v := range []variant{tinyWordPiece, tinyUnigram} {
		tok := v.load(t)
		var wg sync.WaitGroup
		for i := range texts {
			want := checksum(tok, texts, i)
			wg.Go(func() { assert.Equal(t, want, checksum(tok, texts, i)) })
		}
		wg.Wait()
	}
}

func FuzzEncodePair(f *testing.F) {
	var all []*Tokenizer
	for _, v := range variants(f, false) {
		all = append(all, v.load(f))
	}
	f.Add("A refund\xff takes [SEP] five days, New York", "ｅ\u0301 退款。 <r>  <l>", uint8(4))
	f.Fuzz(func(t *testing.T, first, second string, limit uint8) {
		for _, tok := range all {
			whole := tok.tokens(first, noLimit)
			require.Equal(t, whole[:min(len(whole), int(limit))], tok.firstTokens(first, int(limit)))
			e := tok.EncodePair(first, second, int(limit))
			require.LessOrEqual(t, len(e.IDs), max(int(limit), 3))
			require.Len(t, e.Types, len(e.IDs))
		}
	})
}

func BenchmarkEncode(b *testing.B) {
	for _, v := range []variant{tinyWordPiece, tinyUnigram} {
		tok := v.load(b)
		for _, c := range []struct{ name, unit string }{{"prose", "A refund takes five days. "}, {"one-word", "a"}, {"marks", "\u0301"}, {"spaces", " "}} {
			for _, size := range []int{1e5, 1e6} {
				text := strings.Repeat(c.unit, size/len(c.unit))
				b.Run(fmt.Sprintf("%s/%s/%d", v.Name, c.name, size), func(b *testing.B) {
					b.ReportAllocs()
					for b.Loop() {
						tok.Encode(text, 512)
					}
				})
			}
		}
	}
}
