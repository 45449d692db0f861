package terms

import (
	"bytes"
	"cmp"
	"index/suffixarray"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	shortestPrefix      = 4   // characters that two terms must begin with alike
	shortestPart        = 5   // characters in a term that counts as part of a compound
	shortestSemiticPart = 3   // the same in Arabic and Hebrew, which leave vowels out and prefix particles
	longestRelated      = 40  // characters
	minSharedPrefix     = 0.6 // the share of two terms that their common beginning must be

	maxCandidates = 256 // bounds the work for a beginning that very many terms share
	maxRelated    = 12
)

// Relatedness estimates whether two different terms are forms of one word, from 0
// to 1: the share of their characters in a common beginning (talossa, talosta),
// or in the shorter if it is part of the longer (vertrag,
// arbeitsvertrag), or in their consonants if those are the same in Arabic, which
// inflects inside the word (كلب, كلاب). Numbers, codes and unspaced scripts are related to nothing.
func Relatedness(a, b string) float32 {
	if len(a) > len(b) {
		a, b = b, a
	}
	prefix, part := commonRunes(a, b), strings.Contains(b, a)
	skeleton := consonants(a)
	inflected := skeleton != "" && skeleton == consonants(b)
	if prefix < shortestPrefix && !part && !inflected || a == b || !canRelate(a) || !canRelate(b) {
		return 0
	}
	short, long := utf8.RuneCountInString(a), utf8.RuneCountInString(b)
	if part && (short >= shortestPart || ArabicOrHebrew(a) && long-short <= 2) {
		return float32(2*short) / float32(short+long)
	}
	if alike := float32(2*prefix) / float32(short+long); prefix >= shortestPrefix && alike >= minSharedPrefix {
		return alike
	}
	if inflected {
		return float32(2*utf8.RuneCountInString(skeleton)) / float32(short+long)
	}
	return 0
}

// consonants returns an Arabic term without its long vowels. It returns "" for
// another script, or if less than a root is left.
func consonants(term string) string {
	if r, _ := utf8.DecodeRuneInString(term); r < 'ء' || r > 'ي' {
		return ""
	}
	skeleton := strings.Map(func(r rune) rune {
		if r == 'ا' || r == 'و' || r == 'ي' {
			return -1
		}
		return r
	}, term)
	if utf8.RuneCountInString(skeleton) < shortestSemiticPart {
		return ""
	}
	return skeleton
}

func commonRunes(a, b string) int {
	n := 0
	for i, r := range a {
		if !strings.HasPrefix(b[i:], a[i:i+max(utf8.RuneLen(r), 1)]) {
			break
		}
		n++
	}
	return n
}

func canRelate(term string) bool {
	n := 0
	for _, r := range term {
		if c := classOf(r); c != letter && c != mark {
			return false
		}
		n++
	}
	return min(shortestPrefix, partLength(term)) <= n && n <= longestRelated
}

func partLength(term string) int {
	if ArabicOrHebrew(term) {
		return shortestSemiticPart
	}
	return shortestPart
}

// ArabicOrHebrew reports whether term is in Arabic or Hebrew script.
func ArabicOrHebrew(term string) bool {
	r, _ := utf8.DecodeRuneInString(term)
	return 0x0590 <= r && r <= 0x06FF
}

// Related is a term and its [Relatedness] with another.
type Related struct {
	Term        string
	Relatedness float32
}

// Lexicon finds a term's related ones in a vocabulary. It is safe for concurrent use.
type Lexicon struct {
	text         []byte // the terms in order, each between two spaces
	index        *suffixarray.Index
	vocabulary   map[string]int32
	byConsonants map[string][]string
}

// NewLexicon indexes the keys of vocabulary, which must not change afterwards.
func NewLexicon(vocabulary map[string]int32) *Lexicon {
	var sorted []string
	for term := range vocabulary {
		if canRelate(term) {
			sorted = append(sorted, term)
		}
	}
	slices.Sort(sorted)
	byConsonants := map[string][]string{}
	for _, term := range sorted {
		if skeleton := consonants(term); skeleton != "" && len(byConsonants[skeleton]) < maxCandidates {
			byConsonants[skeleton] = append(byConsonants[skeleton], term)
		}
	}
	text := []byte(" " + strings.Join(sorted, " ") + " ")
	return &Lexicon{text: text, index: suffixarray.New(text), byConsonants: byConsonants, vocabulary: vocabulary}
}

// RelatedTo returns the terms most related to term, closest first.
func (l *Lexicon) RelatedTo(term string) []Related {
	if !canRelate(term) {
		return nil
	}
	var related []Related
	consider := func(other string) {
		if k := Relatedness(term, other); k > 0 {
			related = append(related, Related{other, k})
		}
	}
	var starts []int
	for i := range term {
		starts = append(starts, i)
	}
	n := len(starts)
	starts = append(starts, len(term))

	// A shorter common beginning than 3/7 of the term cannot reach minSharedPrefix.
	// One that too many terms share is lengthened, to keep the closest of them.
	for prefix := max(shortestPrefix, n*3/7); prefix <= n; prefix++ {
		found := l.index.Lookup([]byte(" "+term[:starts[prefix]]), maxCandidates)
		if len(found) == maxCandidates && prefix < n {
			continue
		}
		for _, at := range found {
			consider(l.termAt(at + 1))
		}
		break
	}
	shortest := partLength(term)
	if n >= shortest {
		for _, at := range l.index.Lookup([]byte(term), maxCandidates) {
			consider(l.termAt(at))
		}
	}
	for from := range n {
		for to := from + shortest; to <= n; to++ {
			part := term[starts[from]:starts[to]]
			if _, known := l.vocabulary[part]; known {
				consider(part)
			}
		}
	}

	for _, other := range l.byConsonants[consonants(term)] {
		consider(other)
	}

	slices.SortFunc(related, func(a, b Related) int {
		return cmp.Or(cmp.Compare(b.Relatedness, a.Relatedness), strings.Compare(a.Term, b.Term))
	})
	related = slices.Compact(related)
	return related[:min(len(related), maxRelated)]
}

func (l *Lexicon) termAt(i int) string {
	start := bytes.LastIndexByte(l.text[:i], ' ') + 1
	return string(l.text[start : i+bytes.IndexByte(l.text[i:], ' ')])
}
