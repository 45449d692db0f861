package report

import (
	"crypto/sha256"
	_ "embed" // for the page's script and style
	"encoding/base64"
	"encoding/json"
	"fmt"
	"strings"
)

// The script is one module, kept in files by topic.
var (
	//go:embed assets/choice.css
	choiceStyle string
	//go:embed assets/page.css
	pageStyle string
	//go:embed assets/data.js
	dataScript string
	//go:embed assets/copy.js
	copyScript string
	//go:embed assets/answer.js
	answerScript string
	//go:embed assets/source.js
	sourceScript string
	//go:embed assets/detail.js
	detailScript string
	//go:embed assets/cells.js
	cellsScript string
	//go:embed assets/filters.js
	filtersScript string
	//go:embed assets/heatmap.js
	heatmapScript string
	//go:embed assets/links.js
	linksScript string
	//go:embed assets/explorer.js
	explorerScript string
)

// HTML returns a page that loads nothing. Only its Questions section needs
// JavaScript.
func (r *Report) HTML(src Sources) ([]byte, error) {
	// Marshal escapes "<", so nothing in the data can end its element.
	data, err := json.Marshal(r.pageData(src, sourceBudget))
	if err != nil {
		return nil, err
	}
	// Browsers hash what they parsed, which has no CR whatever the checkout did.
	style := strings.ReplaceAll(pageStyle+choiceStyle, "\r", "")
	script := strings.ReplaceAll(dataScript+copyScript+answerScript+sourceScript+detailScript+
		cellsScript+filtersScript+heatmapScript+linksScript+explorerScript, "\r", "")
	policy := fmt.Sprintf("default-src 'none'; style-src '%s'; script-src '%s'; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'",
		cspHash(style), cspHash(script))

	var links, body []markup
	for _, s := range r.sections() {
		if s.content != "" {
			links = append(links, el("a"+attr("href", "#"+s.id), text(s.title)))
			body = append(body, el("section"+attr("id", s.id), el("h2", text(s.title)), s.content), "\n")
		}
	}
	_, verdict := r.verdict()
	return []byte("<!doctype html>\n" + el(`html lang="en"`,
		el("head",
			`<meta charset="utf-8">`,
			`<meta http-equiv="Content-Security-Policy" content="`+markup(policy)+`">`,
			`<meta name="viewport" content="width=device-width, initial-scale=1">`,
			el("title", text(r.Test+": "+verdict)),
			el("style", markup(style))),
		el("body",
			el("nav", el("strong", "ragtest"), join(links...), `<button id="theme" type="button" hidden>Switch theme</button>`),
			el("main", r.header(), "\n", join(body...)),
			el(`script type="application/json" id="data"`, markup(data)), "\n",
			el(`script type="module"`, markup(script)))) + "\n"), nil
}

func cspHash(source string) string {
	sum := sha256.Sum256([]byte(source))
	return "sha256-" + base64.StdEncoding.EncodeToString(sum[:])
}

type section struct {
	id, title string
	content   markup // empty: the section is left out
}

func (r *Report) sections() []section {
	if r.Error != "" {
		return []section{{"cause", "Cause", el(`p class="cause"`, foreign(r.Error))}}
	}
	return []section{
		{"recommendation", "Recommendation", r.searchSection()},
		{"gates", "Gates", r.gatesSection()},
		{"ranking", r.rankingTitle(), r.rankingSection()},
		{"changes", "Changes against the baseline", r.changesSection()},
		{"diagnosis", "Diagnosis", r.diagnosisSection()},
		{"questions", "Questions", `<div id="explorer"><noscript>This section needs JavaScript. The result file beside this page holds the same data.</noscript></div>`},
		{"cost", "Cost", r.costSection()},
	}
}

var statusMark = map[Status]markup{Passed: "✓", Failed: "✗", undecided: "–"}

func badge(s Status) markup {
	return el(`span role="img"`+attr("class", "badge "+string(s))+attr("aria-label", string(s)), statusMark[s])
}

func (r *Report) header() markup {
	status, verdict := r.verdict()
	var facts, notices []markup
	for _, fact := range r.facts() {
		facts = append(facts, el("li", foreign(fact)))
	}
	for _, notice := range r.notices() {
		notices = append(notices, el(`p class="notice"`, foreign(clipBlock(notice, 2*textLimit))))
	}
	return el("header",
		el(`p class="test"`, el("strong", foreign(r.Test)), " ", foreign(r.Package)),
		el("h1", badge(status), text(verdict)),
		el(`ul class="facts"`, facts...),
		join(notices...))
}
