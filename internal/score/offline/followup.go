package offline

import (
	"slices"
	"strings"

	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/score/offline/words"
	"github.com/ragtest/ragtest/internal/score/sample"
	"github.com/ragtest/ragtest/internal/text/sentence"
)

// A Meaning is a question as it is meant after earlier turns. Only a question whose form
// shows that it leans on them gets anything from them, so a new topic inherits nothing.
type Meaning struct {
	Question string // as asked, but a fragment such as "And on weekends?" is made whole
	Own      string // the part that must be answered: that fragment, or else the question
	Topic    string // what the earlier questions add to Own; empty if it stands alone
	Named    string // what a pronoun may also stand for, from the assistant's last turn
	Before   string // the earlier question, unless this one only asks for more of it, as "Why?" does
}

// Mean reads the question of a sample that has been through [sample.Tidy].
func Mean(s sample.Sample) Meaning {
	language := languageOf(s)
	var last Meaning
	reply := ""
	for _, turn := range s.History {
		if turn.Role != sample.User {
			reply = turn.Content
			continue
		}
		m := last.next(language, turn.Content, reply)
		// "Thanks!" leaves the topic as it was.
		if t := words.Read(language, m.Question, m.Topic); t.Weight(t.All()) > 0 && !acknowledgement().MatchString(turn.Content) {
			last = m
		}
	}
	return last.next(language, s.Question, reply)
}

var (
	acknowledgement = lazyRegexp(`^([\pP\s]*(ok(ay)?|thanks?( you)?|great|good( to know)?|got it|i see|perfect|cool|nice|fine|yes|no|danke|gut|谢谢|好的))+[\pP\s]*$`)
	// opening matches what stands before a fragment, and closing what follows it.
	opening = lazyRegexp(`^[\pP\s]*((ok(ay)?|thanks|so|then|also)[\pP\s]+)*(((and|but|or|und|aber)[\pP\s]+)?((what|how) about|was ist mit)\s+|(and|but|or|und|aber)[\pP\s]+|那么?)?`)
	closing = lazyRegexp(`([\pP\s]+(then|too|instead|please|as well))?[\s?？.!。呢]*$`)
	// dummySubject matches an "it" that stands for what follows: "Is it safe to ...".
	dummySubject = lazyRegexp(`\bit\b.*\b(to|that|if|when|whether)\b|\b(gibt|ist) es\b.*\b(zu|dass)\b|\bgibt es\b|\bes gibt\b`)
	pronouns     = strings.Fields(`it its it's they them their he him his she her one ones er es ihn ihm dafür davon damit dazu dort 他 她 它 他们 其 该 这`)
	// pointers are pronouns at the start of a phrase, and else may start a clause.
	pointers = strings.Fields("this that these those")
)

// next reads the question that follows m and the assistant's reply.
func (m Meaning) next(language words.Language, question, reply string) Meaning {
	alone := Meaning{Question: question, Own: question}
	if m.Question == "" {
		return alone
	}
	before := words.Read(language, m.Question, m.Topic)
	q := words.Read(language, question)
	defer release(before, q)
	if whole, ok := m.complete(language, question); ok {
		return whole
	}
	if !leansOnEarlier(q) {
		return alone
	}
	// The subject stays for as long as the user goes on with pronouns.
	// The documents need not name what the user says of their own case.
	ownCase := len(sortEarlier([]golden.Turn{{Role: sample.User, Content: m.Question}}).own) > 0
	if alone.Topic = m.Topic; (m.Topic == "" || m.Own != m.Question) && !ownCase {
		alone.Topic = subjects(before, q)
	}
	said := words.Read(language, reply)
	defer said.Release()
	switch {
	case q.Weight(q.All()) == 0: // "How do I do that?" is about the reply
		if alone.Named = subjects(said, before); alone.Topic == "" {
			alone.Topic, alone.Named = alone.Named, ""
		}
	case alone.Topic != "":
		alone.Named = joinWords(said, func(i int) bool { return said.Words[i].Name && !before.Has(said.Words[i].Key) })
		alone.Before = m.Question
	}
	return alone
}

// leansOnEarlier reports whether a question names nothing, or has a pronoun before it names anything.
func leansOnEarlier(q *words.Text) bool {
	const longest = 4 * words.OneWord // a longer one says enough by itself
	switch weight := q.Weight(q.All()); {
	case len(q.Words) == 0 || weight > longest:
		return false
	case weight == 0:
		return true
	}
	for i := range q.Words {
		w, word := &q.Words[i], q.Lower(i)
		switch {
		case w.Name || i > 0 && w.Weight() > 0 && (q.Words[i-1].Is(words.Article|words.Indefinite) || words.HasFirstPerson(q.Spelling(i-1)) && !q.Words[i-1].Is(words.Self)):
			// "Is the kettle sold with its filter?" has its subject, and "What is the price of it?" has not.
			last := len(q.Words) - 1
			return last > i && (q.IsPreposition(last-1) || q.Lower(last-1) == "of") && isPronoun(q, last)
		case word == "it" || word == "es":
			return !dummySubject().MatchString(q.Raw)
		case isPronoun(q, i), word == "which" && i == 0 && q.Words[1].Is(words.Copula): // "Which is cheaper?"
			return true
		}
	}
	return false
}

func isPronoun(q *words.Text, i int) bool {
	word := q.Lower(i)
	if q.Words[i].Capital && i > 0 { // "IT"
		return false
	}
	return slices.Contains(pronouns, word) || slices.Contains(pointers, word) && (i == 0 || q.Words[i-1].Weight() == 0 || i == len(q.Words)-1)
}

// subjects returns the things that t names and q does not: only those with a name, if there are any.
func subjects(t, q *words.Text) string {
	phrases := t.NounPhrases(t.All())
	unnamed := func(r words.Range) bool {
		return !slices.ContainsFunc(t.In(r), func(w words.Word) bool { return w.Name })
	}
	if named := slices.DeleteFunc(slices.Clone(phrases), unnamed); len(named) > 0 && t.Language != words.German {
		phrases = named
	}
	return joinWords(t, func(i int) bool {
		inPhrase := slices.ContainsFunc(phrases, func(r words.Range) bool { return r.Holds(i) })
		return (inPhrase || len(phrases) == 0) && !q.Has(t.Words[i].Key)
	})
}

// joinWords returns the first few distinct words of weight that are kept.
func joinWords(t *words.Text, keep func(i int) bool) string {
	const most = 12
	var kept []string
	for i := 0; i < len(t.Words) && len(kept) < most; i++ {
		if w := &t.Words[i]; w.Weight() > 0 && keep(i) && !slices.Contains(kept, t.Spelling(i)) {
			kept = append(kept, t.Spelling(i))
		}
	}
	return strings.Join(kept, " ")
}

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
