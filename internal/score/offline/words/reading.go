package words

import (
	"slices"
	"strings"
)

// followsVersionWord reports whether a number comes after "version", a product's name or another version.
func (s *scanner) followsVersionWord(before []Word, w *Word) bool {
	if len(before) == 0 || w.gap == gapSentence {
		return false
	}
	last := &before[len(before)-1]
	if last.Is(Link|Infinitive) && len(before) > 1 { // "the version is 3.10", "3.9 or 3.10"
		last = &before[len(before)-2]
		return last.Is(Version) || namesVersion(last)
	}
	// These come before an amount.
	measure := slices.Contains([]string{"gpa", "ph", "cad", "aud", "nzd", "sgd", "hkd", "cny", "sek", "nok", "dkk", "pln", "zar", "brl"}, last.form)
	named := last.Kind == Content && w.gap == gapSpace && !last.Is(Listed) && !measure && strings.ToLower(last.Of(s.raw)) != last.Of(s.raw)
	return named || last.Is(Version) || namesVersion(last)
}

func namesVersion(w *Word) bool {
	switch w.form {
	case "v", "ver", "version", "versions", "versionen", "release", "firmware", "section", "clause", "abschnitt", "本": // 版本
		return true
	}
	return false
}

func asVersion(t *Term) *Term {
	version := *t
	version.Role |= Version
	return &version
}

// ReadAsAsked gives the bare numbers of texts the reading that a question asks for: as
// versions after "Which version?", and also as millions after "in USD millions".
// It must come before any search of the texts.
func ReadAsAsked(question *Text, texts ...*Text) {
	version, scale := false, 0.0
	for i := range question.Words {
		w := &question.Words[i]
		version = version || strings.HasPrefix(w.form, "version")
		if i > 0 && question.Words[i-1].Kind != Number && !question.Words[i-1].Is(Indefinite) {
			scale = max(scale, scaleOf(question, i))
		}
	}
	if !version && scale == 0 {
		return
	}
	for _, t := range texts {
		for i := range t.Words {
			switch w := &t.Words[i]; {
			case w.Kind != Number:
			case version && w.decimals > 0 && w.Unit == nil:
				w.Term = asVersion(w.Term)
			case scale > 0 && w.AltValue == 0 && isDigit(rune(t.Raw[w.End-1])) && (w.Unit == nil || w.Unit.Value == 0 || w.Unit.form == "lb"):
				scaled := *w.Term
				scaled.AltValue = w.Value * scale
				w.Term = &scaled
			}
		}
	}
}

// scaleOf returns the value of the word at i if it is one such as "millions", or else 0.
func scaleOf(t *Text, i int) float64 {
	w := &t.Words[i]
	switch w.form {
	case "thousands":
		return 1e3
	case "millions":
		return 1e6
	case "billions":
		return 1e9
	}
	if scale := t.Language.lexicon().byForm; w.Kind == Number && w.Is(Spelled) {
		if term := scale[strings.ToLower(t.Spelling(i))]; term != nil && term.Is(Scale) && term.Value >= 1e3 {
			return term.Value
		}
	}
	return 0
}

// PartLists returns t with each "3,4" read as two numbers, unless it has a unit or one of the
// other texts has 3.4. German has a decimal comma, and stays as it is. It may release t.
func PartLists(t *Text, others ...*Text) *Text {
	if t.Language == German || !strings.Contains(t.Raw, ",") {
		return t
	}
	var parted strings.Builder
	copied := 0
	for i := range t.Words {
		w := &t.Words[i]
		if w.decimals == 0 || w.decimals > 2 || !isDigit(rune(t.Raw[w.End-1])) || w.Unit != nil || t.Language != English && len(t.Words) > 1 {
			continue
		}
		comma := w.End - int(w.decimals) - 1
		if comma > w.Start && t.Raw[comma] == ',' && !slices.ContainsFunc(others, func(o *Text) bool { return o.Has(w.Key) }) {
			parted.WriteString(t.Raw[copied:comma] + ", ")
			copied = comma + 1
		}
	}
	if copied == 0 || Detect(t.Raw) == German {
		return t
	}
	defer t.Release()
	return Read(t.Language, parted.String()+t.Raw[copied:])
}
