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
	shortestRoot = 4   // characters that two terms must begin with alike
	shortestPart = 5   // characters in a term that counts as part of a compound
	abjadPart    = 3   // the same in Arabic and Hebrew, which leave vowels out and prefix particles
	longestKin   = 40  // characters
	leastAlike   = 0.6 // the share of two terms that their common beginning must be

	mostLookedAt = 256 // bounds the work for a beginning that very many terms share
	mostKin      = 12
)

// Kinship estimates whether two different terms are forms of one word, from 0
// to 1: the share of their characters in a common beginning (talossa, talosta),
// or in the shorter if it is part of the longer (vertrag,
// arbeitsvertrag), or in their consonants if those are the same in Arabic, which
// inflects inside the word (كلب, كلاب). Numbers, codes and unspaced scripts have no kin.
func Kinship(a, b string) float32 {
	if len(a) > len(b) {
		a, b = b, a
	}
	root, part := commonRunes(a, b), strings.Contains(b, a)
	frame := consonants(a)
	inflected := frame != "" && frame == consonants(b)
	if root < shortestRoot && !part && !inflected || a == b || !hasKin(a) || !hasKin(b) {
		return 0
	}
	short, long := utf8.RuneCountInString(a), utf8.RuneCountInString(b)
	if part && (short >= shortestPart || Abjad(a) && long-short <= 2) {
		return float32(2*short) / float32(short+long)
	}
	if alike := float32(2*root) / float32(short+long); root >= shortestRoot && alike >= leastAlike {
		return alike
	}
	if inflected {
		return float32(2*utf8.RuneCountInString(frame)) / float32(short+long)
	}
	return 0
}

// consonants returns an Arabic term without its long vowels. It returns "" for
// another script, or if less than a root is left.
func consonants(term string) string {
	if r, _ := utf8.DecodeRuneInString(term); r < 'ء' || r > 'ي' {
		return ""
	}
	frame := strings.Map(func(r rune) rune {
		if r == 'ا' || r == 'و' || r == 'ي' {
			return -1
		}
		return r
	}, term)
	if utf8.RuneCountInString(frame) < abjadPart {
		return ""
	}
	return frame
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

func hasKin(term string) bool {
	n := 0
	for _, r := range term {
		if c := classOf(r); c != letter && c != mark {
			return false
		}
		n++
	}
	return min(shortestRoot, partLength(term)) <= n && n <= longestKin
}

func partLength(term string) int {
	if Abjad(term) {
		return abjadPart
	}
	return shortestPart
}

// Abjad reports whether term is in Arabic or Hebrew script.
func Abjad(term string) bool {
	r, _ := utf8.DecodeRuneInString(term)
	return 0x0590 <= r && r <= 0x06FF
}

// Kin is a term and its [Kinship] with another.
type Kin struct {
	Term    string
	Kinship float32
}

// Lexicon finds a term's kin in a vocabulary. It is safe for concurrent use.
type Lexicon struct {
	text         []byte // the terms in order, each between two spaces
	index        *suffixarray.Index
	has          func(term string) bool
	byConsonants map[string][]string
}

// NewLexicon indexes the keys of vocabulary, which must not change afterwards.
func NewLexicon[V any](vocabulary map[string]V) *Lexicon {
	var sorted []string
	for term := range vocabulary {
		if hasKin(term) {
			sorted = append(sorted, term)
		}
	}
	slices.Sort(sorted)
	byConsonants := map[string][]string{}
	for _, term := range sorted {
		if frame := consonants(term); frame != "" && len(byConsonants[frame]) < mostLookedAt {
			byConsonants[frame] = append(byConsonants[frame], term)
		}
	}
	text := []byte(" " + strings.Join(sorted, " ") + " ")
	return &Lexicon{text: text, index: suffixarray.New(text), byConsonants: byConsonants, has: func(term string) bool {
		_, ok := vocabulary[term]
		return ok
	}}
}

// KinOf returns the closest kin of term, closest first.
func (l *Lexicon) KinOf(term string) []Kin {
	if !hasKin(term) {
		return nil
	}
	var kin []Kin
	consider := func(other string) {
		if k := Kinship(term, other); k > 0 {
			kin = append(kin, Kin{other, k})
		}
	}
	var starts []int
	for i := range term {
		starts = append(starts, i)
	}
	n := len(starts)
	starts = append(starts, len(term))

	// A shorter common beginning than 3/7 of the term cannot reach leastAlike.
	// One that too many terms share is lengthened, to keep the closest of them.
	for root := max(shortestRoot, n*3/7); root <= n; root++ {
		found := l.index.Lookup([]byte(" "+term[:starts[root]]), mostLookedAt)
		if len(found) == mostLookedAt && root < n {
			continue
		}
		for _, at := range found {
			consider(l.termAt(at + 1))
		}
		break
	}
	shortest := partLength(term)
	if n >= shortest {
		for _, at := range l.index.Lookup([]byte(term), mostLookedAt) {
			consider(l.termAt(at))
		}
	}
	for from := range n {
		for to := from + shortest; to <= n; to++ {
			if part := term[starts[from]:starts[to]]; l.has(part) {
				consider(part)
			}
		}
	}

	for _, other := range l.byConsonants[consonants(term)] {
		consider(other)
	}

	slices.SortFunc(kin, func(a, b Kin) int {
		return cmp.Or(cmp.Compare(b.Kinship, a.Kinship), strings.Compare(a.Term, b.Term))
	})
	kin = slices.Compact(kin)
	return kin[:min(len(kin), mostKin)]
}

func (l *Lexicon) termAt(i int) string {
	start := bytes.LastIndexByte(l.text[:i], ' ') + 1
	return string(l.text[start : i+bytes.IndexByte(l.text[i:], ' ')])
}
