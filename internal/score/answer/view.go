package answer

import (
	"strings"

	"github.com/ragtest/ragtest/internal/text/sentence"
	"github.com/ragtest/ragtest/internal/text/span"
)

// Purpose is what a clause is for.
type Purpose uint8

// The purposes of a clause.
const (
	Stating     Purpose = iota
	Chatting            // a courtesy, or an announcement that the answer follows
	Attributing         // it says where the answer is from
	Refusing
	Redirecting // a referral, which is a claim unless the answer refuses
)

// Clause is a stretch of a sentence between punctuation or conjunctions.
type Clause struct {
	Words     []Word // at least one
	Purpose   Purpose
	Sentence  int  // the number of its sentence in the text
	Contrasts bool // it opens with "but" or the like
	LeadsIn   bool // a colon follows it
	Asks      bool // it is part of a question
	HasVerb   bool // it has one of the commonest verbs
	Listed    bool // it is in an item of a list
	Verbatim  bool // it is in a block of code or a table
}

// Word is a word, a number or an ideograph.
type Word struct {
	Text    string // as written, but a contraction is written out: "don't" is "do" and "not"
	Topical bool   // it is not one of the words that frame any question, answer or refusal
	Figure  bool   // it is a number, or a sign of money or percent
	Capital bool
	Quoted  bool // it is a word of the vocabulary that is only talked about
}

// Clauses returns every clause of a text with the purpose that [Read] finds in it, for a caller
// that needs their order. It leaves out thinking, citations, lists of sources and markup.
func Clauses(text string) []Clause {
	var v viewer
	for _, b := range withoutSignature(readBlocks(withoutThinking(text))) {
		if b.kind == verbatim {
			v.addSentence(b.text, b.kind)
			continue
		}
		for _, s := range sentence.Split(b.text) {
			v.addSentence(withoutTitles(s.Of(b.text), v.said != ""), b.kind)
		}
	}
	return v.out
}

// viewer collects the clauses of a text.
type viewer struct {
	out       []Clause
	sentences int
	said      string // the latest sentence that states something

	read, scanned words // buffers: a sentence with its phrases joined, and word by word
	clauses       []clause
}

func (v *viewer) addSentence(text string, kind blockKind) {
	var l language
	v.read, l = readWords(text, v.read)
	if len(v.read) == 0 || v.said != "" && v.read.has(marked) && isSourceNote(strings.TrimRight(text, "."), v.read) {
		return
	}
	classified := kind != verbatim && v.read.has(marked) && len(v.read) <= longestSentence
	if classified {
		markTitles(text, v.read, l)
	}
	v.clauses = splitClauses(v.read, v.clauses[:0])
	if classified {
		classify(text, v.clauses, within(v.said))
	}
	v.scanned = scanWords(text, v.scanned[:0])
	all, next := make([]Word, 0, len(v.scanned)), 0
	asks := kind != verbatim && strings.ContainsAny(text[v.read[len(v.read)-1].End:], "?？")
	offers := v.clauses[len(v.clauses)-1].purpose == Chatting // "It is open, would you like the hours?"
	for _, c := range v.clauses {
		from := len(all)
		for _, phrase := range c.words {
			for ; next < len(v.scanned) && v.scanned[next].Start < phrase.End; next++ {
				w := v.scanned[next]
				if len(all) > from && isDigit(text[w.Start]) && isLetter(text[w.Start-1]) { // "X200" is a name
					name := span.Span{Start: v.scanned[next-1].Start, End: w.End}
					all[len(all)-1] = Word{Text: name.Of(text), Topical: true, Capital: v.scanned[next-1].capital}
					continue
				}
				all = append(all, viewWord(text, w, phrase))
			}
		}
		after := text[c.words[len(c.words)-1].End:]
		v.out = append(v.out, Clause{
			Words: all[from:len(all):len(all)], Purpose: c.purpose, Sentence: v.sentences, Listed: kind == item, Verbatim: kind == verbatim,
			Asks:    asks && (!offers || c.purpose != Stating),
			HasVerb: c.has(verb), Contrasts: c.opensWith(contrast), LeadsIn: startsWithColon(after),
		})
		if c.purpose == Stating {
			v.said = text
		}
	}
	v.sentences++
}

// viewWord describes a word, which has the roles of the phrase that it is part of.
func viewWord(text string, w, phrase word) Word {
	const frame = framing | asking | joiner | contrast | yes | unit | saying | assent | about | pronoun | preposition | copula
	form := spelledOut(text, w.Span)
	return Word{
		Text: form, Topical: !phrase.is(frame), Figure: phrase.is(figure), Capital: w.capital,
		Quoted: w.entry == nil && w.role == 0 && known().lookUp(form) != nil,
	}
}
