// Package answer reads an answer as bots write it, and tells what it asserts from what
// surrounds that: citations, lists of sources, thinking, courtesies, lead-ins, markup and
// refusals. It also rewrites the tables of a context as statements.
//
// To drop a fact would let a lie pass, so a clause goes only if all of it is made of the
// words in ./vocabulary, apart from the topic of a refusal or an offer. Those lists cover
// English, German, Spanish, French and Chinese. Time is linear in the length of the text.
package answer

import (
	"slices"
	"strings"

	"github.com/ragtest/ragtest/internal/text/sentence"
)

// Answer is what a bot's reply says.
type Answer struct {
	// Text is the answer without citations, source lists, thinking, courtesies, refusals,
	// empty lead-ins, list numbers and markup. Each sentence or list item has a line.
	Text string
	// Claims is what it asserts, a plain sentence each, in order. A heading or lead-in
	// opens the claim after it, and each short item of its list.
	Claims []string
	// Refuses tells that it says somewhere that it cannot answer. With no Claims it is a pure refusal.
	Refuses bool
}

// Declines reports whether the answer is a refusal and nothing else.
func (a Answer) Declines() bool { return a.Refuses && len(a.Claims) == 0 }

// Read reads an answer.
func Read(text string) Answer {
	if text == "" {
		return Answer{}
	}
	blocks := readBlocks(withoutThinking(text))
	r := reader{words: make(words, 0, min(len(text), 48)), parts: make([]block, 0, len(blocks))}
	r.read(blocks)
	if r.refuses && r.keptReferral {
		// The referral came before the refusal that explains it.
		r = reader{words: r.words, refuses: true}
		r.read(blocks)
	}
	if len(r.parts) == 0 && !r.refuses {
		r.parts = soleWords(blocks)
	}
	lines := make([]string, len(r.parts))
	for i, p := range r.parts {
		lines[i] = p.text
	}
	return Answer{Text: strings.Join(lines, "\n"), Claims: joinLeadIns(r.parts), Refuses: r.refuses}
}

// reader reduces blocks to the sentences that state something.
type reader struct {
	parts                 []block // a sentence each
	refuses, keptReferral bool

	words   words // buffers
	clauses []clause
}

func (r *reader) read(blocks []block) {
	for _, b := range withoutSignature(blocks) {
		if b.kind == verbatim {
			r.parts = append(r.parts, b)
			continue
		}
		text := b.text
		if b.kind == title && isAlphanumeric(lastRune(text)) && len(blocks) > 1 {
			text += ":"
		}
		for _, s := range sentence.Split(text) {
			if b.text = withoutAnnouncement(r.readSentence(s.Of(text))); b.text != "" {
				r.parts = append(r.parts, b)
			}
		}
	}
}

// withoutSignature removes a closing "Best regards," and the name below it.
func withoutSignature(blocks []block) []block {
	const longestName = 4 // words
	n := len(blocks)
	if n < 3 || !strings.HasSuffix(blocks[n-2].text, ",") {
		return blocks
	}
	closing, _ := readWords(blocks[n-2].text, nil)
	name, _ := readWords(blocks[n-1].text, nil)
	if closing.only(courtesy|chat) && len(name) <= longestName && !slices.ContainsFunc(name, func(w word) bool { return !w.capital || w.is(promising) }) {
		return blocks[:n-2]
	}
	return blocks
}

// longestSentence bounds, in words, what is searched for courtesies and refusals.
const longestSentence = 200

