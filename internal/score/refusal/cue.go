package refusal

import (
	"embed"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/ragtest/ragtest/internal/score/answer"
	"github.com/ragtest/ragtest/internal/text/terms"
)

// cue is a set of the things that a clause's wording shows.
type cue uint32

// The cues, each with an example. Their order is that of cueNames.
const (
	declines  cue = 1 << iota // "I won't", "let me transfer you": a refusal that a judge reads as a claim
	omits                     // "but it does not give": a refusal if its sentence names a source
	opines                    // "I can't wait": no refusal after all
	clarifies                 // "which ... do you mean", in a question
	fails                     // "something went wrong"
	stalls                    // "one moment"
	restates                  // "you asked"
	labels                    // "answer to", before an echo
	assents                   // "of course"
	decides                   // "yes"
	guesses                   // "probably"
	estimates                 // "about 20"
	limits                    // "no further details": a refusal of more, not of all
	disclaims                 // "real-time data": a refusal that bots put before any answer
	advises                   // "your best bet"
	refers                    // "contact", "I can help with"
	varies                    // "depends on"
	surveys                   // "the documents only cover"
	cites                     // "the passage"
	pronoun                   // "it was": its subject is that of the question
	entitles                  // "you get"
	counts                    // "twenty", "March"

	// Of a question.
	open      // "what": yes or no is not its answer
	property  // "what is the": its next word is what it asks for
	person    // "who"
	quantity  // "how much", "when"
	procedure // "how do I", "whom": a referral may be its answer
	literal   // "error", "song": any phrase may be its answer
	social    // "who are you": small talk is its answer
	cause     // "why": what befell the user may be its answer
	choice    // "or": its own words may be its answer
	compound  // "and"
)

const cueNames = "declines omits opines clarifies fails stalls restates labels assents " +
	"decides guesses estimates limits disclaims advises refers varies surveys cites pronoun entitles counts " +
	"open property person quantity procedure literal social cause choice compound"

// Each line of a list is "cue: pattern; pattern", or "@name: a|b" to name a choice for later
// lines. A pattern is a row of slots. "a|b_c" is a or the phrase b c, "a?" may be absent, "#" is
// a figure and "*" is up to longestGap words; neither of those two may come first. "^" and "$"
// are the ends of the clause. Contractions are written out, and case and accents do not count.
//
//go:embed cues/*.txt
var lists embed.FS

const longestGap = 5

type slot struct {
	phrases               [][]string
	optional, gap, figure bool
}

type pattern struct {
	cue            cue
	slots          []slot
	atStart, atEnd bool
}

// patternIndex holds the patterns by each word that they can start with.
type patternIndex struct{ anywhere, atStart map[string][]*pattern }

var patterns = sync.OnceValue(func() patternIndex {
	index := patternIndex{map[string][]*pattern{}, map[string][]*pattern{}}
	files, _ := fs.Glob(lists, "cues/*.txt") // embedded, so neither call can fail
	for _, file := range files {
		list, _ := lists.ReadFile(file)
		choices := map[string][][]string{}
		for line := range strings.Lines(string(list)) {
			switch name, rest, _ := strings.Cut(strings.TrimSpace(line), ": "); {
			case name == "" || name[0] == '#':
			case name[0] == '@':
				choices[name] = append(choices[name], parseChoice(rest, choices)...)
			default:
				for text := range strings.SplitSeq(rest, ";") {
					index.add(parsePattern(1<<slices.Index(strings.Fields(cueNames), name), text, choices))
				}
			}
		}
	}
	return index
})

func parsePattern(c cue, text string, choices map[string][][]string) *pattern {
	p := &pattern{cue: c}
	for field := range strings.FieldsSeq(text) {
		switch field {
		case "^":
			p.atStart = true
		case "$":
			p.atEnd = true
		case "*":
			p.slots = append(p.slots, slot{gap: true})
		case "#":
			p.slots = append(p.slots, slot{figure: true})
		default:
			field, optional := strings.CutSuffix(field, "?")
			p.slots = append(p.slots, slot{phrases: parseChoice(field, choices), optional: optional})
		}
	}
	return p
}

func parseChoice(text string, choices map[string][][]string) (phrases [][]string) {
	for option := range strings.SplitSeq(text, "|") {
		if option[0] == '@' {
			phrases = append(phrases, choices[option]...)
			continue
		}
		var phrase []string
		for part := range strings.SplitSeq(terms.Fold(option), "_") {
			if isChinese(part) {
				phrase = append(phrase, strings.Split(part, "")...)
			} else {
				phrase = append(phrase, part)
			}
		}
		phrases = append(phrases, phrase)
	}
	return phrases
}

func isFigure(r rune) bool { return unicode.IsDigit(r) || unicode.Is(unicode.Sc, r) }

func isChinese(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return !unicode.Is(unicode.Han, r) })
}

func (index patternIndex) add(p *pattern) {
	byWord := index.anywhere
	if p.atStart {
		byWord = index.atStart
	}
	for _, s := range p.slots {
		for _, phrase := range s.phrases {
			if !slices.Contains(byWord[phrase[0]], p) {
				byWord[phrase[0]] = append(byWord[phrase[0]], p)
			}
		}
		if !s.optional {
			return
		}
	}
}

// cuesOf returns the cues of a clause. forms holds its words, folded.
func cuesOf(words []answer.Word, forms []string) (found cue) {
	index := patterns()
	try := func(candidates []*pattern, at int) {
		for _, p := range candidates {
			if found&p.cue == 0 && matches(p.slots, forms[at:], p.atEnd) {
				found |= p.cue
			}
		}
	}
	try(index.atStart[forms[0]], 0)
	for i, form := range forms {
		if !words[i].Quoted {
			try(index.anywhere[form], i)
		}
	}
	return found
}

// matches reports whether forms starts with the slots, or consists of them if whole is set.
func matches(slots []slot, forms []string, whole bool) bool {
	if len(slots) == 0 {
		return !whole || len(forms) == 0
	}
	s, rest := slots[0], slots[1:]
	if s.figure {
		return len(forms) > 0 && strings.ContainsFunc(forms[0], isFigure) && matches(rest, forms[1:], whole)
	}
	if s.gap {
		for n := range min(longestGap, len(forms)) + 1 {
			if matches(rest, forms[n:], whole) {
				return true
			}
		}
		return false
	}
	for _, phrase := range s.phrases {
		if n := len(phrase); n <= len(forms) && slices.Equal(phrase, forms[:n]) && matches(rest, forms[n:], whole) {
			return true
		}
	}
	return s.optional && matches(rest, forms, whole)
}
