package golden_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/strategies"
)

const png = "\x89PNG\r\n\x1a\n\x00"

func docIDs(docs []strategies.Document) (ids []string) {
	for _, doc := range docs {
		ids = append(ids, doc.ID)
	}
	return ids
}

// filesNamed gives each file a text of its own.
func filesNamed(names string) map[string]string {
	files := map[string]string{}
	for name := range strings.FieldsSeq(names) {
		files[name] = "This is " + name
	}
	return files
}

func TestSiteReadsEachPageOnce(t *testing.T) {
	for name, c := range map[string]struct {
		pages, others string
		settings      map[string]string
		include       []string
	}{
		"Hugo": {
			pages:  "content/_index.md content/themes/dark.md content/errors/404.md static/terms.txt",
			others: "hugo.toml README.md archetypes/default.md layouts/a.html themes/t/content/a.md data/a.yaml static/robots.txt public/index.html",
		},
		"Docusaurus": {
			pages:  "web/blog/a.md web/docs/_partial.mdx web/docs/build/a.md web/src/pages/about.md notes.md",
			others: "web/docusaurus.config.ts web/README.md web/src/theme/a.md web/node_modules/a/README.md web/build/docs/a.html web/package.json",
		},
		"MkDocs": {
			pages: "manual/index.md manual/site/a.md manual/requirements-for-visas.txt", others: "README.md overrides/main.html out/index.html manual/requirements.txt",
			settings: map[string]string{"mkdocs.yml": "docs_dir: 'manual/' # here\nsite_dir: out\nx: !!python/name:a.b\n"},
		},
		"MkDocs with no source": {pages: "site/index.html", others: "mkdocs.yml site/404.html site/search/search_index.json"},
		"Sphinx":                {pages: "index.rst search.rst", others: "conf.py Makefile _templates/a.html _build/html/index.html _build/text/index.txt"},
		"Sphinx, apart":         {pages: "source/index.rst", others: "source/conf.py build/html/index.html"},
		"Sphinx, built":         {pages: "index.html errors/404.html", others: "genindex.html py-modindex.html _sources/index.rst.txt _modules/a.html searchindex.js"},
		"no settings":           {pages: "docs/a.md docs/b/index.md layouts/grid.md", others: "docs/a.html public/index.html public/a/index.html public/b/index.html"},
		"an unrelated build":    {pages: "a.md index.md public/index.html public/b.html", others: "public/page/2/index.html public/de/404.html public/de/sitemap.xml"},
		"an ordinary public":    {pages: "internal/leave.md public/leave.html public/press.md", others: "a.css"},
		"pages beside copies":   {pages: "a.md b.md public/c.html public/d.md", others: "public/a.html public/b.html"},
		"an ordinary content":   {pages: "handbook.md content/a.md data/b.md layouts/c.md public/d.md", others: "config.json"},
		"Hugo's old settings":   {pages: "content/a.md", others: "README.md public/a.html", settings: map[string]string{"config.toml": "baseURL = '/'"}},
		"articles on 404":       {pages: "kb/404.md docs/403.md docs/404.md", others: "404.html"},
		"a plugin's folder":     {pages: "docs/a.md", others: "other/b.md", settings: map[string]string{"mkdocs.yml": "plugins:\n  - a:\n      docs_dir: other\n"}},
		"the build by choice":   {pages: "site/index.html", others: "mkdocs.yml site/404.html", include: []string{"site"}, settings: filesNamed("docs/index.md")},
		"files by choice":       {pages: "README.md docs/a.md docs/b.csv notes/c.md", others: "mkdocs.yml docs/a.css", include: []string{"README.md", "docs", "*.csv", "notes/*.md"}},
	} {
		files := filesNamed(c.pages + " " + c.others)
		maps.Copy(files, c.settings)
		r := &recorder{TB: t}
		docs := golden.Corpus{Site: true, Include: c.include}.Docs(r, folder(t, files))
		assert.Equal(t, slices.Sorted(strings.FieldsSeq(c.pages)), docIDs(docs), name)
		assert.Contains(t, r.logs, "Site left out", name)
	}
}

