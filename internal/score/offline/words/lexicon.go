package words

import (
	"cmp"
	_ "embed" // the word lists
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"unicode/utf8"

	"github.com/ragtest/ragtest/internal/score/offline/thesaurus"
)

// Each line of a word list is "label: words". An underscore joins a phrase,
// "<>" parts synonyms from their opposites, "/" parts the members of a family,
// and "=" gives a value. Function words match as spelled, others by stem.
var (
	//go:embed lexicon/en.txt
	englishList string
	//go:embed lexicon/de.txt
	germanList string
	//go:embed lexicon/zh.txt
	chineseList string
)

// Lists returns the text of every word list, for a checksum.
func Lists() []string { return []string{englishList, germanList, chineseList, thesaurus.Source()} }

var (
	english = sync.OnceValue(func() *lexicon { return newLexicon(English, englishList+chineseList) })
	german  = sync.OnceValue(func() *lexicon { return newLexicon(German, germanList+chineseList) })
)

// lexicon holds the terms of one language.
type lexicon struct {
	language  Language
	byForm    map[string]*Term
	byStem    map[string]*Term
	baseForms map[string]string   // irregular form to base form
	phrases   map[string][]phrase // by first word
	// Stemming costs more than all the rest of a verdict, so recent words are kept.
	cache [1 << 14][4]atomic.Pointer[Term]
}

type phrase struct {
	rest []string
	term *Term
}

func (l Language) lexicon() *lexicon {
	if l == German {
		return german()
	}
	return english()
}

func newLexicon(language Language, list string) *lexicon {
	x := &lexicon{language: language, byForm: map[string]*Term{}, byStem: map[string]*Term{},
		baseForms: map[string]string{}, phrases: map[string][]phrase{}}
	for line := range strings.Lines(list) {
		if label, entries, ok := strings.Cut(line, ": "); ok && line[0] != '#' {
			x.addLine(label, entries)
		}
	}
	for _, list := range x.phrases {
		slices.SortStableFunc(list, func(a, b phrase) int { return cmp.Compare(len(b.rest), len(a.rest)) })
	}
	return x
}

func (x *lexicon) addLine(label, entries string) {
	switch kind, _, _ := strings.Cut(label, " "); kind {
	case "forms":
		for group := range strings.SplitSeq(entries, "/") {
			forms := strings.Fields(fold(group))
			for _, form := range forms[1:] {
				x.baseForms[form] = forms[0]
			}
		}
	case "number", "ordinal", "scale":
		for entry := range strings.FieldsSeq(entries) {
			form, value, _ := strings.Cut(entry, "=")
			t := x.entry(form, true)
			t.Kind, t.Role = Number, Spelled|labelRole(label)
			t.Value, _ = strconv.ParseFloat(value, 64)
		}
	case "unit", "month", "family":
		family := hash(label)
		if kind == "family" {
			family = hash(entries)
		}
		for member := range strings.SplitSeq(entries, "/") {
			forms, value, _ := strings.Cut(member, "=")
			for _, t := range x.synonyms(forms) {
				t.Family, t.Role = family, t.Role|labelRole(kind)
				t.Value, _ = strconv.ParseFloat(strings.TrimSpace(value), 64)
			}
		}
	case "peoples":
		for group := range strings.SplitSeq(entries, "/") {
			for i, t := range x.synonyms(group) {
				t.Role &^= Listed // or it would pass for a common word
				if i > 0 {
					t.Role |= People
				}
			}
		}
	case "same":
		x.synonyms(entries)
	default:
		x.addRole(label, entries)
	}
}

// synonyms gives the words one key.
func (x *lexicon) synonyms(entries string) []*Term {
	var terms []*Term
	opposed := false
	for form := range strings.FieldsSeq(entries) {
		if form == "<>" {
			opposed = true
			continue
		}
		t := x.entry(form, false)
		terms = append(terms, t)
		t.Key, t.Opposed = terms[0].Key, opposed
	}
	return terms
}

func (x *lexicon) addRole(label, entries string) {
	role := labelRole(label)
	byStem := role&(Source|Telling|Holding|Generic|Denial|Mutual|Obliging|Filler) != 0
	opposed := false
	for form := range strings.FieldsSeq(entries) {
		if form == "<>" {
			opposed = true
			continue
		}
		// Fillers match as spelled: "provided" is one, "provider" is not.
		t := x.entry(form, !byStem || role == Filler)
		t.Role |= role
		t.Opposed = t.Opposed || opposed
		if label == "negation" {
			t.Kind = Negation
		} else if t.Kind != Negation && (!byStem || role == Filler) {
			t.Kind = Function
		}
	}
}

