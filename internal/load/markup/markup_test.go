package markup_test

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"

	"github.com/ragtest/ragtest/internal/load/markup"
)

// ticks lets a raw string hold backticks, written as ´.
func ticks(s string) string { return strings.ReplaceAll(s, "´", "`") }

type conversion struct{ source, want, unexpanded string }

func (c conversion) check(t *testing.T, name string, page markup.Page) {
	t.Helper()
	assert.Equal(t, ticks(c.want)+"\n", page.Text, name)
	assert.Equal(t, c.unexpanded, strings.Join(page.Unexpanded, ", "), name)
}

var markdownCases = map[string]conversion{
	"imports and exports": {source: "import A from './a';\nimport {\n  B,\n} from \"b\"\n\nexport const x = {\n  a: 1,\n\n  b: 2,\n};\n\nText.", want: "Text."},
	"JSX tabs": {
		source: "<Tabs\n  values={[{a: 1 > 0}]}>\n<TabItem value=\"mac\" label=\"macOS\">\n\nUse brew.\n\n</TabItem>\n<TabItem value='Linux'>Use apt.</TabItem>\n</Tabs>",
		want:   "macOS\n\nUse brew.\n\nLinux Use apt.",
	},
	"a component":        {source: "Costs <Price id={1} />.\n\n<DocCardList />", want: "Costs .", unexpanded: "<Price>"},
	"a component's box":  {source: "<Admonition type=\"danger\" title=\"Hot\">\nKeep off.\n</Admonition>", want: "Danger: Hot\nKeep off."},
	"a component's code": {source: "<CodeBlock language=\"jsx\">\n{´<b>\n\n</b>´}\n</CodeBlock>", want: "´´´jsx\n<b>\n\n</b>\n´´´"},
	"comments":           {source: "A{/* x */} b<!-- y -->.\n\n<!--\n\n´´´\nold\n´´´\n-->\n\n{/*\n\nold\n*/}\nC.", want: "A b.\n\nC."},
	"mdx-code-block":     {source: "´´´mdx-code-block\nimport A from './a';\n\n<A>\n´´´\nText.\n\n</A>", want: "Text."},
	"colon boxes":        {source: ":::tip[Be quick]\nRun.\n:::\n\n:::warning Hot\nKeep off.\n:::", want: "Tip: Be quick\n\nRun.\n\nWarning: Hot\n\nKeep off."},
	"MkDocs boxes": {
		source: "!!! note \"Fees\"\n    Pay <b>now</b>.\n\n    === \"Go\"\n\n        ´´´go\n        if a {\n            <b>\n        }\n        ´´´\n\n??? tip\n    Fold.\nEnd.",
		want:   "Note: Fees\n\nPay now.\n\nGo\n\n´´´go\nif a {\n    <b>\n}\n´´´\n\nTip:\n\nFold.\n\nEnd.",
	},
	"a box in a list":  {source: "1. Go.\n\n    !!! warning\n        Slowly.\n\n2. Stop.", want: "1. Go.\n\n    Warning:\n\n    Slowly.\n\n2. Stop."},
	"attribute lists":  {source: "# Fees {#fees} \n[Buy](a.md){ .button target=_blank }\n{: .lead }\n\n[TOC]", want: "# Fees\n[Buy](a.md)"},
	"snippets":         {source: "A.\n\n--8<-- \"b.md\"\n\n::: pkg.mod\n    options:\n      x: 1", want: "A.", unexpanded: "include, ::: pkg"},
	"shortcodes":       {source: "{{% alert title=\"Mind\" color=\"warning\" %}}\nSee [fees]({{< ref \"fees.md\" >}}) in {{< param city >}}.\n{{% /alert %}}", want: "Warning: Mind\nSee [fees](fees.md) in Oban."},
	"a figure":         {source: "{{< figure src=\"a.png\" caption=\"The pier\" >}}\n\n{{< youtube x1 >}}", want: "The pier", unexpanded: "{{< youtube >}}"},
	"an escaped one":   {source: "Write {{</* toc */>}}.", want: "Write {{< toc >}}."},
	"highlight":        {source: "{{< highlight html \"linenos=1\" >}}\n<a href=\"/highlight\">\n\n\n</a>\n{{< /highlight >}}", want: "´´´html\n<a href=\"/highlight\">\n\n\n</a>\n´´´"},
	"Docsy's code tab": {source: "{{< tab header=\"Page\" lang=\"html\" >}}\n<b>x</b>\n{{< /tab >}}", want: "Page\n\n´´´html\n<b>x</b>\n´´´"},
	"HTML":             {source: "<h2>Fees</h2>\n<del>$60</del> $45 a m<sup>2</sup><br>net\n\n<style>\na {}\n\n</style>", want: "## Fees\n~~$60~~ $45 a m^2 net"},
	"an HTML table":    {source: "<table>\n<tr><th>A</th><th>B</th></tr>\n<tr><td>1</td><td>2</td></tr>\n</table>", want: "| A | B |\n| --- | --- |\n| 1 | 2 |"},
	"a table with an empty line": {
		source: "<table>\n<tr><th>A</th><th>B</th></tr>\n\n<tr><td rowspan=\"2\">Pro</td><td>1</td></tr>\n<tr><td>2</td></tr>\n</table>",
		want:   "| A | B |\n| --- | --- |\n| Pro | 1 |\n| Pro | 2 |",
	},
	"markup in a table": {
		source: "<table>\n  <tr>\n    <td>/users/{id}</td>\n    <td>`<b>` <your-key> {{< param city >}}</td>\n  </tr>\n</table>",
		want:   "| /users/{id} | `<b>` <your-key> Oban |\n| --- | --- |",
	},
	"code in a table": {source: "<table>\n  <tr>\n    <td>Run</td>\n    <td>\n\n```\na\n  b\n```\n\n</td></tr></table>", want: "Run |\n\n```\na\n  b\n```\n\n |"},
	"blocks in a row": {
		source: "a | b\n--|--\n<ul><li>SSO</li><li>Audit</li></ul> | <p>1</p>\n<details><summary>x</summary>y</details> | 2",
		want:   "a | b\n--|--\n- SSO - Audit | 1\nx y | 2",
	},
	"indices":  {source: "101<sub>2</sub>, H<sub>2</sub>O, 2<sup>n+1</sup>, 10<sup>3</sup>5", want: "101_2, H2O, 2^(n+1), 10^3 5"},
	"numbers":  {source: "<ol start=\"3\"><li>A<ul><li>B</li></ul></li><li>C</li><li value=\"9\">D</li></ol>", want: "3. A\n- B\n4. C\n9. D"},
	"hidden":   {source: "A<span style=\"display:none\">x<span>y</span>z</span>.\n\n<div hidden>\n\nold\n\n</div>\n\n<div class=\"tab\" hidden>B.</div>", want: "A.\n\nB."},
	"revealed": {source: "<button>Show</button>\n<p hidden>A.</p>", want: "Show\nA."},
	"tabs on a line": {
		source: "{{< tab \"Linux\" >}}10{{< /tab >}}{{< tab \"Mac\" >}}20{{< /tab >}}\n\n<Tab title=\"A\">1</Tab><Tab title=\"B\">2</Tab>",
		want:   "Linux 10 Mac 20\n\nA 1 B 2",
	},
	"a parameter":         {source: "<ParamField path=\"limit\" type=\"integer\" default={20} required>Max rows.</ParamField>", want: "limit (integer, required, default: 20) Max rows."},
	"a later import":      {source: "# A\n\nimport B from './b';\n\n<B>Text.</B>", want: "# A\n\nText."},
	"a comparison":        {source: "If a<b and c>d, <b>stop</b>.", want: "If a<b and c>d, stop."},
	"comments that go on": {source: "A<!-- x\n\ny -->.\n\n<!-- a --> <!-- b\n\nc -->\n\n<!-- d\n--> <!-- e\n\nf -->\nB.", want: "A.\n\nB."},
	"MyST": {
		source: "(fees)=\n# Fees\n% hidden\n\n´´´{note}\n:class: x\nSee {ref}´the list <list>´ and {py:func}´~a.pay´.\n´´´\n\n:::{toctree}\na\n:::\n\n´´´{code-block} go\n---\nlinenos: true\n---\n<b></b>\n´´´\n\n´´´{eval-rst}\n.. automodule:: a\n´´´",
		want:   "# Fees\n\nNote:\nSee the list and ´pay´.\n\n´´´go\n<b></b>\n´´´", unexpanded: "automodule",
	},
}

