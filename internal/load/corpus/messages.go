package corpus

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/load/site"
)

const useSite = "for a documentation site, use golden.Corpus{Site: true}"

// How many files an error names.
const (
	mostAssetFailures = 5
	mostFailures      = 50
)

type failure struct {
	id  string
	err error
}

func (l *loader) fail(id string, err error) { l.failures = append(l.failures, failure{id, err}) }

func (l *loader) warn(id, warning string) {
	l.Warnings = append(l.Warnings, safetext.Line(l.path(id))+": "+warning)
}

// failuresError names the documents that cannot be read, and then a few of the assets.
func (l *loader) failuresError() error {
	if len(l.failures) == 0 {
		return nil
	}
	var documents, assets []failure
	for _, f := range l.failures {
		if site.KindOf(f.id).IsAsset() && l.readers.readerFor(f.id) == nil {
			assets = append(assets, f)
		} else {
			documents = append(documents, f)
		}
	}
	advice := "to load the rest, leave such files out with golden.Corpus{Exclude: …}; for another format, add to Corpus.Readers"
	if len(assets) > 0 && l.site == nil {
		advice += "\n" + useSite + ", which leaves out its assets"
	}
	return errors.Join(slices.Concat(l.firstErrors(documents, mostFailures), l.firstErrors(assets, mostAssetFailures), []error{errors.New(advice)})...)
}

func (l *loader) firstErrors(failures []failure, most int) (errs []error) {
	var rest []string
	for i, f := range failures {
		if i >= most {
			rest = append(rest, f.id)
			continue
		}
		errs = append(errs, fmt.Errorf("%s: %w", safetext.Line(l.path(f.id)), f.err))
	}
	if len(rest) > 0 {
		errs = append(errs, fmt.Errorf("and %d more: %s", len(rest), byExtension(rest)))
	}
	return errs
}

// warnOfContent warns of what was read, or not found, that the user may not expect.
func (l *loader) warnOfContent() {
	for _, p := range l.filter.include {
		if !p.used {
			l.warn("", fmt.Sprintf("golden.Corpus.Include has %q, which matches nothing that is not hidden or excluded", p.text))
		}
	}
	if len(l.badFrontMatter) > 0 {
		l.warn("", "front matter that cannot be read stays in the text, and is not in Meta: "+firstFew(l.badFrontMatter, 3))
	}
	var assets []string
	var assetSize, size int
	for _, doc := range l.Docs {
		// The ID of a row need not be a file's name: Node.js is also a subject.
		if size += len(doc.Text); doc.Line == 0 && site.KindOf(doc.ID) == site.WebAsset && !l.filter.asksFor(doc.ID) && l.readerFor(doc.ID) == nil {
			assets, assetSize = append(assets, doc.ID), assetSize+len(doc.Text)
		}
	}
	if len(assets) > 0 {
		l.warn("", fmt.Sprintf("%.0f%% of the text is assets such as styles, scripts and search indexes (%s); %s",
			100*float64(assetSize)/float64(max(size, 1)), firstFew(assets, 3), useSite))
	}
}

// siteNotes has a line for each reason why something was left out.
func siteNotes(root string, s *site.Site) (notes []string) {
	root = safetext.Line(root)
	for _, why := range slices.Sorted(maps.Keys(s.LeftOut)) {
		ids := s.LeftOut[why]
		// Those nearest the top say the most, and pages more than other files.
		slices.SortFunc(ids, func(a, b string) int {
			return cmp.Or(cmp.Compare(rank(b), rank(a)), cmp.Compare(strings.Count(a, "/"), strings.Count(b, "/")), cmp.Compare(a, b))
		})
		which := firstFew(ids, 5)
		if why == site.Asset && len(ids) > 5 {
			which = byExtension(ids)
		}
		notes = append(notes, fmt.Sprintf("%s: Site left out %s: %s", root, why, which))
	}
	if s.Trimmed > 0 {
		notes = append(notes, fmt.Sprintf("%s: Site left out the menus, sidebars and footers of built pages (%d)", root, s.Trimmed))
	}
	var missing []string
	for _, name := range slices.SortedFunc(maps.Keys(s.Unexpanded), func(a, b string) int {
		return cmp.Or(cmp.Compare(len(s.Unexpanded[b]), len(s.Unexpanded[a])), cmp.Compare(a, b))
	}) {
		missing = append(missing, name+" in "+firstFew(s.Unexpanded[name], 1))
	}
	if len(missing) > 0 {
		notes = append(notes, fmt.Sprintf("%s: Site left out text that only a build puts in; load the built site for it: %s", root, firstFew(missing, 5)))
	}
	return notes
}

// rank is higher for what a reader is more likely to miss.
func rank(id string) int {
	switch site.KindOf(id) {
	case site.Markdown, site.RST, site.Office:
		return 2
	case site.Other:
		return 0
	}
	return 1
}

func firstFew(names []string, most int) string {
	list := safetext.Line(strings.Join(names[:min(len(names), most)], ", "))
	if len(names) > most {
		list += fmt.Sprintf(" and %d more", len(names)-most)
	}
	return list
}

// byExtension is such as "480 .png, 20 .css".
func byExtension(ids []string) string {
	counts := map[string]int{}
	for _, id := range ids {
		counts[cmp.Or(strings.ToLower(path.Ext(id)), "with no extension")]++
	}
	var groups []string
	for _, ext := range slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(a, b)) }) {
		groups = append(groups, fmt.Sprint(counts[ext], " ", ext))
	}
	return safetext.Clip(strings.Join(groups, ", "), 150)
}
