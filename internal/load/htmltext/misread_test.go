package htmltext_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/internal/dev/testkit"
	"github.com/ragtest/ragtest/internal/load/htmltext"
)

// reads checks the text of each page, less its last line end.
func reads(t *testing.T, want map[string]string) {
	t.Helper()
	for source, text := range want {
		assert.Equal(t, text, strings.TrimSuffix(htmltext.Parse(source).Text, "\n"), source)
	}
}

func TestReportedPages(t *testing.T) {
	data, err := os.ReadFile(filepath.Join("testdata", "reported.json"))
	require.NoError(t, err)
	var cases []struct {
		File            string
		Contains, Lacks []string
	}
	require.NoError(t, json.Unmarshal(data, &cases))
	pages := testkit.Files(t, filepath.Join("testdata", "reported"))
	require.Len(t, cases, len(pages))
	for _, c := range cases {
		text := htmltext.Parse(pages[c.File]).Text
		for _, want := range c.Contains {
			assert.Contains(t, text, want, c.File)
		}
		for _, unwanted := range c.Lacks {
			assert.NotContains(t, text, unwanted, c.File)
		}
	}
}

func TestStruckText(t *testing.T) {
	reads(t, map[string]string{
		`costs <s>$60</s> <strike>$50</strike>$45`:                              "costs $45",
		`<span style="TEXT-DECORATION: red line-through !important">6</span>45`: "45",
		`<b class="text-sm line-through">6<i>0</i></b>45`:                       "45",
		`<p>Open<del><p>never</p></del><p>daily`:                                "Open\n\ndaily",
		`<ol><li>a<li style="text-decoration-line:line-through">b<li>c</ol>`:    "1. a\n3. c",
		`<table><tr><td>a<td class=line-through>b<td>c</table>`:                 "| a | | c |\n| --- | --- | --- |",
		"<pre><del>old</del>\n<ins>new</ins></pre>":                             "```\nnew\n```",
		`<h1><pre>kept<s>old</s>`:                                               "# kept",
		`<p>The token <s> begins a text.<p>More`:                                "The token begins a text.\n\nMore",
	})
}

func TestHiddenText(t *testing.T) {
	reads(t, map[string]string{
		`a <span style="color:red; Display : None">b <span>c</span> d</span>e`:        "a e",
		`<div hidden><div>a</div><h2>b</h2><img alt=c></div>d`:                        "d",
		`<p hidden>a<p>b<ul><li hidden>c<ul><li>d</ul><li>e</ul>`:                     "b\n\n- e",
		`<h2 hidden>a</h3>b<img hidden alt=c>d`:                                       "bd",
		`<table><tr><td>a<td hidden>b<td style="visibility:hidden">c<td>d<tr hidden>`: "| a | | d |\n| --- | --- | --- |",
		`<div role=tabpanel hidden><p>a<p hidden>b</div>`:                             "a",
		`<table class=table><tr hidden><td>a</table>b`:                                "b",
		`<button onclick="go()">a</button><p>b<p hidden>c`:                            "a\n\nb",
	})
}

func TestVisibleTextInAnInvisibleElement(t *testing.T) {
	const hidden, shown = ` style="visibility:hidden">`, ` style="visibility:visible">`
	reads(t, map[string]string{
		`<div` + hidden + `no <span` + shown + `YES</span></div>`:                              "YES",
		`<p` + hidden + `<b` + shown + `1<i` + hidden + `x</i></b>y<b` + shown + `2</b>z</p>3`: "1 2\n\n3",
		`a <s><b` + shown + `b</b></s><span hidden><b` + shown + `c</b></span>`:                "a",
	})
}

func TestAHiddenWrapperOfThePageIsKept(t *testing.T) {
	const content = `<h1>Fees</h1><p>A late book costs twenty cents for each day.<p hidden>Draft</p>`
	const want = "# Fees\n\nA late book costs twenty cents for each day."
	reads(t, map[string]string{
		`<div id="app" style="visibility:hidden">` + content + `</div>`:                                             want,
		`Wait<div style="display:none">` + content + `</div><script>` + strings.Repeat("show();", 50) + `</script>`: "Wait\n\n" + want,
		`<p>Intro</p><div id=app hidden>Fees</div>`:                                                                 "Intro\n\nFees",
		`<div hidden>Draft</div>`:                     "",
		content + `<div hidden>` + content + `</div>`: want,
	})
}