func TestMarkdownKeepsWhatReadersSee(t *testing.T) {
	for name, c := range markdownCases {
		c.check(t, name, markup.Markdown(ticks(c.source), map[string]string{"city": "Oban"}, false))
	}
}

func TestMarkdownLeavesProseAndCodeAlone(t *testing.T) {
	const markupAsCode = "import A from './a';\n\n\n<A b={1}>{/* c */}</A> <!-- d -->  \n!!! note\n:::tip\n{{< x >}}\n# H {#h}"
	indented := func(by string) string {
		return strings.ReplaceAll(by+strings.ReplaceAll(markupAsCode, "\n", "\n"+by), by+"\n", "\n")
	}
	for _, text := range []string{
		"´´´jsx\n" + markupAsCode + "\n´´´",
		"~~~\n´´´\n" + markupAsCode + "\n~~~",
		"´´´´md\n´´´{note}\n´´´\n" + markupAsCode + "\n´´´´",
		"Code:\n\n" + indented("    "),
		"- ´´´\n" + indented("  ") + "\n  ´´´",
		"> ´´´\n> <b>x</b>\n> ´´´",
		"Write ´<b>x</b>´, ´´{{< a >}} ´ <!-- b -->´´ or \\<b>.",
		"A List<String>, <your-key>, <input>, <https://example.com>, and 1 < 2 > 0.",
		"Use {name}, {{ var }}, x_{i=1} or { a=b }. Twice  \nover.",
		"Set <name>, then ssh <user>@<host>. A List<String>, or `</String>`.\n\n```xml\n<user><name></name></user>\n```\n\n    </host>",
		"Add:\n\nimport React from \"react\";\n\nThen:\n\n    <div>code</div>",
		"$f(x){a=1}$, $\\sqrt[3]{x=8}$ and a colour (ours){#ff0000}.\n\n# Use {retries=3}",
		"Open with <!--.\n\n# Closing\n\nUse -->.",
		"import duty is 5%, and\nexport PATH=/bin",
		"Title\n=====\n\n| a | b |\n|:--|--:|\n\n---\n\n!important",
	} {
		assert.Equal(t, ticks(text)+"\n", markup.Markdown(ticks(text), nil, false).Text)
	}
}

