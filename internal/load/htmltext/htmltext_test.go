package htmltext_test

import (
	"html"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/internal/load/htmltext"
)

const page = `<!doctype html><head><title>Fees</title><style>p{}</style><script>if (a<b) "<p>"</script></head>
<h1>Fees <small>and<br>fines</small></h1><!-- draft -->
<p>A late   book costs <b>20</b>&nbsp;c<i>ent</i>s &amp; more.<br>Ask us.<p>10<sup>3</sup> on the 2<sup>nd</sup>
<svg><title>icon</title><svg></svg><text>x</text></svg><img alt="A map">
<h2></h2><h2><a href=x>Steps</a></h2>
<ol start=3><li><p>Pay<ul><li>cash<li>card</ul><li>Leave</ol>
<table><tr><th>Item<th>Fee<tr><td><p>Book<td></table>
<pre>
# code
  indented</pre>`

func TestParse(t *testing.T) {
	want := "# Fees and fines\n\nA late book costs 20\u00a0cents & more.\nAsk us.\n\n10^3 on the 2nd A map\n\n## Steps\n\n" +
		"3. Pay\n   - cash\n   - card\n4. Leave\n\n| Item | Fee |\n| --- | --- |\n| Book | |\n\n```\n# code\n  indented\n```\n"
	assert.Equal(t, htmltext.Page{Title: "Fees", Text: want}, htmltext.Parse(page))
}

func TestOddMarkupLosesNoText(t *testing.T) {
	for source, want := range map[string]string{
		`<script src="a.js"/><p>kept`:                   "kept\n",
		strings.Repeat("<div>", 5000) + "deep":          "deep\n",
		"<table><tr><td><h1>Title</h1><p>a<p>b</table>": "# Title\n\na\n\nb\n",
		"<svg><path><p>kept":                            "kept\n",
		"<pre>open":                                     "```\nopen\n```\n",
		"<table><tr><td></table>":                       "",
	} {
		assert.Equal(t, want, htmltext.Parse(source).Text)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(page)
	f.Add(`<table><tr><th rowspan=0 colspan=2>a|<td class=gutter><pre>1</pre><td hidden><h2><a href=#>¶</a></h2><table></table><tbody>`)
	f.Add(`<s>1</s>2<sup>n-1</sup><math><mfrac><mn>1</mn><mi>é</mi></mfrac></math><script type=math/tex>x</script><pre><div>a</div>`)
	f.Fuzz(func(t *testing.T, source string) {
		if !utf8.ValidString(source) || strings.Contains(source, "\x00") {
			return
		}
		text := htmltext.Parse(source).Text
		require.True(t, utf8.ValidString(text))
		require.LessOrEqual(t, len(text), 20*len(source)+80<<10, "spans may add a fixed amount")
		shown := htmltext.Parse("<p>" + html.EscapeString(source)).Text
		require.Equal(t, strings.Fields(source), strings.Fields(shown))
	})
}
