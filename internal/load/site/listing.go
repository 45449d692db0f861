package site

import (
	"iter"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

var (
	listingPath = regexp.MustCompile(`(?:^|/)(?:tags?|categor(?:y|ies)|authors?|archives?|series)(?:/|\.html$)`)
	printPath   = regexp.MustCompile(`(?:^|/)(?:_print|print|print_page)(?:/|\.html$)`)
)

// mayBeListing goes by the path. A manual's own chapter on tags has such a path
// too, so the text decides.
func mayBeListing(id string) bool { return listingPath.MatchString(id) }

// mayRepeat reports whether a page is to be compared with the others. One with
// text and no link lists nothing.
func (c content) mayRepeat(id string) bool {
	return c.main != nil && (printPath.MatchString(id) || (mayBeListing(id) || c.entries > 1) && (c.size.linked > 0 || c.size.text < probeLen))
}

func isEntry(n *html.Node) bool {
	return n.DataAtom == atom.Article || isLink(n) && !strings.Contains(attr(n, "href"), "#") && (n.Parent.DataAtom == atom.H2 || n.Parent.DataAtom == atom.H3)
}

// A probe stands for a run of a page's text, by its first letters.
type probe struct {
	start  [probeLen]byte
	length int
}

const probeLen = 16

// dateline matches such text as "2 May 2024 · 3 min read".
var dateline = regexp.MustCompile(`^.{0,30}\b(?:19|20)\d\d\b.{0,30}$`)

// probes returns one for each run of text outside links and headings.
func (c content) probes() (probes []probe) {
	skipped := []atom.Atom{atom.A, atom.H1, atom.H2, atom.H3, atom.Time, atom.Script, atom.Style, atom.Svg}
	for _, n := range outermost(c.main, func(n *html.Node) bool { return n.Type == html.TextNode || slices.Contains(skipped, n.DataAtom) }) {
		if text := letters(n.Data); n.Type == html.TextNode && len(text) >= probeLen && !dateline.MatchString(strings.TrimSpace(n.Data)) {
			probes = append(probes, probe{[probeLen]byte([]byte(text[:probeLen])), len(text)})
		}
	}
	return probes
}

func letters(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) {
			return r
		}
		return -1
	}, text)
}

// Listings returns the IDs of the pages that only link to others or repeat them,
// as tag and print pages do, and notes them as left out. texts has every page, by ID.
func (s *Site) Listings(texts iter.Seq2[string, string]) map[string]bool {
	found := map[[probeLen]byte]bool{}
	for _, probes := range s.listings {
		for _, p := range probes {
			found[p.start] = false
		}
	}
	search := func(text string) {
		for rest := []byte(letters(text)); len(rest) >= probeLen; rest = rest[1:] {
			if done, wanted := found[[probeLen]byte(rest)]; wanted && !done {
				found[[probeLen]byte(rest)] = true
			}
		}
	}
	for id, text := range texts {
		if _, suspect := s.listings[id]; !suspect && len(found) > 0 {
			search(text)
		}
	}
	search(strings.Join(s.descriptions, "\n"))

	listings := map[string]bool{}
	for id, probes := range s.listings {
		var own, all int
		for _, p := range probes {
			if all += p.length; !found[p.start] {
				own += p.length
			}
		}
		// A theme adds a few words to its own pages. Elsewhere they are an author's.
		if own == 0 || own <= all/10 && (mayBeListing(id) || printPath.MatchString(id)) {
			listings[id] = true
			s.LeaveOut(id, Generated)
		}
	}
	return listings
}