var rstCases = map[string]conversion{
	"headings":      {source: "====\nFees\n====\n\nAdults\n------\nPay.\n\nDogs\n~~~~\n\nChildren\n--------", want: "# Fees\n\n## Adults\n\nPay.\n\n### Dogs\n\n## Children"},
	"unseen":        {source: ".. _fees:\n\n.. a comment\n   goes on\n\n.. toctree::\n   :glob:\n\n   a\n\n.. py:currentmodule:: a\n\nText.", want: "Text."},
	"inline":        {source: "´´a_ :b:´´, :ref:´the list <list>´, :class:´~a.B´, ´Oban <https://o.example>´_, Skye_, ´x´ or ´__y´ [1]_.\n\n.. [1] A note.", want: "´a_ :b:´, the list, ´B´, Oban, Skye, ´x´ or ´__y´ [1].\n\n[1] A note."},
	"a replacement": {source: "Ask |co|.\n\n.. |co| replace:: Acme\n   Ltd", want: "Ask Acme Ltd."},
	"literal block": {source: "Run::\n\n    .. note:: :ref:´a´\n\n\n      b_\n\nDone. ::\n\n  x", want: "Run:\n\n´´´\n.. note:: :ref:´a´\n\n\n  b_\n´´´\n\nDone.\n\n´´´\nx\n´´´"},
	"in a list":     {source: "- Run::\n\n    x_\n\n  Then Skye_.", want: "- Run:\n\n  ´´´\n  x_\n  ´´´\n\n  Then Skye."},
	"code-block":    {source: ".. code-block:: md\n   :caption: a.md\n\n   ´´´\n   Fees\n   ====", want: "a.md\n\n´´´´md\n´´´\nFees\n====\n´´´´"},
	"doctest":       {source: ">>> a_ = 1\n>>> a_", want: "´´´pycon\n>>> a_ = 1\n>>> a_\n´´´"},
	"boxes":         {source: ".. warning:: Hot\n   water.\n\n   .. versionadded:: 2.0 Taps.", want: "Warning: Hot\nwater.\n\nAdded in version 2.0: Taps."},
	"an object":     {source: ".. confval:: fee\n   :default: ´´4´´\n\n   In pounds.", want: "fee\n\nIn pounds.\n\nDefault: ´4´"},
	"a figure":      {source: ".. figure:: a.png\n   :width: 9\n\n   The pier.", want: "The pier."},
	"a list table":  {source: ".. list-table:: Fares\n   :header-rows: 1\n\n   * - To\n     - Fare\n   * - Skye\n     - 4\n       pounds", want: "Fares\n\n| To | Fare |\n| --- | --- |\n| Skye | 4 pounds |"},
	"a drawn table": {source: "==== ====\nTo   Fare\n==== ====\nSkye 4\n==== ====", want: "==== ====\nTo   Fare\n==== ====\nSkye 4\n==== ===="},
	"a box's field": {source: ".. warning::\n   :class: big\n   :Important: never reboot.", want: "Warning:\n:Important: never reboot."},
	"a request":     {source: ".. http:get:: /users\n\n.. http:delete:: /users", want: "GET /users\n\nDELETE /users"},
	"escaped space": {source: "H\\ :sub:`2`\\ O, 101\\ :sub:`2`, ``a\\ b`` and C:\\ too", want: "H2O, 101_2, `a\\ b` and C:\\ too"},
	"includes":      {source: ".. literalinclude:: a.py\n\n.. autoclass:: A\n   :members:\n\n   Own words.", want: "Own words.", unexpanded: "literalinclude, autoclass"},
}

