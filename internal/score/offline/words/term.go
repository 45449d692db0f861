package words

// Kind is a word's part in a statement.
type Kind uint8

// The kinds of word.
const (
	Content  Kind = iota // carries a fact
	Function             // grammar, or talk about the answer itself
	Negation
	Number
)

// Role is a set of the jobs that a word can do.
type Role uint64

// The roles, each with an example.
const (
	Joiner     Role = 1 << iota // "and": starts a clause
	Contrast                    // "but"
	Pronoun                     // "it"
	Article                     // "the"
	Self                        // "I"
	Link                        // "or": its two sides can swap
	Hedge                       // "about": the next number is rounded
	Above                       // "over": the amount is more than the next number
	Below                       // "under"
	Condition                   // "unless"
	Yes                         // "yes"
	With                        // "with", and opposed, "without"
	Minus                       // "minus"
	Agent                       // "by"
	Copula                      // "is"
	AskTime                     // "when"
	AskAmount                   // "how many"
	AskName                     // "who"
	AskPlace                    // "where"
	Source                      // "passage"
	Telling                     // "know"
	Holding                     // "contain"
	Generic                     // "company": may stand for a name
	Denial                      // "forbid": negates what follows
	Only                        // "only"
	Supposing                   // "if"
	Perhaps                     // "might"
	Indefinite                  // "a"
	Infinitive                  // "to"
	Mutual                      // "marry": its two sides can swap
	Addressee                   // "you", and the "do" of an order
	Auxiliary                   // "had"
	Obliging                    // "need"
	Subject                     // "she": a pronoun that is a whole subject
	Unit                        // "kg"
	Month                       // "June"
	Scale                       // "million"
	Ordinal                     // "third"
	Spelled                     // a number in words
	Ideograph                   // one character of a script without spaces
	Listed                      // in the lexicon, so a common word
	Filler                      // "additionally"
	People                      // "French": has the key of its country
	Version                     // "3.10" after "Python": its digits count, not only its value
)

// Term is what all occurrences of a word share. It is never changed once made.
type Term struct {
	Stem     string
	Key      uint64  // equal for forms, synonyms and opposites of a word
	Family   uint64  // equal for words that exclude each other, such as weekdays; 0: none
	Value    float64 // of a number or month, or a unit's size within its family
	AltValue float64 // another reading of a number, such as 5 for "5 pm"; 0: none
	Role     Role
	Kind     Kind
	Opposed  bool // means the opposite of the other words with this Key

	decimals  uint8           // of a number: its digits after the point, unless all are 0
	thesaurus *thesaurusEntry // nil unless English content
	form      string          // lower case
	phrases   []phrase        // that start with this word, longest first
}

// Is reports whether the term has any of the roles.
func (t *Term) Is(r Role) bool { return t.Role&r != 0 }

func (t *Term) weight() uint8 {
	switch {
	case t.Kind == Function || t.Kind == Negation:
		return 0
	case t.Is(Ideograph):
		return OneWord / 2
	}
	return OneWord
}

// OneWord is the weight of one word.
const OneWord = 10

// bloomFilter of 512 bits rules out most searches before they start.
type bloomFilter [8]uint64

func (s *bloomFilter) add(h uint64)          { s[h>>6&7] |= 1 << (h & 63) }
func (s *bloomFilter) mayHold(h uint64) bool { return s[h>>6&7]>>(h&63)&1 != 0 }

// stemPrefix packs the first four bytes of a stem.
func stemPrefix(stem string) uint32 {
	return uint32(stem[0]) | uint32(stem[1])<<8 | uint32(stem[2])<<16 | uint32(stem[3])<<24
}

// hashMultiplier is 2^64 over the golden ratio. It spreads a key over the high bits.
const hashMultiplier = 0x9e3779b97f4a7c15

func hashPrefix(head uint32) uint64 { return uint64(head) * hashMultiplier >> 40 }

// hash is FNV-1a, which unlike hash/maphash is the same in every process.
func hash[T string | []byte](s T) uint64 {
	h := uint64(14695981039346656037)
	for i := range len(s) {
		h = (h ^ uint64(s[i])) * 1099511628211
	}
	return h
}
