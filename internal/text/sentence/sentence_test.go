package sentence_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/internal/text/sentence"
)

// Each text has a ¦ after every sentence but the last.
var marked = []string{
	"We go.¦ Do you?¦ Yes!¦  Good",
	`He said "Stop."¦ (She did.)¦ **It worked.**¦ It is so.[12]¦ Really?!¦ Wait...¦ Go.`,
	`"Really?" she asked.¦ He paused... and left.¦ It is . . . odd.`,
	"Dr. Ibarra met Mrs. Lee and Prof. Kim at St. Johns, e.g. on Mt. Fuji.¦ It rained.",
	"It costs 4.75, or $1,000.50, at example.com for v1.2.3.¦ See No. 5 and Fig. 2.¦ He said no.¦ Fine.",
	"See Vol. II, Art. XIV and Fig. S2.¦ No.¦ I like art.¦ XL prints sell.",
	"J. R. Tolk and the U.S. Navy hired a Ph.D. student.¦ She left the U.S.¦ The rest stayed.",
	"Acme Inc. is big.¦ It sells rope, nets, etc.¦ Orders ship from Acme Ltd. Monday to Friday.",
	"We sail at 5 p.m. Monday or 6 a.m. EST.¦ We moor at 9 p.m.¦ Dogs sleep then.",
	"It took 20 ms.¦ Latency fell.¦ I am 30.¦ She isn't.¦ Nor is it Kim's.¦ Others are.",
	"Ask the purs. about it.¦ Cells divide.¦ mRNA levels rise.",
	"sales rose in 2014.¦ costs fell (see below).¦ what was the total?¦ 12.5",
	"Steps: 1. Open it.¦ 2. Close it.¦\n3. Leave.",
	"Am 3. Oktober kam z. B. Dr. Weiß, d. h. im 20. Jahrhundert.¦ „Gut.“¦ Die 2. Fähre fuhr.",
	"« Nous partons. »¦ M. Dupont reste.¦ ¿Vamos?¦ ¡Sí!",
	"А. С. Пушкин жил на ул. Мойки, т.е. в городе.¦ Он писал.",
	"船は七時に出ます。¦切符はどこ？¦「窓口です。」と彼は言った。¦「はい！」¦値段は３．５円．¦以上",
	"他说：“好。”¦我们走了。¦“再见”,你好吗?¦很好.¦谢谢",
	"नौका चली।¦ डॉ. राम घर पर रहे॥¦ ठीक",
	"أين التذاكر؟¦ مع د. سمير.¦ یہ ہے۔¦ نعم",
	"เรือออกเวลา 7 โมง¦ เด็ก ๆ ขึ้นฟรี",
	"배가 떠납니다.¦ 표는 어디서 사나요?¦ ጀልባው ሄደ።¦ Գնաց։¦ End",
	"The ferry to the\nNorth Island leaves when Captain\r\nIbarra says so, and Dr.\nLee agrees.¦\nIt is late.",
	"> The ferry leaves\n> at six.",
	"No full stop here¦\r\n \r\nnor here",
	"# Fares¦\nthey hold until spring¦\n- north¦\n- south, which\n  is far¦\n| a | b |¦\n| c | d |¦\n```¦\nrun",
	"Fares¦\nPrices hold until the first day of spring.¦\nName: Ibarra¦\nRank: Captain",
	"Stop。\u0301¦ A mark stays with its base.",
}

func sentences(text string) (all []string) {
	for _, s := range sentence.Split(text) {
		all = append(all, s.Of(text))
	}
	return all
}

func TestSplit(t *testing.T) {
	for _, text := range marked {
		want := strings.Split(text, "¦")
		for i := range want {
			want[i] = strings.TrimSpace(want[i])
		}
		assert.Equal(t, want, sentences(strings.ReplaceAll(text, "¦", "")))
	}
	assert.Empty(t, sentence.Split(" \n\u3000"))
}

func TestLast(t *testing.T) {
	const text = `We go. Dr. Lee said "no." Fine`
	assert.Equal(t, 25, sentence.Last(text, 0, len(text)))
	assert.Equal(t, 25, sentence.Last(text, 24, 25), "the mark is before the range, and the end within it")
	assert.Equal(t, 6, sentence.Last(text, 0, 24), "the closing quote is out of range")
	assert.Zero(t, sentence.Last(text, 6, 24))
}

func FuzzSplit(f *testing.F) {
	for _, text := range marked {
		f.Add(strings.ReplaceAll(text, "¦", ""))
	}
	f.Fuzz(func(t *testing.T, text string) {
		done := 0
		for _, s := range sentence.Split(text) {
			require.Empty(t, strings.TrimSpace(text[done:s.Start]))
			require.NotEmpty(t, strings.TrimSpace(s.Of(text)))
			done = s.End
		}
		require.Empty(t, strings.TrimSpace(text[done:]))
	})
}