func TestTextThatAReaderCanReachIsKept(t *testing.T) {
	for _, source := range []string{
		`<details><summary>More</summary>kept</details>`,
		`<div role="tabpanel" class="tabItem_Ymn6" hidden="">kept</div>`,
		`<div class="tab-pane" style="display:none">kept</div>`,
		`<div class="tabs"><div>a</div><div hidden>kept</div></div>`,
		`<p hidden="until-found">kept</p>`,
		`<p id=more hidden>kept</p><p><a href="#more">More</a>`,
		`<p><button aria-controls="x more">More</button></p><hr><p id=more hidden>kept</p>`,
		`<b onclick="show(event, 'more')">More</b><hr><p id=more style="display:none">kept</p>`,
		`<h3><button aria-expanded=false>Why?</button></h3><div hidden>kept</div>`,
		`<body style="visibility:hidden">kept</body>`,
		`<div style="display:none"><main>kept</main></div>`,
		`<div hidden id="S:0">kept</div>`,
		`<p style="display:none;display:block">kept</p>`,
		`<p aria-hidden="true">kept</p>`,
		`<div hidden>a<p>kept`,
	} {
		assert.Contains(t, htmltext.Parse(source).Text, "kept", source)
	}
}

func TestPermalinks(t *testing.T) {
	for _, link := range []string{
		`<a class="headerlink" href="#c" title="Permanent link">&para;</a>`,
		`<a class="headerlink" href="#c">&#xf0c1;</a>`,
		`<a href="#c" class="hash-link" aria-label="Direct link">&#8203;</a>`,
		`<a hidden class="anchor" aria-hidden="true" href="#c">#</a>`,
		`<span><a class="mark" href="page.html#c">#</a></span>`,
		`<a href="#c">🔗</a>`,
		`<a class="anchor" href="#c"><svg><title>Link</title></svg></a>`,
		`<a class="header-link" href="#c"><span class="sr-only">Permalink</span></a>`,
	} {
		reads(t, map[string]string{"<h2>Using C#" + link + "</h2>": "## Using C#", "<h2>" + link + "Using C#</h2>": "## Using C#"})
	}
	reads(t, map[string]string{
		`<dt>open()<a class="headerlink" href="#open">¶</a></dt>`:  "open()",
		`<h2><a class="header-anchor" href="#a">Install</a></h2>`:  "## Install",
		`<h2><a href="#signs">#</a></h2>`:                          "## #",
		`<h2>Fees, <a href="#5">§ 5</a></h2><p><a href=#5>§</a> 5`: "## Fees, § 5\n\n§ 5",
	})
}

func TestHighlightedCode(t *testing.T) {
	pages := testkit.Files(t, filepath.Join("testdata", "code"))
	require.Len(t, pages, 10)
	for name, source := range pages {
		text := strings.ReplaceAll(htmltext.Parse(source).Text, "\n \n", "\n\n") // highlight.js pads an empty line
		assert.Equal(t, "```\nif ready:\n    start(3)\n\n42\n```\n", text, name)
	}
	for _, source := range []string{
		`<pre><span class="token-line">a<br></span><span class="token-line"><br></span><span class="token-line">  2<br></span></pre>`,
		`<pre><div class="token-line">a<br></div><div class="token-line"><br></div><div class="token-line">  2<br></div></pre>`,
		`<pre><span class="line">a</span><span class="line"></span><span class="line">  2</span></pre>`,
		"<pre><div>a</div>\n<div></div>\n<div>  2</div></pre>",
		`<pre><div><div class="gutter"><div class="ln" aria-hidden="true">1</div></div><div>a</div></div>` +
			"<div><div class=gutter>2</div><div>\n</div></div><div><div class=gutter>3</div><div>  2</div></div></pre>",
		"<pre class=line-numbers><code>a\n\n  2<span class=line-numbers-rows><span></span></span></code></pre>",
		"<pre><code><table class=rouge-table><tr><td class=\"rouge-gutter gl\"><pre class=lineno>1\n2\n3\n</pre></td><td><pre>a\n\n  2\n</pre></td></tr></table></code></pre>",
		"<table>\n <tr>\n <td class=blob-num></td>\n <td class=blob-code>a</td>\n </tr><tr><td class=blob-num></td><td>\n</td></tr><tr><td class=blob-num></td><td>  2</td></tr></table>",
		"<pre>a\n\n  2</pre><div class=line-numbers-wrapper><span class=line-number>1</span><br></div>",
	} {
		reads(t, map[string]string{source: "```\na\n\n  2\n```"})
	}
	reads(t, map[string]string{
		`<pre>at main.go:<span class="line">12</span> <span class="ln">ln</span></pre>`: "```\nat main.go:12 ln\n```",
		`<table><tr><td><pre>1</pre><td><pre>one</pre></table>`:                         "| 1 | one |\n| --- | --- |",
		`<table><tr><td class=gutter></td><td>Dear reader</td></table>`:                 "| | Dear reader |\n| --- | --- |",
	})
}