func TestSiteMovesFrontMatterToMeta(t *testing.T) {
	meta := map[string]string{"title": "Fees", "tags": `["a&b","c"]`, "weight": "2", "date": "2024-05-02"}
	for name, front := range map[string]string{
		"YAML":  "---\ntitle: Fees\ntags: [a&b, c]\nweight: 2\ndate: 2024-05-02\nempty:\n---\n",
		"loose": "\ufeff\r\n--- \r\n\r\n# note\r\ntitle: >\r\n  Fees\r\ntags:\r\n- a&b\r\n- c\r\n\r\nweight: 2\r\ndate: 2024-05-02\r\n---\r\n",
		"TOML":  "+++\nTitle = 'Fees'\ntags = [\n'a&b', 'c']\nweight = 2\ndate = 2024-05-02\n+++\n",
		"JSON":  "{\n\"title\": \"Fees\", \"tags\": [\"a&b\", \"c\"], \"weight\": 2, \"date\": \"2024-05-02\"\n}\n",
	} {
		dir := folder(t, map[string]string{"a.md": front + "\nPay £4.\n", "b.md": front + "# Prices\n", "c.md": front})
		docs := golden.Corpus{Site: true}.Docs(t, dir)
		assert.Equal(t, strategies.Document{ID: "a.md", Text: "# Fees\n\nPay £4.\n", Meta: meta}, docs[0], name)
		assert.Equal(t, "# Prices\n", docs[1].Text, name)

		unchanged := strings.ReplaceAll(strings.TrimPrefix(front, "\ufeff"), "\r", "") + "\nPay £4.\n"
		assert.Equal(t, strategies.Document{ID: "a.md", Text: unchanged, Meta: meta}, golden.Docs(t, dir)[0], name)
	}
}

func TestSiteKeepsWhatOnlyLooksLikeFrontMatter(t *testing.T) {
	for _, text := range []string{
		"---\n\n# Fees\n\n---\nPay.\n", "---\nPay at the pier.\n---\n", "---\nNote: pay.\n\nThen board.\n\n---\n", "---\ntitle: never closed\n",
		"{\n\"a\": 1\n}\n", "---\ntitle: Fees: all\n---\nPay.\n",
	} {
		assert.Equal(t, []strategies.Document{{ID: "a.md", Text: text}}, golden.Corpus{Site: true}.Docs(t, folder(t, map[string]string{"a.md": text})))
	}
}

func TestSiteLogsWhatItLeftOutInAFewLines(t *testing.T) {
	files := map[string]string{
		"hugo.toml": "", "content/a.md": "A {{< price >}}.", "content/b.md": "+++\ndraft = true\n+++\nSoon.", "content/c.md": "---\ntitle: a: b\n---\n",
		"content/d.md": "<!-- to do -->", "content/plan.odt": "\x00", "content/app.html": "<script>go()</script>",
	}
	for i := range 500 {
		files[fmt.Sprintf("static/%d.png", i)] = png
	}
	dir, r := folder(t, files), &recorder{TB: t}
	assert.Equal(t, []string{"content/a.md", "content/c.md"}, docIDs(golden.Corpus{Site: true}.Docs(r, dir)))
	for _, want := range []string{
		"assets: 500 .png", "drafts: content/b.md", "no page: hugo.toml", "Corpus.Readers: content/plan.odt", "scripts: content/d.md, content/app.html",
		"{{< price >}} in content/a.md", "content/c.md (line 2: invalid YAML",
	} {
		assert.Contains(t, r.logs, want)
	}
	assert.Equal(t, 7, strings.Count(r.logs, dir))

	_, err := golden.LoadDocs(dir)
	for _, want := range []string{"plan.odt: is not text", "0.png: is not text", "and 495 more: 495 .png", "golden.Corpus{Site: true}"} {
		assert.ErrorContains(t, err, want)
	}
	assert.Less(t, strings.Count(err.Error(), "\n"), 12)

	_, err = golden.Corpus{Site: true}.LoadDocs(folder(t, map[string]string{"a.png": png}))
	assert.ErrorContains(t, err, "holds no documents")
	assert.ErrorContains(t, err, "assets: a.png")
}

func TestAssetsAmongDocumentsAreKeptWithAWarning(t *testing.T) {
	dir := folder(t, map[string]string{"a.md": "1", "a.css": "2", "a.js": "3", "search/search_index.json": "4"})
	r := &recorder{TB: t}
	assert.Len(t, golden.Docs(r, dir), 4)
	assert.Contains(t, r.logs, "75% of the text is assets")
	assert.Contains(t, r.logs, "golden.Corpus{Site: true}")

	r = &recorder{TB: t}
	assert.Len(t, golden.Corpus{Include: []string{"*.md", "*.js"}}.Docs(r, dir), 2)
	assert.Empty(t, r.logs)
}

