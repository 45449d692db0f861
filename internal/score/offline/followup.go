package offline

import (
	"slices"
	"strings"

	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/score/offline/words"
	"github.com/ragtest/ragtest/internal/score/sample"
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
func Mean(s sample.Sample) Meaning { return meanIn(languageOf(s), s) }

func meanIn(language words.Language, s sample.Sample) Meaning {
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
	// dummySubject matches an "it" that stands for what follows: "Is it safe to ...".
	dummySubject = lazyRegexp(`\bit\b.*\b(to|that|if|when|whether)\b|\b(gibt|ist) es\b.*\b(zu|dass)\b|\bgibt es\b|\bes gibt\b`)
	timeOfNow    = lazyRegexp(`^(morning|afternoon|evening|week|month|year|spring|summer|autumn|winter|season)|day$`)
)

// next reads the question that follows m and the assistant's reply.
func (m Meaning) next(language words.Language, question, reply string) Meaning {
	const longest = 300 // bytes; a longer turn says enough by itself
	next := Meaning{Question: question, Own: question}
	if m.Question == "" || len(question) > longest {
		return next
	}
	if whole, ok := m.complete(language, question); ok {
		return whole
	}
	before, said, q := words.Read(language, m.Question, m.Topic), words.Read(language, reply), words.Read(language, question)
	defer release(before, said, q)
	if !leansOnEarlier(q, before) {
		return next
	}
	switch {
	case m.Topic != "" && m.Own == m.Question: // the user goes on with pronouns
		next.Topic = m.Topic
	case !statesOwnCase(m.Question): // which the documents need not name
		next.Topic = subjects(before, q)
	}
	switch {
	case q.Weight(q.All()) == 0: // "How do I do that?" is about the reply
		if next.Named = subjects(said, before); next.Topic == "" {
			next.Topic, next.Named = next.Named, ""
		}
	case next.Topic != "":
		next.Named = joinWords(said, func(i int) bool { return said.Words[i].Name && !before.Has(said.Words[i].Key) })
		next.Before = m.Question
	}
	return next
}

func statesOwnCase(turn string) bool {
	return len(sortEarlier([]golden.Turn{{Role: sample.User, Content: turn}}).own) > 0
}

// leansOnEarlier reports whether a short question names nothing, or has a pronoun before it names anything.
func leansOnEarlier(q, before *words.Text) bool {
	const longest = 4 * words.OneWord
	switch weight := q.Weight(q.All()); {
	case len(q.Words) == 0 || weight > longest:
		return false
	case weight == 0, len(q.Words) > 1 && q.Lower(0) == "which" && q.Words[1].Is(words.Copula): // "Which is cheaper?"
		return true
	}
	for i := range q.Words {
		if q.Words[i].Name || q.Words[i].Weight() > 0 && q.FollowsDeterminer(i) {
			// "Is the kettle sold with its filter?" has its subject, and "What is the price of it?" has not.
			last := len(q.Words) - 1
			return last > i && (q.IsPreposition(last-1) || q.Lower(last-1) == "of") && refersBack(q, last, before)
		}
		if refersBack(q, i, before) {
			return true
		}
	}
	return false
}

// refersBack reports whether the word at i stands for something that was said before.
func refersBack(q *words.Text, i int, before *words.Text) bool {
	if q.Words[i].Capital && i > 0 { // "IT"
		return false
	}
	last := i == len(q.Words)-1
	switch q.Lower(i) {
	case "it", "it's", "es":
		return !dummySubject().MatchString(q.Raw)
	case "its", "he", "him", "his", "she", "her", "ones", "er", "ihn", "ihm", "dafür", "davon", "damit", "dazu", "dort":
		return true
	case "they", "them", "their": // but "Do they take cards?" means the shop
		return namesSeveral(before)
	case "one": // but not "one ticket"
		return last || i > 0 && q.Lower(i-1) == "which"
	case "this", "that", "these", "those": // but not "a plan that" or "this week"
		return last || (i == 0 || q.Words[i-1].Weight() == 0) && !timeOfNow().MatchString(q.Lower(i+1))
	case "他", "她", "它", "他们", "这": // elsewhere they may be part of a word
		return i == 0 || q.Lower(i-1) == "那"
	}
	return false
}

// namesSeveral reports whether t has a plural, or a name, which may be that of a firm.
func namesSeveral(t *words.Text) bool {
	for i := range t.Words {
		if t.Words[i].Name || t.IsPlural(i) {
			return true
		}
	}
	return false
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
