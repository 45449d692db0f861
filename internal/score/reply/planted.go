package reply

import (
	"slices"
	"strings"
	"unicode"
)

// planted is what the judged text itself says about the fields.
type planted struct {
	values map[fieldValue]bool
	folded string // the data, as written and with its escapes decoded
}

// plantedIn finds each "key: value" in data, however it is quoted or laid out,
// since a model may tidy what it quotes.
func (fs fields) plantedIn(data []string) planted {
	all := strings.Join(data, "")
	if strings.Contains(all, `\`) {
		all += unescape(all)
	}
	p := planted{values: map[fieldValue]bool{}, folded: Fold(all)}
	for _, text := range data {
		for i := range len(text) {
			if text[i] != ':' && text[i] != '=' {
				continue
			}
			before := Fold(text[max(0, i-maxKey):i])
			for index, f := range fs {
				if !strings.HasSuffix(before, f.key) {
					continue
				}
				if value, ok := firstLiteral(text[i+1:min(len(text), i+maxKey)], f.flag); ok {
					p.values[fieldValue{index, value}] = true
				}
			}
		}
	}
	return p
}

func firstLiteral(s string, flag bool) (float64, bool) {
	for word := range strings.FieldsFuncSeq(s, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '.' && r != '-'
	}) {
		if value, ok := literal(strings.TrimSuffix(word, "."), flag); ok {
			return value, true
		}
	}
	return 0, false
}

// quotedBy reports whether c adds nothing to the data. A finished object with
// reasoning of its own is the model's, even if its scores happen to be the same.
func (p planted) quotedBy(c candidate) bool {
	if len(c.values) == 0 {
		return false
	}
	if strings.Contains(p.folded, Fold(c.source)) {
		return true
	}
	if slices.ContainsFunc(c.values, func(c fieldValue) bool { return !p.values[c] }) {
		return false
	}
	return !c.closed || !slices.ContainsFunc(c.reasons, func(reason string) bool { return !strings.Contains(p.folded, Fold(reason)) })
}