func TestSiteReadsTheMainContentOfABuiltPage(t *testing.T) {
	const own = `<h1>Fees</h1><p>Pay <a href="pier.html">at the pier</a>.</p>`
	const text = "# Fees\n\nPay at the pier.\n"
	const links = `<ul><li><a href="/">Home</a><li><a href="/b">Boats</a></ul>`
	for name, c := range map[string]struct{ body, want string }{
		"main":                {`<p>Cookies</p><main><nav>Up</nav><div class="breadcrumbs">` + links + `</div>` + own + `<a href="/e">Edit this page</a><footer>© Acme</footer></main>`, text},
		"a role":              {`<div class="side">` + links + `</div><div role="main">` + own + `</div>`, text},
		"no mark":             {`<header>Acme</header><div id="sidebar">` + links + `</div>` + own + `<aside>` + links + `</aside><div class="footer">© Acme</div>`, text},
		"title above":         {`<h1>Fees</h1><p>Acme</p><main><p>Pay at the pier.</p></main>`, text},
		"Docusaurus":          {`<main><article><span>Version 2</span><div class="theme-doc-markdown"><header>` + own + `</header><button aria-label="Copy code">Copy</button></div></article></main>`, text},
		"a page on menus":     {`<main>` + own + `<section id="menu"><a href="/s">Soup</a></section><div class="menu">Tea is free.</div></main>`, text + "\nSoup\n\nTea is free.\n"},
		"boxes":               {`<main>` + own + `<aside class="sidebar">Dogs go free.</aside><blockquote>Fine.<footer>Ann</footer></blockquote></main>`, text + "\nDogs go free.\n\nFine.\n\nAnn\n"},
		"a card":              {`<main>` + own + `<div><footer>$45 per month</footer></div></main>`, text + "\n$45 per month\n"},
		"a card with no main": {own + `<div><header>Pro</header><footer>$45</footer></div><footer>Acme</footer>`, text + "\nPro\n\n$45\n"},
		"dishes":              {`<main>` + own + `<ul class="menu"><li><a href="/s">Tomato soup</a> $5</ul></main>`, text + "\n- Tomato soup $5\n"},
		"next steps":          {`<main>` + own + `<div id="next-steps">Then <a href="/s">board the boat</a>.</div><aside>Or <a href="/b">take the bus</a>.</aside></main>`, text + "\nThen board the boat.\n\nOr take the bus.\n"},
		"tabs": {
			`<main><ul role="tablist"><li role="tab">Bus<li role="tab">Boat</ul><div><div role="tabpanel">£1</div><div role="tabpanel" hidden>£4</div></div></main>`,
			"Bus\n\n£1\n\nBoat\n\n£4\n",
		},
		"nested too deeply": {strings.Repeat("<div>", 2000) + own, text},
	} {
		docs := golden.Corpus{Site: true}.Docs(t, folder(t, map[string]string{"a.html": "<!doctype html><title>Fees - Acme</title>" + c.body}))
		assert.Equal(t, []strategies.Document{{ID: "a.html", Text: c.want, Meta: map[string]string{"title": "Fees - Acme"}}}, docs, name)
	}
}

func TestSiteTellsGeneratedPagesByTheirText(t *testing.T) {
	const post = "<p>The ferry to Skye now sails twice a day.</p>"
	const entry = `<h2><a href="/post/">Ferry</a></h2><p>2 May 2024, three minutes to read</p>` + post
	docs := golden.Corpus{Site: true}.Docs(t, folder(t, map[string]string{
		"post/index.html":       "<h1>Ferry</h1>" + post,
		"post2/index.html":      "<h1>Ferry</h1>" + post,
		"tags/boats/index.html": "<h1>Boats</h1>" + entry,
		"tags/index.html":       `<h1>Tags</h1><a href="boats/">Boats</a>`,
		"blog/index.html":       "<h1>Blog</h1>" + entry + entry,
		"_print/index.html":     "<h1>All</h1>" + post,
		"all.html":              "<h1>Everything</h1>" + post + post,
		"old/index.html":        `<meta http-equiv="Refresh" content="0; url=/post/">Redirecting…`,
		"search.html":           `<h1>Search</h1><p>Turn on JavaScript.</p><div id="search-results"></div>`,
		"theme/base.html":       `{% extends "a.html" %}<p>Acme</p>`,

		"index.html":            "<h1>Acme</h1><p>We have run ferries for ninety years.</p>" + entry + entry,
		"git/tags/index.html":   `<h1>Tags</h1><p>A tag gives a name to one <a href="/c">commit</a>.</p><p>Push them with the tags option.</p>`,
		"api/print.html":        "<h1>print</h1><p>Writes its arguments to the screen.</p>",
		"api/search/index.html": `<h1>Search</h1><section id="search-results"><p>Ten come at once.</p></section>`,
		"api/research.html":     `<input name="q"><p>We time each crossing.</p>`,
		"api/jinja.html":        `<p>Write <code>{% extends "a.html" %}</code>.</p>`,
	}))
	assert.Equal(t, []string{"api/jinja.html", "api/print.html", "api/research.html", "api/search/index.html", "git/tags/index.html", "index.html", "post/index.html"}, docIDs(docs))
}

