package offline

import (
	"slices"
	"strings"

	"github.com/ragtest/ragtest/internal/score/offline/words"
	"github.com/ragtest/ragtest/internal/text/sentence"
)

var (
	// opening matches what stands before a fragment, and closing what follows it.
	opening = lazyRegexp(`^[\pP\s]*((ok(ay)?|thanks|so|then|also)[\pP\s]+)*(((and|but|or|und|aber)[\pP\s]+)?((what|how) about|was ist mit)\s+|(and|but|or|und|aber)[\pP\s]+|那么?)?`)
	closing = lazyRegexp(`([\pP\s]+(then|too|instead|please|as well))?[\s?？.!。呢]*$`)
)

// complete puts a fragment into the earlier question, in place of its like or else at the end.
func (m Meaning) complete(language words.Language, question string) (Meaning, bool) {
	const longest = 3 * words.OneWord
	lead := opening().FindString(question)
	own := closing().ReplaceAllString(question[len(lead):], "")
	fragment := words.Read(language, own)
	defer fragment.Release()
	if weight := fragment.Weight(fragment.All()); weight == 0 || weight > longest || len(fragment.Sentences) > 1 ||
		opensWithVerb().MatchString(own) || openQuestion().MatchString(own) || strings.ContainsAny(own, ",，吗") {
		return Meaning{}, false
	}
	spans := sentence.Split(m.Question)
	if len(spans) == 0 {
		return Meaning{}, false
	}
	asked := words.Read(language, closing().ReplaceAllString(spans[len(spans)-1].Of(m.Question), ""))
	defer asked.Release()

	// "What about parking?" may open a new topic. "And on weekends?" and "And if it rains?" cannot.
	adverbial := fragment.IsPreposition(0) || fragment.Words[0].Is(words.Supposing)
	slot := findSlot(asked, fragment)
	switch {
	case !adverbial && (slot.Empty() || strings.TrimSpace(lead) == ""):
		return Meaning{}, false
	case slot.Empty():
		return m.with(asked, slot, asked.Raw+" "+own, own), true
	}
	return m.with(asked, slot, asked.Raw[:asked.Words[slot.From].Start]+own+asked.Raw[asked.Words[slot.To-1].End:], own), true
}

// with returns the meaning of whole, which is asked with own in its slot.
func (m Meaning) with(asked *words.Text, slot words.Range, whole, own string) Meaning {
	next := Meaning{Question: whole + "?", Own: own, Before: m.Question, Topic: joinWords(asked, func(i int) bool { return !slot.Holds(i) })}
	if m.Own == m.Question {
		next.Topic = strings.TrimSpace(next.Topic + " " + m.Topic)
	}
	return next
}

// findSlot returns the words of a question that a fragment replaces, or none.
func findSlot(asked, fragment *words.Text) words.Range {
	phrases := asked.NounPhrases(asked.All())
	for _, alike := range []func(a, b *words.Word) bool{
		func(a, b *words.Word) bool {
			return a.Family != 0 && a.Family == b.Family || a.Key == b.Key || a.Opposes(b.Term)
		},
		func(a, b *words.Word) bool {
			return a.Name && b.Capital || a.Kind == words.Number && b.Kind == words.Number || words.AreKin(a, b)
		},
	} {
		for _, phrase := range slices.Backward(phrases) {
			slot := words.Range{}
			for i := phrase.From; i < phrase.To; i++ {
				if slices.ContainsFunc(fragment.Words, func(f words.Word) bool { return f.Weight() > 0 && alike(&asked.Words[i], &f) }) {
					slot = words.Range{From: phrase.From, To: i + 1}
				}
			}
			if !slot.Empty() {
				return widen(asked, slot, fragment)
			}
		}
	}
	for _, phrase := range slices.Backward(phrases) {
		if slot, ok := sameForm(asked, phrase, fragment); ok {
			return slot
		}
	}
	return words.Range{}
}

// sameForm returns the part of a phrase that has a fragment's grammar.
func sameForm(asked *words.Text, phrase words.Range, fragment *words.Text) (slot words.Range, ok bool) {
	slot = widen(asked, phrase, fragment)
	first, last := &fragment.Words[0], len(fragment.Words)-1
	switch {
	case fragment.IsPreposition(0): // "in summer", "in winter"
		return slot, asked.Lower(slot.From) == fragment.Lower(0)
	case first.Is(words.Indefinite): // "a dog", "a cat"
		return slot, asked.Words[slot.From].Is(words.Indefinite)
	case fragment.IsPlural(last): // "Do seniors ...", "students"
		return slot, phrase.From == 1 && asked.IsPlural(phrase.To-1)
	}
	// "standard delivery", "express"
	return words.Single(phrase.From), last == 0 && !first.IsNoun() && !first.IsRare() && !strings.HasSuffix(fragment.Lower(0), "ing") &&
		asked.Language != words.German && !first.Is(words.Ideograph) && phrase.To-phrase.From > 1
}

// widen adds a slot's article, and its preposition if the fragment brings its own.
func widen(asked *words.Text, slot words.Range, fragment *words.Text) words.Range {
	if slot.From > 0 && asked.Words[slot.From-1].Is(words.Article|words.Indefinite) {
		slot.From--
	}
	if slot.From > 0 && fragment.IsPreposition(0) && asked.IsPreposition(slot.From-1) {
		slot.From--
	}
	return slot
}