// readSentence returns what a sentence asserts, or "".
func (r *reader) readSentence(text string) string {
	text = withoutTitles(text, len(r.parts) > 0)
	var l language
	r.words, l = readWords(text, r.words)
	switch ws := r.words; {
	case len(ws) == 0:
		return ""
	case !ws.has(marked) || len(ws) > longestSentence:
		return text
	case len(r.parts) > 0 && isSourceNote(strings.TrimRight(text, "."), ws), isOpenQuestion(text, ws):
		return ""
	}
	markTitles(text, r.words, l)
	if l == german && !isRefusal(text, r.words) {
		if rest := withoutGermanSource(text, r.words); rest != text {
			text = rest
			r.words, _ = readWords(text, r.words)
		}
	}
	said := ""
	if n := len(r.parts); n > 0 {
		said = within(r.parts[n-1].text)
	}
	r.clauses = splitClauses(r.words, r.clauses[:0])
	classify(text, r.clauses, said)
	for _, c := range r.clauses {
		r.refuses = r.refuses || c.purpose == Refusing
		r.keptReferral = r.keptReferral || c.purpose == Redirecting && !r.refuses
	}
	return statement(text, r.clauses, r.refuses)
}

// soleWords returns what must be the answer after all, since nothing else is: the
// song "Hello", or the yes that "Of course!" stands for.
func soleWords(blocks []block) []block {
	if len(blocks) != 1 {
		return nil
	}
	text := blocks[0].text
	ws, l := readWords(text, nil)
	switch {
	case ws.opensWith(assent) && (len(ws) == 1 || ws[1:].has(further|asking)): // but not "Sure, let me check."
		return []block{{text: wordings[l].yes}}
	case strings.Count(text, " ") < 2 && !strings.HasSuffix(text, ":"):
		return blocks
	}
	return nil
}

const (
	longestLeadIn = 200 // bytes; a longer one is not repeated, and is a claim of its own
	longestItem   = 8   // words; a longer one stands without its lead-in
)

// joinLeadIns turns sentences into claims. A lead-in is no sentence, so it joins what follows.
func joinLeadIns(parts []block) []string {
	var claims []string
	var waiting string // lead-ins that no claim holds yet
	var open []block   // lead-ins whose lists go on, outermost first
	for i, p := range parts {
		for len(open) > 0 && !governs(open[len(open)-1], p) {
			open = open[:len(open)-1]
		}
		if last := i == len(parts)-1; !last && p.kind != verbatim && len(waiting)+len(p.text) <= longestLeadIn {
			if end := lastRune(p.text); end == ':' || end == '：' {
				waiting, open = waiting+p.text+" ", append(open, p)
				continue
			}
			if i == 0 && p.kind == paragraph && isYesOrNo(p.text) {
				waiting = p.text + " "
				continue
			}
		}
		if waiting == "" && len(open) > 0 && isFragment(p.text) {
			waiting = open[len(open)-1].text + " "
		}
		claims, waiting = append(claims, waiting+strings.TrimRight(p.text, ":：")), ""
	}
	return claims
}

// governs reports whether p is an item of the list that leadIn opens.
func governs(leadIn, p block) bool {
	return p.kind == item && (leadIn.kind != item || p.indent > leadIn.indent)
}

func isYesOrNo(text string) bool {
	return rolesOf(strings.TrimRight(text, ".!。！"))&yes != 0
}

// isFragment reports whether a list item is too short to be a sentence.
func isFragment(text string) bool {
	if strings.Count(text, " ") > 2*longestItem {
		return false
	}
	ws, l := readWords(text, make(words, 0, 2*longestItem))
	if l == chinese {
		return len(ws) <= 2*longestItem
	}
	return len(ws) <= longestItem && !slices.ContainsFunc(ws[min(1, len(ws)):], func(w word) bool { return w.is(verb) })
}

// withoutAnnouncement shortens "Here are the steps to reset it:" to "To reset it:".
func withoutAnnouncement(leadIn string) string {
	if !strings.HasSuffix(leadIn, ":") {
		return leadIn
	}
	ws, l := readWords(leadIn, nil)
	if l != english || len(ws) < 2 || !ws[0].is(announces) {
		return leadIn
	}
	from := 1
	for i, w := range ws[:ws.run(announcing)] {
		if w.is(supposing) && w.is(preposition) {
			from = i
			break
		}
	}
	return capitalise(strings.TrimLeft(leadIn[ws[from-1].End:], " ,"))
}
