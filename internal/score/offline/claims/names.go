package claims

import (
	"slices"
	"strings"

	"github.com/ragtest/ragtest/internal/score/offline/words"
)

// Characters that mark a Chinese name: the commonest surnames, the endings of
// place names, and those used to spell foreign names.
const (
	surnames     = "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗郑梁谢宋唐许韩冯邓曹彭曾肖田董袁潘蒋蔡余杜叶苏魏吕丁沈姚卢姜崔钟谭陆汪范廖贾夏韦邹孟熊秦邱尹薛闫雷侯龙陶黎贺顾毛郝龚邵钱"
	placeEndings = "市省县州镇村岛山河江湖"
	foreignNames = "斯尔德克特拉姆尼亚罗卡洛伊莱兹曼森顿迪娜玛莉丝蒂瓦埃奥阿巴贝弗菲杰乔约翰鲁萨塔沃逊"
)

// looksLikeName judges a run of words that capitals alone do not settle.
func looksLikeName(t *words.Text, run words.Range) bool {
	w := &t.Words[run.From]
	if w.Is(words.Ideograph) {
		foreign := 0
		for _, c := range t.In(run) {
			if strings.Contains(foreignNames, c.Stem) {
				foreign++
			}
		}
		n := run.To - run.From
		return foreign >= 2 || n >= 2 && n <= 4 && (strings.Contains(surnames, w.Stem) || strings.Contains(placeEndings, t.Words[run.To-1].Stem))
	}
	if w.Name || !w.Capital || w.Is(words.Listed) || w.Kind != words.Content {
		return w.Name
	}
	if t.Language == words.German {
		return t.OpensSentence(run)
	}
	// At the start of a sentence, a word that stemming shortens much is a common one.
	spelling := t.Spelling(run.From)
	return !w.IsCommon() && len(spelling)-len(w.Stem) <= 1 && (w.IsRare() || !strings.HasSuffix(spelling, "s")) || strings.HasSuffix(spelling, "'s")
}

// nameAround returns the run of capitalised words that holds the word at i.
func nameAround(t *words.Text, i int) words.Range {
	r, clause := words.Single(i), t.ClauseOf(i)
	for r.From > clause.From && t.Words[r.From-1].Capital && t.Words[r.From-1].Kind == words.Content {
		r.From--
	}
	for r.To < clause.To && t.Words[r.To].Name {
		r.To++
	}
	return r
}

func hasName(ws []words.Word) bool {
	return slices.ContainsFunc(ws, func(w words.Word) bool { return w.Name })
}
