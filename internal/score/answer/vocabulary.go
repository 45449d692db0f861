package answer

import (
	_ "embed" // the word lists
	"slices"
	"strings"
	"sync"
)

// Each line of a word list is "role: words". An underscore joins a phrase, and a word may
// have several roles. Contractions are written out: "do_not_hesitate" matches "don't hesitate".
var (
	//go:embed vocabulary/en.txt
	englishList string
	//go:embed vocabulary/de.txt
	germanList string
	//go:embed vocabulary/es.txt
	spanishList string
	//go:embed vocabulary/fr.txt
	frenchList string
	//go:embed vocabulary/zh.txt
	chineseList string
)

// Lists returns the text of every word list, for a checksum.
func Lists() []string { return []string{englishList, germanList, spanishList, frenchList, chineseList} }

// language is an index into [Lists].
type language uint8

const (
	english language = iota
	german
	spanish
	french
	chinese
	languages
)

// role is a set of the jobs that a word can do.
type role uint64

// The roles, each with an example. Their order is that of roleNames.
const (
	glue        role = 1 << iota // "of"
	determiner                   // "the"
	preposition                  // "within"
	copula                       // "is"
	verb                         // "costs": shows that a clause is a statement
	self                         // "I"
	we                           // "we", which may be the business as well as the bot
	addressee                    // "you"
	pronoun                      // "it"
	asking                       // "whether"
	supposing                    // "if": opens a clause that needs another
	about                        // "regarding"
	and                          // "and"
	or                           // "or", "such as": goes on with a list
	reason                       // "since"
	joiner                       // "because": starts a clause
	contrast                     // "but": starts a clause, and ends a refusal
	yes                          // "yes" and "no"
	negation                     // "not"
	loose                        // "nicht": a negation whose verb may be anywhere in the clause
	nothing                      // "nothing": a negation that follows its verb
	plain                        // "have to": a phrase without the roles of its words

	chat       // "question"
	courtesy   // "thanks"
	further    // "more details"
	assent     // "of course": a courtesy, or else a yes
	aside      // "however"
	presenting // "the following"
	announces  // "here is", which needs no colon after it
	outline    // "a few key points"

	source    // "passage"
	work      // "manual"
	paper     // "handbook": ends the name of a document
	surface   // "table": does so too, but is as often a thing or a place
	claiming  // "premium": asserts something even in a title
	promising // "unlimited": does so even in a list of sources
	checking  // "I checked"
	pressing  // "click"
	heading   // "References"
	locator   // "page"
	given     // "provided", "exact"
	citing    // "according to"
	saying    // "states"
	month     // "March": comes before a year, and is no author
	unit      // "days"
	choice    // "press": comes before a number in brackets that is no citation

	knowing    // "know"
	telling    // "confirm"
	unsaid     // "mentioned"
	holding    // "contain"
	knowledge  // "information"
	access     // "access to": what only the bot's lack of is a refusal
	unknown    // "unclear"
	lacking    // "insufficient"
	scope      // "outside the scope"
	referring  // "recommend"
	contacting // "contact"
	desk       // "support"

	affirmed // "yes" in a cell
	denied   // "no" in a cell
	corner   // "Feature": the rows are properties, and the columns their owners
	generic  // "Name": a header that adds nothing

	figure   // a number, or a sign of money or percent
	numbered // a source or locator with its number, or a file's name
)

const roleNames = "glue determiner preposition copula verb self we addressee pronoun asking supposing about and or reason joiner contrast yes negation loose nothing plain " +
	"chat courtesy further assent aside presenting announces outline source work paper surface claiming promising checking pressing heading locator given citing saying month unit choice " +
	"knowing telling unsaid holding knowledge access unknown lacking scope referring contacting desk affirmed denied corner generic"

// entry is a word's roles in each language, and the phrases that start with it.
type entry struct {
	roles   [languages]role
	phrases []phrase // longest first
}

type phrase struct {
	rest     []*entry
	language language
	role     role
}

type vocabulary map[string]*entry

var known = sync.OnceValue(func() vocabulary {
	v, names := vocabulary{}, strings.Fields(roleNames)
	for l, list := range Lists() {
		for line := range strings.Lines(list) {
			if name, forms, ok := strings.Cut(line, ": "); ok && line[0] != '#' {
				for form := range strings.FieldsSeq(forms) {
					v.add(language(l), form, 1<<slices.Index(names, name))
				}
			}
		}
	}
	for _, e := range v {
		slices.SortStableFunc(e.phrases, func(a, b phrase) int { return len(b.rest) - len(a.rest) })
	}
	return v
})

func (v vocabulary) add(l language, form string, r role) {
	var parts []*entry
	for at := 0; at < len(form); {
		end := wordEnd(form, at)
		part := form[at:end]
		if v[part] == nil {
			v[part] = &entry{}
		}
		parts = append(parts, v[part])
		at = len(form) - len(strings.TrimPrefix(form[end:], "_"))
	}
	first, rest := parts[0], parts[1:]
	if len(rest) == 0 {
		first.roles[l] |= r
		return
	}
	if i := slices.IndexFunc(first.phrases, func(p phrase) bool { return p.language == l && slices.Equal(p.rest, rest) }); i >= 0 {
		first.phrases[i].role |= r
		return
	}
	first.phrases = append(first.phrases, phrase{rest, l, r})
}

// lookUp returns the entry of a word in any case, or nil.
func (v vocabulary) lookUp(text string) *entry {
	var lower [32]byte
	if len(text) > len(lower) {
		return nil
	}
	for i := range len(text) {
		c := text[i]
		if c == 0xc3 { // the capitals with accents
			return v[strings.ToLower(text)]
		}
		if c-'A' < 26 {
			c += 'a' - 'A'
		}
		lower[i] = c
	}
	return v[string(lower[:len(text)])]
}

// rolesOf returns the roles that a word has in any language.
func rolesOf(text string) role {
	var all role
	if e := known().lookUp(text); e != nil {
		for _, r := range e.roles {
			all |= r
		}
	}
	return all
}
