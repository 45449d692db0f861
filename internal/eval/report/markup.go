package report

import (
	"html"
	"net/url"
	"strings"
	"unicode"
)

// markup is HTML that is safe to write. Constants convert to it by themselves;
// any other string must go through [text].
type markup string

// text escapes s. A control character, which a terminal showing the file might
// obey, or a byte that is not UTF-8 shows as U+FFFD.
func text(s string) markup {
	return markup(html.EscapeString(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\t' && r != '\n' && r != '\r' {
			return unicode.ReplacementChar
		}
		return r
	}, s)))
}

// el returns an element. The opening tag's content is a name and any attributes.
func el(open markup, children ...markup) markup {
	name, _, _ := strings.Cut(string(open), " ")
	return "<" + open + ">" + join(children...) + "</" + markup(name) + ">"
}

// attr returns an attribute, with the space before it.
func attr(name markup, value string) markup { return " " + name + `="` + text(value) + `"` }

func join(parts ...markup) markup {
	var b strings.Builder
	for _, part := range parts {
		b.WriteString(string(part))
	}
	return markup(b.String())
}

// foreign isolates text that we did not write, so that its direction marks
// cannot reorder ours.
func foreign(s string) markup { return el("bdi", text(s)) }

// answerAddress is the link to an answer, as assets/links.js reads it. Like the
// page's data, it has U+FFFD for each byte that is not UTF-8.
func answerAddress(question, system string) string {
	escape := func(s string) string { return url.QueryEscape(string([]rune(s))) }
	return "#question=" + escape(question) + "&system=" + escape(system)
}

// commandLine shows text that is meant to be copied. The script gives it a button.
func commandLine(label, command string) markup {
	return el(`p class="rerun"`, el("span", foreign(label)), el(`code tabindex="0"`, text(command)))
}

// table scrolls sideways by itself on a narrow screen, by keyboard too.
func table(label string, head []markup, rows []markup) markup {
	var cells []markup
	for _, h := range head {
		cells = append(cells, el(`th scope="col"`, h))
	}
	return el(`div class="scroll" tabindex="0" role="group"`+attr("aria-label", label),
		el("table", el("thead", el("tr", cells...)), el("tbody", rows...)))
}

func row(header markup, cells ...markup) markup {
	all := []markup{el(`th scope="row"`, header)}
	for _, c := range cells {
		all = append(all, el("td", c))
	}
	return el("tr", all...)
}