func TestFormulas(t *testing.T) {
	pages := testkit.Files(t, filepath.Join("testdata", "math"))
	reads(t, map[string]string{
		pages["katex.html"]:                "Use 1/2 cups.",
		pages["mathjax-chtml.html"]:        "Use 1/2 cups.",
		pages["mathjax-svg.html"]:          "Use 1/2 cups.",
		pages["katex-without-mathml.html"]: "Use [formula] cups.",

		`<math><mn>2</mn><mfrac><mn>1</mn><mn>2</mn></mfrac></math>, 3<math><mfrac><mn>1</mn><mn>4</mn></mfrac></math>`:            "2 1/2, 3 1/4",
		`<math><mfrac><mrow><mi>a</mi><mo>+</mo><msqrt><mi>b</mi></msqrt></mrow><mrow><mn>2</mn><mi>c</mi></mrow></mfrac></math>`:  "(a+√b)/(2c)",
		`<math><msubsup><mi>x</mi><mi>i</mi><mn>2</mn></msubsup><mi>y</mi><mo>=</mo><mroot><mn>8</mn><mn>3</mn></mroot></math>`:    "x_i^2 y=8^(1/3)",
		`<math><mfenced><mfrac linethickness="0"><mi>n</mi><mi>k</mi></mfrac></mfenced></math>`:                                    "(n; k)",
		`<math><mtable><mtr><mtd>1</mtd><mtd>2</mtd></mtr><mtr><mtd>3</mtd><mtd>4</mtd></mtr></mtable></math>`:                     "1 2; 3 4",
		`<m:math><m:msup><m:mn>10</m:mn><m:mn>3</m:mn></m:msup></m:math>`:                                                          "10^3",
		`<span><span style="display: none;"><math><mi>x</mi></math></span><img aria-hidden="true" alt="{\displaystyle x}"></span>`: "x",
		`a <script type="math/tex">x^2</script> b`:                                                                                 `a \(x^2\) b`,
		`<span class="MathJax_Preview">x^2</span><script type="math/tex">x^2</script>`:                                             "x^2",
		`<span class="math">\(x^2\)</span>`: `\(x^2\)`,
	})
}

func TestRaisedAndLoweredText(t *testing.T) {
	reads(t, map[string]string{
		`10<sup>3</sup>, 10<sup>&minus;3</sup>, 2<sup>n</sup>, 2<sup>n+1</sup>`:                                       "10^3, 10^−3, 2^n, 2^(n+1)",
		`(a+b)<sup>2</sup> s<sup>-1</sup> 101<sub>2</sub> 10<sup>3</sup>4`:                                            "(a+b)^2 s^-1 101_2 10^3 4",
		`$45.<sup>1</sup> $45.<sup><a href="#n">12</a></sup> $19.<sup>99</sup>`:                                       "$45.^1 $45.^12 $19.99",
		`Paris<sup>1</sup> US<a href="#n"><sup>2</sup></a>`:                                                           "Paris^1 US^2",
		`1<sup>1</sup>/<sub>2</sub> 10<span style="vertical-align:super">3</span>`:                                    "1 1/2 10^3",
		`<pre>2<sup>31</sup></pre>`:                                                                                   "```\n2^31\n```",
		`2<sup>nd</sup> 1<sup>er</sup> m<sup>2</sup> H<sub>2</sub>O Na<sup>+</sup> $5<sup>[1]</sup> end.<sup>1</sup>`: "2nd 1er m2 H2O Na+ $5[1] end.1",
	})
}

func TestOtherFusedOrRenumberedText(t *testing.T) {
	reads(t, map[string]string{
		`<ol reversed><li>a<li>b</ol><ol><li value=7>c<li>d</ol>`:                 "2. a\n1. b\n\n7. c\n8. d",
		`<span style="display:block">12</span><span>50</span>`:                    "12 50",
		`<ruby>漢<rt>kan</rt></ruby><ruby>字<rp>(</rp><rt>ji</rt><rp>)</rp></ruby>`: "漢(kan)字(ji)",
	})
}

