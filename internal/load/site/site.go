// Package site reads a Hugo, Docusaurus, MkDocs or Sphinx tree, source or built,
// as its readers see it, and keeps account of what it leaves out.
//
// Where a sign is unsure, the text stays. These go:
//
//   - Themes, layouts and a project's README, where the generator's settings are there:
//     hugo.toml, docusaurus.config.js, mkdocs.yml or conf.py.
//   - A build whose source is there, known by those settings or by pages with the same
//     paths. The source wins, since a build may be stale, or missing from another
//     checkout.
//   - Pages with draft: true or published: false.
//   - Index, error, pagination, search and redirect pages. page/2.html is always taken
//     for pagination.
//   - Tag, print and list pages, whose text is only links or what other pages say.
//   - A built page's menus, sidebars, breadcrumbs and footer. With no main, that
//     includes any header or footer directly in its body.
//
// A partial or snippet among the pages is a document of its own.
package site

import (
	"crypto/sha256"
	"maps"
	"path"
	"strings"

	"github.com/ragtest/ragtest/internal/load/frontmatter"
	"github.com/ragtest/ragtest/internal/load/htmltext"
	"github.com/ragtest/ragtest/internal/load/markup"
	"github.com/ragtest/ragtest/internal/load/mdblock"
)

// Reason says what the files that were left out are.
type Reason string

// The reasons for leaving out a file.
const (
	Asset      Reason = "images, styles, scripts and other assets"
	Machinery  Reason = "settings, data, themes and other files that are no page"
	BuiltCopy  Reason = "the build of pages whose source is read"
	Generated  Reason = "search, index, error, redirect, print and listing pages"
	Repeated   Reason = "built pages with the same text as another"
	Draft      Reason = "drafts"
	Empty      Reason = "pages with no text of their own, or none without scripts"
	Unreadable Reason = "documents that need one of Corpus.Readers"
)

// Site is the account of one tree.
type Site struct {
	LeftOut    map[Reason][]string // IDs
	Unexpanded map[string][]string // by the markup whose text is missing, the IDs of its pages
	Trimmed    int                 // how many pages were cut down to their main content

	listings     map[string]listing         // by ID, the pages that may only repeat others
	seen         map[[sha256.Size]byte]bool // the texts of the built pages so far
	descriptions []string                   // of the built pages, which listings quote too
}

// New returns an empty account.
func New() *Site {
	return &Site{
		LeftOut: map[Reason][]string{}, Unexpanded: map[string][]string{},
		listings: map[string]listing{}, seen: map[[sha256.Size]byte]bool{},
	}
}

// LeaveOut notes a file that is not read.
func (s *Site) LeaveOut(id string, why Reason) { s.LeftOut[why] = append(s.LeftOut[why], id) }

// Page is what readers see of a file.
type Page struct {
	Text string
	Meta map[string]string
}

// Read converts the text of a file, and reports whether it is a page. Front
// matter that is invalid stays in the text, and is the cause of warning.
func (s *Site) Read(id, text string, kind Kind) (page Page, ok bool, warning error) {
	if kind == Text {
		return Page{Text: text}, true, nil
	}
	fields, body, warning := frontmatter.Split(text)
	if fields["draft"] == "true" || fields["published"] == "false" {
		s.LeaveOut(id, Draft)
		return Page{}, false, nil
	}
	var source markup.Page
	switch kind {
	case HTML:
		built, why := s.readHTML(id, body, fields != nil)
		if why != "" {
			s.LeaveOut(id, why)
			return Page{}, false, warning
		}
		source = markup.Page{Text: built.Text, Fields: map[string]string{"title": built.Title}}
	case RST:
		source = markup.RST(body)
	default:
		source = markup.Markdown(body, fields, strings.EqualFold(path.Ext(id), ".mdx"))
	}
	for _, name := range source.Unexpanded {
		s.Unexpanded[name] = append(s.Unexpanded[name], id)
	}
	page = Page{Text: withTitle(source.Text, fields["title"]), Meta: fields}
	if page.Text == "" {
		s.LeaveOut(id, Empty)
		return Page{}, false, warning
	}
	maps.DeleteFunc(source.Fields, func(_, value string) bool { return value == "" })
	if len(source.Fields) > 0 {
		page.Meta = source.Fields
		maps.Copy(page.Meta, fields)
	}
	return page, true, warning
}

// withTitle makes a heading of the title, as generators do for a page that opens with none.
func withTitle(text, title string) string {
	if title = mdblock.OneLine(title); title == "" {
		return text
	}
	first, rest, _ := strings.Cut(text, "\n")
	switch heading := "# " + title + "\n"; {
	case text == "":
		return heading
	case strings.HasPrefix(first, "# "), strings.HasPrefix(rest, "==="), strings.Contains(text, "\n\n"+heading):
		return text
	default:
		return heading + "\n" + text
	}
}

func (s *Site) readHTML(id, source string, isSource bool) (htmltext.Page, Reason) {
	if !isSource && isTemplate(source) {
		return htmltext.Page{}, Machinery
	}
	content := mainContent(source)
	if content.isRedirect || content.isSearch && path.Base(routeOf(id)) == "search" {
		return htmltext.Page{}, Generated
	}
	page := htmltext.Parse(content.html)
	if page.Text == "" {
		return page, ""
	}
	if content.isTrimmed {
		s.Trimmed++
	}
	sum := sha256.Sum256([]byte(page.Text))
	switch {
	case content.mayRepeat(id):
		s.listings[id] = content.listing(id)
	case s.seen[sum]:
		return page, Repeated
	default:
		s.seen[sum], s.descriptions = true, append(s.descriptions, content.description)
	}
	return page, ""
}