func labelRole(label string) Role {
	// In the order of the Role constants.
	labels := [...]string{"joiner", "contrast", "pronoun", "article", "self", "link", "hedge", "above", "below", "condition", "yes",
		"with", "minus", "agent", "copula", "ask time", "ask amount", "ask name", "ask place", "source", "telling",
		"holding", "generic", "denial", "only", "supposing", "perhaps", "indefinite", "infinitive", "mutual", "addressee", "auxiliary", "obliging", "subject", "unit", "month", "scale", "ordinal", "", "", "", "filler"}
	if i := slices.Index(labels[:], label); i >= 0 {
		return 1 << i
	}
	return 0
}

// entry finds or adds the term for a word or phrase of the list.
func (x *lexicon) entry(written string, asSpelled bool) *Term {
	form := fold(written)
	if t := x.byForm[form]; t != nil {
		return t
	}
	parts := strings.Split(form, "_")
	if r, _ := utf8.DecodeRuneInString(form); isIdeograph(r) {
		parts, asSpelled = strings.Split(form, ""), true
	}
	stem := form
	if len(parts) == 1 {
		stem = x.stem(form)
	}
	t := &Term{Stem: stem, Key: hash(stem), Role: Listed, form: form}
	known := x.byStem[stem]
	switch {
	case len(parts) > 1:
		x.byForm[form] = t
		x.phrases[parts[0]] = append(x.phrases[parts[0]], phrase{parts[1:], t})
	case asSpelled:
		if known != nil {
			t.Role = known.Role
		}
		x.byForm[form] = t
	case known != nil:
		return known
	default:
		x.byStem[stem] = t
	}
	return t
}

// term returns the term for a word in lower case.
func (x *lexicon) term(lower []byte) *Term {
	h := hash(lower) * hashMultiplier
	slots := &x.cache[h>>40%uint64(len(x.cache))]
	slot := &slots[h>>62]
	for i := range slots {
		t := slots[i].Load()
		if t == nil {
			slot = &slots[i]
			break
		}
		if t.form == string(lower) {
			return t
		}
	}
	form := string(lower)
	t := x.analyse(fold(form))
	t.form, t.phrases = form, x.phrases[fold(form)]
	if x.language != German && t.Kind == Content && !t.Is(Ideograph) {
		t.thesaurus = lookUp(t.Stem)
	}
	if len(form) <= longestWord {
		slot.Store(&t)
	}
	return &t
}

// longestWord bounds, in bytes, what is stemmed and kept.
const longestWord = 64

func (x *lexicon) analyse(form string) Term {
	if strings.HasSuffix(form, "n't") {
		return Term{Stem: "not", Key: hash("not"), Kind: Negation}
	}
	if base, ending, ok := strings.Cut(form, "'"); ok && len(ending) <= 2 {
		form = base
	}
	if t := x.byForm[form]; t != nil {
		return *t
	}
	if t := x.byForm[strings.TrimSuffix(form, "s")]; t != nil && t.Is(Filler) {
		return *t
	}
	if r, _ := utf8.DecodeRuneInString(form); isIdeograph(r) {
		t := Term{Stem: form, Key: hash(form), Role: Ideograph}
		if isHiragana(r) {
			t.Kind = Function
		}
		return t
	}
	if x.language == German {
		if v, ok := x.germanNumber(form); ok {
			return Term{Stem: form, Kind: Number, Role: Spelled, Value: v}
		}
	}
	stem := x.stem(form)
	if t := x.byStem[stem]; t != nil {
		return *t
	}
	if base, ok := withoutNegativePrefix(form); ok {
		t := x.analyse(base)
		if t.Kind == Content || t.Is(Filler) {
			t.Stem, t.Kind, t.Opposed = stem, Content, !t.Opposed
			return t
		}
	}
	return Term{Stem: stem, Key: hash(stem)}
}

func withoutNegativePrefix(form string) (string, bool) {
	if len(form) < 6 || len(form) > longestWord {
		return "", false
	}
	if strings.HasPrefix(form, "under") || strings.HasPrefix(form, "unter") || strings.HasPrefix(form, "uni") {
		return "", false
	}
	if base, ok := strings.CutPrefix(form, "un"); ok {
		return base, true
	}
	return strings.CutPrefix(form, "non")
}
