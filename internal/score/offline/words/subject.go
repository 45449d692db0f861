package words

const (
	longestSubject = 6 // words
	maxClauses     = 8 // clauses that a subject is followed through
)

// OpensSentence reports whether r begins with the first word of a sentence.
func (t *Text) OpensSentence(r Range) bool { return r.From == t.SentenceOf(r.From).From }

// Subject returns the words that open a clause and name what it is about. It is
// empty where the clause goes on about something named earlier.
func (t *Text) Subject(clause Range) Range {
	opens := t.OpensSentence(clause)
	at, marked := clause.From, opens // marked: a common noun may follow
	for ; at < clause.To && t.Words[at].Weight() == 0; at++ {
		switch w := &t.Words[at]; {
		case w.Is(Subject|Addressee|Self|Copula|Auxiliary) || w.Is(Joiner) && w.Is(Pronoun):
			return Range{}
		case w.Is(Article|Pronoun) || w.Is(Indefinite) && opens:
			marked = true
		case w.Is(Joiner):
		case !opens:
			return Range{}
		default: // after a preposition, only a name sets the scene
			marked = false
		}
	}
	end, named := at, false
	for ; end < min(clause.To, at+longestSubject); end++ {
		w := &t.Words[end]
		proper := w.Name || w.Capital && t.Language != German && w.Kind == Content && w.IsRare()
		switch {
		case w.Capital && w.Kind == Content && end+1 < clause.To && t.Words[end+1].Start == w.End: // M2
			named = true
			continue
		case w.Weight() == 0 && !named && end > at && end+1 < clause.To && t.Words[end+1].Name && !w.Is(Copula|Auxiliary|Agent): // the flat on Elm Row
			continue
		case w.Is(Ideograph | Month | Unit), w.Weight() == 0:
		case w.Kind == Number:
			if end > at && (t.Words[end-1].End == w.Start || t.Words[end-1].Capital && w.Unit == nil && !w.IsYear() && end == at+1) { // K7, Order 12
				named = true
				continue
			}
		case proper:
			named = true
			continue
		case !named && marked && end < at+3 && (end == at && (w.Capital || at > clause.From) || !w.IsVerb() && !t.isPast(end)):
			continue
		}
		break
	}
	// A bare name after a comma renames what precedes it, which may be an object.
	if before := (Range{t.SentenceOf(clause.From).From, clause.From}); end == clause.To && !t.Words[clause.From].Is(Joiner) && t.Weight(before) > 3*OneWord {
		return Range{}
	}
	return Range{at, end}
}

func (t *Text) isPast(i int) bool {
	form := t.Words[i].form
	return len(form) > 4 && form[len(form)-2:] == "ed"
}

// Topic returns the subject that the word at i is said of. It may be empty.
func (t *Text) Topic(i int) Range {
	n, sentence := int(t.Words[i].Clause), t.SentenceOf(i)
	for last := max(n-maxClauses, 0); n >= last; n-- {
		clause := t.Clauses[n]
		if s := t.Subject(clause); !s.Empty() {
			return s
		}
		w := &t.Words[clause.From]
		if w.Is(Joiner) && w.Is(Pronoun) && clause.From > sentence.From && clause.Holds(i) && t.Words[clause.From-1].Name { // "which"
			name := Range{clause.From - 1, clause.From}
			for name.From > t.Clauses[n-1].From && t.Words[name.From-1].Name {
				name.From--
			}
			return name
		}
		if t.OpensSentence(clause) {
			if !w.Is(Subject) || clause.From == 0 || sentence.From != clause.From {
				break
			}
			// "It" goes on about the subject of the sentence before.
			return t.Subject(t.ClauseOf(t.SentenceOf(clause.From - 1).From))
		}
	}
	return Range{}
}

// SaidOf returns what is said of a subject: the words from it up to the next subject.
func (t *Text) SaidOf(subject Range) Range {
	r, first := t.ClauseOf(subject.From), int(t.Words[subject.From].Clause)
	for _, clause := range t.Clauses[first+1 : min(first+maxClauses, len(t.Clauses))] {
		if s := t.Subject(clause); !s.Empty() || t.OpensSentence(clause) && !t.Words[clause.From].Is(Subject) {
			break
		}
		r.To = clause.To
	}
	return Range{subject.To, r.To}
}
