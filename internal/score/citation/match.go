package citation

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/ragtest/ragtest/internal/score/answer"
	"github.com/ragtest/ragtest/internal/text/terms"
	"github.com/ragtest/ragtest/strategies"
)

// lookUp goes by the first of some names that a context or a document has. It returns ignored if none has any.
func (r *retrieval) lookUp(names []string) verdict {
	for _, text := range names {
		cited, retrieved := parseName(text), noFit
		for _, s := range r.sources() {
			retrieved = max(retrieved, s.fit(cited))
		}
		known := bestFit(cited, r.corpus().byBase[cited.base()])
		switch {
		case retrieved > noFit && retrieved >= known:
			return right
		case known > noFit && r.allTied():
			return wrong
		case known > noFit:
			return unchecked
		}
	}
	return ignored
}

// checkLink checks an address, and then the label of its link.
func (r *retrieval) checkLink(c answer.Citation) verdict {
	v, address := r.lookUp([]string{c.Address}), parseName(c.Address)
	written, _, _ := strings.Cut(c.Address, "#")
	switch {
	case v == right:
		return right
	case r.mentions(strings.TrimSuffix(written, "/")):
		return ignored
	case v == ignored:
		v = r.checkUnknown(address, c.Certainty)
	}
	if v < wrong && c.Certainty == answer.Certain {
		// The system may make addresses that no context shows.
		return max(v, r.lookUp(slices.DeleteFunc(slices.Clone(c.Names), func(label string) bool { return strings.Trim(label, "^0123456789") == "" })))
	}
	return v
}

// checkNames checks a file's name, an ID or a title.
func (r *retrieval) checkNames(c answer.Citation) verdict {
	text := c.Names[len(c.Names)-1]
	v, cited := r.lookUp(c.Names), parseName(text)
	isTitle := cited.extension == "" && (cited.shape() == "" || strings.Contains(text, " "))
	if v == ignored && isTitle {
		v = r.lookUpParts(text)
	}
	switch {
	case c.Certainty < answer.Certain && r.copies(c):
		return ignored
	case v == right:
		return right
	case r.copies(c), r.mentions(text) && (c.Certainty < answer.Certain || v == ignored):
		return ignored
	case v != ignored:
		return v
	case isTitle && c.Certainty == answer.Certain:
		return r.checkTitle(text)
	case isTitle:
		return ignored
	}
	return r.checkUnknown(cited, c.Certainty)
}

// checkUnknown checks a file, an address or an ID that nothing goes by. It is made up if the sources
// have names of its kind. Otherwise the system may know them by names that we cannot see.
func (r *retrieval) checkUnknown(cited name, certainty answer.Certainty) verdict {
	shape := cited.shape()
	isAlike := func(n name) bool {
		return shape != "" && n.shape() == shape || certainty == answer.Certain && cited.host == "" && n.extension != "" && cited.extension != ""
	}
	hasAlike := func(s source) bool { return slices.ContainsFunc(s.names, isAlike) }
	inCorpus := shape != "" && cited.host == "" && r.corpus().shapes[shape]
	// A system that names its contexts' documents has no other names for them.
	named := (certainty == answer.Certain || slices.ContainsFunc(r.sources(), hasAlike)) && cited.host == "" && strings.ContainsFunc(cited.base()+cited.extension, unicode.IsLetter) &&
		!slices.ContainsFunc(r.contexts, func(c strategies.Chunk) bool { return c.Doc == "" })
	if named || len(r.contexts) > 0 && r.all(hasAlike) || inCorpus && slices.ContainsFunc(r.sources(), func(s source) bool { return s.tied }) {
		return wrong
	}
	return unchecked
}

var partPattern = regexp.MustCompile(` [-–—>›»→|/] |[:：()"“”«»]|\. `)

// lookUpParts checks a title that comes with more: "Help > Refunds", `Handbook, "Leave"`. Commas may part several.
func (r *retrieval) lookUpParts(title string) verdict {
	all := ignored
	for item := range strings.SplitSeq(title, ",") {
		best := ignored
		for _, part := range partPattern.Split(item, -1) {
			if strings.Trim(part, " 0123456789") != "" {
				best = max(best, r.lookUp([]string{part}))
			}
		}
		if best == wrong && !r.mentions(strings.Trim(item, ` "“”`)) {
			return wrong
		}
		if best != wrong {
			all = max(all, best)
		}
	}
	return all
}

// checkTitle checks a title that nothing has exactly. Bots shorten and reword titles, so it is right if
// one source's names have most of its words, and wrong only if the contexts lack most of them altogether.
func (r *retrieval) checkTitle(title string) verdict {
	words := termsOf(strings.Join(parseName(title).path, " "))
	share := func(text string) float64 {
		has := map[string]bool{}
		for w := range terms.Words(text) {
			has[terms.Term(w)] = true
		}
		return float64(len(slices.DeleteFunc(slices.Clone(words), func(w string) bool { return !has[w] }))) / float64(len(words))
	}
	var all strings.Builder
	for _, s := range r.sources() {
		var names strings.Builder
		for _, n := range slices.Concat(s.names, s.headings) {
			names.WriteString(n.String() + " ")
		}
		names.WriteString(strings.Join(s.about, " "))
		if len(words) > 0 && share(names.String()) > 0.5 {
			return right
		}
		all.WriteString(names.String() + " ")
	}
	if len(words) > 0 && r.all(source.hasTitle) && share(all.String()+r.text()) < 0.5 {
		return wrong
	}
	return unchecked
}

// termsOf returns the terms of a title, without the shortest words.
func termsOf(title string) []string {
	var words []string
	for w := range terms.Words(title) {
		if len(w) > 2 && w != "the" && w != "and" {
			words = append(words, terms.Term(w))
		}
	}
	return words
}