func TestValuesStayUnderTheirHeaders(t *testing.T) {
	const header = "<table><tr><th>A<th>B<th>C"
	for rows, want := range map[string]string{
		`<tr><td rowspan=2 colspan=2>x<td>1<tr><td>2<tr><td>3<td>4<td>5`:         "| x | x | 1 |\n| x | x | 2 |\n| 3 | 4 | 5 |",
		`<tr><td>1<td rowspan=3>x<td rowspan=2>y<tr><td>2<tr><td>3<td>4`:         "| 1 | x | y |\n| 2 | x | y |\n| 3 | x | 4 |",
		`<tr><td>1<td>2<td rowspan=2>x<tr><td>3`:                                 "| 1 | 2 | x |\n| 3 | | x |",
		`<tbody><tr><td rowspan=0>x<td>1<tr><td>2<tr><td>3<tbody><tr><td>4<td>5`: "| x | 1 |\n| x | 2 |\n| x | 3 |\n| 4 | 5 |",
		`<tr><td rowspan=2>x<td>1<tr></tr><tr><td>2<td>3`:                        "| x | 1 |\n| 2 | 3 |",
		`<tr><td rowspan=" 2px"><td colspan=0>1<tr><td rowspan=-1>2`:             "| | 1 |\n| | 2 |",
		`<tr><td>1<td colspan=99999999999>x`:                                     "| 1 | x | x |",
		`<tr><td colspan=3>A note`:                                               "| A note |",
		`<tr><td>a|b<td><code>x || y</code><td>1`:                                `| a\|b | x \|\| y | 1 |`,
		`<tr><td><h3>Pro</h3><td><table><tr><td>1<td>2</table><td>3`:             "| Pro | 1 2 | 3 |",
	} {
		reads(t, map[string]string{header + rows + "</table>": "| A | B | C |\n| --- | --- | --- |\n" + want})
	}
	long := strings.Repeat("x", 501)
	reads(t, map[string]string{
		`<table><tr><th rowspan=2>A<th colspan=2>B<tr><th>b<th>c</table>`:     "| A | B | B |\n| --- | --- | --- |\n| A | b | c |",
		`<table><tr><td rowspan=2>` + long + `<td>1<tr><td>2</table>`:         "| " + long + " | 1 |\n| --- | --- |\n| | 2 |",
		`<table><tr><td rowspan=9>a</table><table><tr><td>b<tr><td>c</table>`: "| a |\n| --- |\n\n| b |\n| --- |\n| c |",
		`<table><tr><td rowspan=2>menu<td><h1>Title</h1><tr><td>text</table>`: "| menu | |\n| --- | --- |\n\n# Title\n\n| text |",
	})
}

// costlyPages are n repeats of what could take more than linear time or space.
func costlyPages(n int) map[string]string {
	return map[string]string{
		"prose":    strings.Repeat(`<p class="a">Some <b>words</b> of <a href="#x">text</a>, and some more of them.</p>`, n),
		"spans":    "<table><tr>" + strings.Repeat("<td rowspan=0 colspan=1000>"+strings.Repeat("x", 400), 9) + strings.Repeat("<tr><td>1", n),
		"tables":   strings.Repeat("<table><tr><td colspan=255>x<td>y", n),
		"gutters":  "<pre>" + strings.Repeat("<span class=ln><sup>1", n) + "x" + strings.Repeat("</sup></span>", n),
		"formulas": "<math>" + strings.Repeat("<msqrt><mi>x</mi>", n) + "</math>",
		"strays":   strings.Repeat("<b>", n) + strings.Repeat("</i><li><p>x", n),
	}
}

func TestTextStaysLinearInTheSource(t *testing.T) {
	for name, source := range costlyPages(3000) {
		assert.Less(t, len(htmltext.Parse(source).Text), 12*len(source), name)
	}
}

// BenchmarkParse shows linear time as the same MB/s at both sizes.
func BenchmarkParse(b *testing.B) {
	for _, n := range []int{10_000, 100_000} {
		for name, source := range costlyPages(n) {
			b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) {
				b.SetBytes(int64(len(source)))
				for b.Loop() {
					htmltext.Parse(source)
				}
			})
		}
	}
}
