package site

import (
	"iter"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/ragtest/ragtest/internal/base/lazyregexp"
)

var (
	listingPath = lazyregexp.New(`(?:^|/)(?:tags?|categor(?:y|ies)|authors?|archives?|series)(?:/|\.html$)`)
	printPath   = lazyregexp.New(`(?:^|/)(?:(?:_print|print|print_page)(?:/|\.html$)|all(?:/index)?\.html$)`)
)

// mayBeListing goes by the path. A manual's own chapter on tags has such a path
// too, so the text decides.
func mayBeListing(id string) bool { return listingPath().MatchString(id) }

// mayRepeat reports whether a page is to be compared with the others. One with
// text and no link lists nothing.
func (c content) mayRepeat(id string) bool {
	return c.main != nil && (printPath().MatchString(id) || (mayBeListing(id) || c.entries > 1) && (c.size.linked > 0 || c.size.text < probeLen))
}

func isEntry(n *html.Node) bool {
	return n.DataAtom == atom.Article || isLink(n) && !strings.Contains(attr(n, "href"), "#") && (n.Parent.DataAtom == atom.H2 || n.Parent.DataAtom == atom.H3)
}

// A listing is what a page that may only repeat others says outside its links.
type listing struct {
	runs  []string // the letters and digits of each run of text that is long enough to look for
	short int      // bytes in the other runs, which would be found anywhere
	dates int      // bytes in datelines and counts
}

const probeLen = 16

type probe [probeLen]byte

// probes yields overlapping pieces that cover a run.
func probes(run string) iter.Seq[probe] {
	return func(yield func(probe) bool) {
		for at := 0; at < len(run)-probeLen/2; at += probeLen / 2 {
			var p probe
			if copy(p[:], run[min(at, len(run)-probeLen):]); !yield(p) {
				return
			}
		}
	}
}

var (
	// dateline matches such text as "2 May 2024 · 3 min read", but no sentence.
	dateline = lazyregexp.New(`^(?:.{0,30}\b(?:19|20)\d\d\b(?:.{0,29}[^.!?])?|.{0,10}\b(?:min read|posts?|pages?))$`)
	count    = lazyregexp.New(`^\(?\d+\)?$`)
)

func (c content) listing(id string) (l listing) {
	isNamed := mayBeListing(id)
	isSkipped := func(n *html.Node) bool {
		switch n.DataAtom {
		case atom.A: // unless it is a whole card
			return find(n, func(n *html.Node) bool { return n.DataAtom == atom.P || n.DataAtom == atom.Div }) == nil
		case atom.H2, atom.H3:
			return isNamed
		}
		return slices.Contains([]atom.Atom{atom.H1, atom.Script, atom.Style, atom.Svg}, n.DataAtom)
	}
	for _, n := range outermost(c.main, func(n *html.Node) bool { return n.Type == html.TextNode || isSkipped(n) }) {
		switch text, run := strings.TrimSpace(n.Data), lettersAndDigits(n.Data); {
		case n.Type != html.TextNode, n.Parent.DataAtom == atom.Time:
		case dateline().MatchString(text), isNamed && count().MatchString(text):
			l.dates += len(run)
		case len(run) < probeLen:
			l.short += len(run)
		default:
			l.runs = append(l.runs, run)
		}
	}
	return l
}

// onlyRepeats decides on a page with that many bytes in runs that other pages have, and in runs of its own.
func (l listing) onlyRepeats(id string, repeated, own int) bool {
	switch {
	case printPath().MatchString(id): // whose highlighted code is all short runs
		return own <= repeated/10 && l.short < repeated
	case mayBeListing(id): // a theme adds a few words to its own pages
		return own+l.short <= repeated/10
	}
	return own+l.short == 0 && (repeated > 0 || l.dates == 0)
}

func isLetterOrDigit(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func lettersAndDigits(text string) string {
	return strings.Map(func(r rune) rune {
		if isLetterOrDigit(r) {
			return r
		}
		return -1
	}, text)
}

// Listings returns the IDs of the pages that only link to others or repeat them,
// as tag and print pages do, and notes them as left out. texts has every page, by ID.
func (s *Site) Listings(texts iter.Seq2[string, string]) map[string]bool {
	found := map[probe]bool{}
	for _, l := range s.listings {
		for _, run := range l.runs {
			for p := range probes(run) {
				found[p] = false
			}
		}
	}
	search := func(text string) {
		for rest := []byte(lettersAndDigits(text)); len(rest) >= probeLen; rest = rest[1:] {
			if done, wanted := found[probe(rest)]; wanted && !done {
				found[probe(rest)] = true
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
	isFound := func(run string) bool {
		for p := range probes(run) {
			if !found[p] {
				return false
			}
		}
		return true
	}
	for id, l := range s.listings {
		var repeated, own int
		for _, run := range l.runs {
			if isFound(run) {
				repeated += len(run)
			} else {
				own += len(run)
			}
		}
		if l.onlyRepeats(id, repeated, own) {
			listings[id] = true
			s.LeaveOut(id, Generated)
		}
	}
	return listings
}
