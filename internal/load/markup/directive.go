package markup

import (
	"cmp"
	"strings"

	"github.com/ragtest/ragtest/internal/base/lazyregexp"
	"github.com/ragtest/ragtest/internal/load/htmltext"
	"github.com/ragtest/ragtest/internal/load/mdblock"
)

// A directive is a block of reStructuredText or MyST, such as ".. note::" or "```{note}".
type directive struct {
	name, argument string
	options        map[string]string
	body           []string
}

var optionPattern = lazyregexp.New(`^:([\w-]+):(?:\s+(.*))?$`)

// Any other field at the top of a box is its text.
var boxOptions = words("class name label title icon open collapsible")

// newDirective takes the options from the top of body.
func newDirective(name, argument string, body []string) directive {
	d := directive{name: strings.ToLower(name), argument: strings.TrimSpace(argument), options: map[string]string{}, body: dedent(body)}
	for len(d.body) > 0 {
		m := optionPattern().FindStringSubmatch(d.body[0])
		if m == nil || (admonitions[d.name] || d.name == "admonition" || versionLabels[d.name] != "") && !boxOptions[m[1]] {
			break
		}
		more := indentedBy(1, d.body[1:])
		if len(more) > 0 && isBlank(more[0]) {
			more = nil
		}
		d.options[m[1]], d.body = mdblock.OneLine(m[2]+" "+strings.Join(more, " ")), d.body[1+len(more):]
	}
	return d
}

var (
	codeDirectives   = words("code-block sourcecode code code-cell doctest testcode testoutput ipython parsed-literal productionlist mermaid graphviz")
	unseenDirectives = words("toctree contents index meta highlight currentmodule default-role default-domain role tabularcolumns " +
		"sectionauthor moduleauthor codeauthor testsetup testcleanup sectnum title program todo")
	// These take their text from another file, or from the program.
	includingDirectives = words("include literalinclude automodule autoclass autofunction automethod autoattribute autodata " +
		"autoexception autodecorator autoproperty autosummary")
	// The argument of these is a setting.
	wrapperDirectives = words("only container module rst-class cssclass ifconfig grid grid-item tab-set hlist glossary div card-carousel")
	admonitions       = words("note tip hint info important attention caution warning danger error seealso success failure question " +
		"example quote abstract summary bug check faq help")
	versionLabels = map[string]string{
		"versionadded": "Added in version ", "versionchanged": "Changed in version ", "versionremoved": "Removed in version ",
		"deprecated": "Deprecated since version ",
	}
)

// directive writes d. convert writes lines in the markup of the page.
func (o *output) directive(d directive, convert func([]string)) {
	switch {
	case unseenDirectives[withoutDomain(d.name)]:
		return
	case includingDirectives[d.name]:
		o.notExpanded(d.name)
		d.argument = d.options["caption"]
	case codeDirectives[d.name]:
		o.paragraph(d.options["caption"])
		o.code(d.argument, d.body)
		return
	case d.name == "math":
		o.code("math", append([]string{d.argument}, d.body...))
		return
	case d.name == "raw":
		if d.argument == "html" {
			o.paragraph(htmltext.Parse(strings.Join(d.body, "\n")).Text)
		}
		return
	case d.name == "list-table":
		d.body = append([]string{""}, tableOf(d.body)...)
	case d.name == "csv-table":
		d.body = append([]string{d.options["header"]}, d.body...)
		if d.options["file"] != "" {
			o.notExpanded(d.name)
		}
	case d.name == "image" || d.name == "figure":
		d.argument = d.options["alt"]
	case wrapperDirectives[withoutDomain(d.name)]:
		d.argument = ""
	case strings.HasPrefix(d.name, "http:"):
		d.argument = strings.ToUpper(withoutDomain(d.name)) + " " + d.argument
	case admonitions[d.name]:
		d.argument = label(strings.Replace(d.name, "seealso", "see also", 1), d.argument)
	case versionLabels[d.name] != "":
		version, text, _ := strings.Cut(d.argument, " ")
		d.argument = label(versionLabels[d.name]+version, text)
	case d.argument == "" && len(trimBlank(d.body)) == 0:
		o.notExpanded(d.name) // an extension's, which makes its own text
	}
	o.line("")
	convert(append([]string{cmp.Or(d.argument, d.options["title"])}, d.body...))
	for _, shown := range []string{"type", "default", "value"} {
		if value := d.options[shown]; value != "" {
			convert([]string{"", label(shown, value)})
		}
	}
	o.line("")
}

// withoutDomain makes "module" of "py:module".
func withoutDomain(name string) string { return name[strings.LastIndexByte(name, ':')+1:] }

// tableOf makes a table of a list of lists, unless a cell holds more than a paragraph.
func tableOf(list []string) []string {
	var rows [][]string // each a run of words and bars
	columns, afterBlank := 0, false
	for _, line := range list {
		text := strings.TrimSpace(line)
		if first, ok := strings.CutPrefix(text, "* "); ok && indentOf(line) == 0 {
			rows, text = append(rows, nil), strings.TrimSpace(first)
		}
		last := len(rows) - 1
		switch cell, isCell := strings.CutPrefix(text+" ", "- "); {
		case text == "":
		case last < 0, isCell && indentOf(line) > 4, !isCell && afterBlank:
			return list
		case isCell:
			if rows[last] = append(rows[last], "|", strings.TrimSpace(cell)); last == 0 {
				columns++
			}
		default:
			rows[last] = append(rows[last], text)
		}
		afterBlank = text == ""
	}
	var table []string
	for i, row := range rows {
		if table = append(table, strings.Join(row, " ")+" |"); i == 0 {
			table = append(table, mdblock.HeaderRule(columns))
		}
	}
	return table
}

var (
	targetPattern = lazyregexp.New(`(?s)^(.*\S)\s*<[^<>]+>$`)
	proseRoles    = words("ref doc term numref any abbr guilabel menuselection emphasis strong dfn download title-reference sub subscript")
	codeRoles     = words("code literal math samp file kbd command regexp")
)

// roleText is what readers see of :role:`content`.
func roleText(role, content string) string {
	role = withoutDomain(role)
	switch m := targetPattern().FindStringSubmatch(content); {
	case codeRoles[role]:
	case m != nil:
		return m[1]
	case role == "pep" || role == "rfc":
		return strings.ToUpper(role) + " " + content
	case role == "sup" || role == "superscript":
		return "^" + content
	case proseRoles[role]:
		return content
	case strings.HasPrefix(content, "~"): // shows the last name alone
		content = content[max(1, strings.LastIndexByte(content, '.')+1):]
	default:
		content = strings.TrimLeft(content, ".!")
	}
	return "`" + content + "`"
}