func TestRSTKeepsWhatReadersSee(t *testing.T) {
	for name, c := range rstCases {
		c.check(t, name, markup.RST(ticks(c.source)))
	}
	page := markup.RST(":orphan:\n:author: Ann\n\nText.")
	assert.Equal(t, markup.Page{Text: "Text.\n", Fields: map[string]string{"orphan": "", "author": "Ann"}}, page)
}

func FuzzTextStaysText(f *testing.F) {
	for _, cases := range []map[string]conversion{markdownCases, rstCases} {
		for _, c := range cases {
			f.Add(ticks(c.source))
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, page := range []markup.Page{markup.Markdown(text, nil, false), markup.Markdown(text, nil, true), markup.RST(text)} {
			assert.True(t, utf8.ValidString(page.Text) || !utf8.ValidString(text))
		}
	})
}

// The bytes a second should not fall with the size.
func BenchmarkConvert(b *testing.B) {
	for name, unit := range map[string]string{
		"page":     ticks(markdownCases["MkDocs boxes"].source + "\n\n" + markdownCases["JSX tabs"].source + "\n\n" + rstCases["inline"].source + "\n\n"),
		"unclosed": ticks("<table>\n<pre>\n{{< code >}}\n\n    ´´´a\n\nexport const a = {\n\n"),
		"comments": "a --> <!-- b\n",
		"nested":   "!!! note\n  .. note::\n",
	} {
		for _, size := range []int{100_000, 1_000_000} {
			text := "</pre></table>{{< /code >}}\n" + strings.Repeat(unit, size/len(unit))
			b.Run(fmt.Sprint(name, "/", size), func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					markup.Markdown(text, nil, false)
					markup.RST(text)
				}
			})
		}
	}
}