func TestSiteKeepsPagesThatOnlyLookGenerated(t *testing.T) {
	const buy = `<a href="/buy">Buy</a>`
	files := map[string]string{
		"limits.html":      "<p>The maximum upload size is 10 MB for each file.</p>",
		"changes.html":     `<h2><a href="/2">v2</a></h2><p>The maximum upload size is 50 MB for each file.</p><h2><a href="/3">v3</a></h2>`,
		"plans.html":       "<article><h2>Basic</h2><p>$10</p>" + buy + "</article><article><h2>Pro</h2><p>$45</p></article>",
		"cards.html":       `<article><a href="/a"><p>$10</p></a></article><article><a href="/b"><p>$45</p></a></article>`,
		"faq.html":         "<article><h2>Can I cancel?</h2>Yes.</article><article><h2>Do you ship?</h2>No.</article>" + buy,
		"support.html":     `<h2><a href="/2">v2</a></h2><p>Until May 2026</p><h2><a href="/3">v3</a></h2><p>Until May 2027</p>`,
		"series/x100.html": "<table><tr><td>Weight<td>478 g</table>" + buy,
		"api/all.html":     "<h1>all</h1><p>Waits.</p>",
		"merge.html":       "<p>Write {{ .Name }} or {% if paid %} where the name goes.</p>",
	}
	assert.Equal(t, slices.Sorted(maps.Keys(files)), docIDs(golden.Corpus{Site: true}.Docs(t, folder(t, files))))
}

func TestARowsTextIsNotLost(t *testing.T) {
	file := write(t, "docs.jsonl", `{"id": "Node.js", "text": "A runtime."}
{"id": "app.js", "text": "go();"}
{"id": 1, "text": "", "content": "Real."}`)
	assert.Equal(t, []strategies.Document{{ID: "Node.js", Text: "A runtime.\n"}, {ID: "1", Text: "Real.\n"}}, golden.Corpus{Site: true}.Docs(t, file))
}

func TestSiteAndIncludeApplyToTheRowsOfJSONL(t *testing.T) {
	file := write(t, "docs.jsonl", `{"id": "docs/b", "title": "Boats", "lang": "en", "text": "---\nweight: 2\n---\nimport A from './a';\n\nThey sail."}
{"id": "docs/a.html", "text": "<nav>Home</nav><p>Pay.</p>"}
{"id": "docs/a.css", "text": "p {}"}
{"id": "docs/c.md", "text": "---\ndraft: true\n---\nSoon."}
{"id": "blog/a", "text": "News."}`)
	assert.Equal(t, []strategies.Document{
		{ID: "docs/b", Text: "Boats\n\nThey sail.\n", Meta: map[string]string{"title": "Boats", "lang": "en", "weight": "2"}},
		{ID: "docs/a.html", Text: "Pay.\n"},
	}, golden.Corpus{Site: true, Include: []string{"docs"}}.Docs(t, file))

	_, err := golden.Corpus{Include: []string{"*.txt"}}.LoadDocs(file)
	require.ErrorContains(t, err, `Include has "*.txt", which matches nothing`)
}

func FuzzSiteReadsAnyPage(f *testing.F) {
	f.Add("---\ntitle: a\n---\n<h1>a</h1><main><ul role=tablist><li role=tab>a</ul><p role=tabpanel>b</main>")
	f.Add("+++\na = [1]\n+++\n<frameset><nav><main><h2><a href=a>b")
	f.Fuzz(func(t *testing.T, text string) {
		docs, err := golden.Corpus{Site: true}.LoadDocs(folder(t, map[string]string{"tags/a.html": text, "b.md": text}))
		assert.Equal(t, err == nil, len(docs) > 0)
	})
}
